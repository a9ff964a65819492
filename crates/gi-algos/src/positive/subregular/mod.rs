//! Learners of subregular classes, which forbid what no positive string has.

mod piecewise;
mod positives;
mod tier;

pub use piecewise::{ForbiddenSubsequences, StrictlyPiecewise};
pub use tier::{ForbiddenFactor, TierGrammar, TierLocal};
