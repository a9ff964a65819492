//! Learners from positive strings alone. Each assumes a class of languages.

mod counted;
mod ecgi;
mod k_reversible;
mod k_tails;
mod k_testable;
mod mggi;
mod subregular;

pub use ecgi::{Correction, Ecgi, EcgiModel, Edit};
pub use k_reversible::KReversible;
pub use k_tails::KTails;
pub use k_testable::{Factors, KTestable, Segment};
pub use mggi::{Mggi, Morphism, Renaming};
pub use subregular::{
    ForbiddenFactor, ForbiddenSubsequences, StrictlyPiecewise, TierGrammar, TierLocal,
};
