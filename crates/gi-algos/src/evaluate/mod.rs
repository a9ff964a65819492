//! How well a model predicts outputs or detects anomalies. For acceptors, see
//! [`Dfa::score`](crate::Dfa::score) and [`CrossValidation`](crate::CrossValidation).

mod detection;
mod outputs;

pub use detection::Detection;
pub use outputs::{Agreement, ClassConfusion};
