//! Relational learners. They share one refinement operator (`refine`), one coverage path
//! (`space`) and one covering loop (`cover`).

mod algorithm;
mod beam;
mod bottom;
mod chance;
mod contrast;
mod cover;
mod determinate;
mod foil;
mod frontier;
mod genetic;
mod hypothesis;
mod language;
mod margin;
mod mdl;
mod recursion;
mod refine;
mod report;
mod space;
mod write;

pub use algorithm::{Algorithm, UnknownAlgorithm};
pub use beam::Beam;
pub use contrast::Contrast;
pub use foil::Foil;
pub(crate) use foil::gain_choices;
pub use genetic::Genetic;
pub use report::{LearnError, Shortfall, TheoryReport};
