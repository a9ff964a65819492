//! How well a model, or a learner, classifies strings.

mod confusion;
mod cross_validation;

pub use confusion::{Classifier, Confusion};
pub use cross_validation::{CrossValidation, CrossValidationError, Validated};
