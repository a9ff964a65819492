//! The front door: choosing a learner at run time, and reporting on what it did.

mod algorithm;
mod any_learner;
mod reports;
#[cfg(feature = "serde")]
mod serialize;

pub use algorithm::{Algorithm, UnknownAlgorithm};
pub use any_learner::AnyLearner;
pub use reports::{FoldReport, LearningReport, ScoreReport, Uncovered, ValidationReport};
