//! Why learning failed.

use crate::task::TaskError;

/// Why learning could not start, or its result not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// The bias's noise is no share.
    #[error("the noise allowance is a share from 0 to 1, not {0}")]
    Noise(f64),
    /// The starting clause is not in the language.
    #[error(
        "cannot start from `{0}`: its head must be the target with distinct variables, and its literals must fit the modes"
    )]
    Start(String),
    /// A theory could not be evaluated.
    #[error(transparent)]
    Task(#[from] TaskError),
}
