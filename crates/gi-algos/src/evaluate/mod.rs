//! How well a model, or a learner, classifies strings, predicts outputs or detects anomalies.

mod confusion;
mod cross_validation;
mod detection;
mod outputs;

pub use confusion::{Classifier, Confusion};
pub use cross_validation::{CrossValidation, CrossValidationError, Validated};
pub use detection::Detection;
pub use outputs::{Agreement, ClassConfusion};
