//! Relational learners. They share one refinement operator (`refine`), one coverage path
//! (`space`) and one covering loop (`cover`), and differ only in how they search for one clause.
//!
//! Threads refine different clauses, and their results are ranked in a fixed order. Steps are counted
//! from the work done, not from the clock, so a step limit cuts a run at the same place everywhere.

mod beam;
mod bottom;
mod chance;
mod classes;
mod contrast;
mod cover;
mod determinate;
mod error;
mod example_set;
mod foil;
mod frontier;
mod genetic;
mod hypothesis;
mod joins;
mod language;
mod learner;
mod margin;
mod mdl;
mod pair_index;
mod parts;
mod planted;
mod portfolio;
mod programs;
mod recursion;
mod refine;
mod report;
mod run;
mod scores;
mod sharpen;
mod shortfall;
mod space;
mod widening;
mod write;

pub use beam::Beam;
pub use contrast::Contrast;
pub(crate) use cover::TINY_TASK;
pub use error::LearnError;
pub use foil::Foil;
pub(crate) use foil::gain_choices;
pub use genetic::Genetic;
pub use learner::TheoryLearner;
pub(crate) use learner::{anytime_steps, runaway_steps};
pub(crate) use parts::Parts;
pub use portfolio::Portfolio;
pub use programs::Programs;
pub use report::{Shortfall, TheoryReport};
