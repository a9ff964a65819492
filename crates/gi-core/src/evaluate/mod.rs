//! How well a model classifies, and how well a learner generalises, on data of any kind.

mod confusion;
mod cross_validation;
#[cfg(feature = "automata")]
mod samples;
#[cfg(feature = "automata")]
mod steps;
mod traits;

pub use confusion::Confusion;
pub use cross_validation::{CrossValidation, CrossValidationError, FoldResult, Validated};
pub use traits::{Classifier, Dataset};
