//! Why a learner refuses.

use gi_core::{AutomatonError, Contradiction, LimitError, PartitionError, PfaError, SampleError};
use gi_lattice::LatticeError;

/// Why a learner with parameters or limits gave no model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// A string is both positive and negative.
    #[error(transparent)]
    Contradiction(#[from] Contradiction),
    /// A parameter is out of its range.
    #[error("{0}")]
    Parameter(&'static str),
    /// The smoothing is out of its range, or does not suit the automaton.
    #[error(transparent)]
    Smoothing(#[from] PfaError),
    /// The sample has nothing to estimate probabilities from.
    #[error("there is no positive string to learn from")]
    NoPositives,
    /// The data is past one of the learner's limits.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// An operation on a lattice failed.
    #[error(transparent)]
    Lattice(LatticeError),
}

impl LearnError {
    /// Fails with `message` unless a parameter `is_valid`.
    pub(crate) fn require(is_valid: bool, message: &'static str) -> Result<(), Self> {
        if is_valid {
            Ok(())
        } else {
            Err(Self::Parameter(message))
        }
    }
}

impl From<LatticeError> for LearnError {
    fn from(error: LatticeError) -> Self {
        match error {
            LatticeError::TooLarge(limit) => Self::TooLarge(limit),
            other => Self::Lattice(other),
        }
    }
}

impl From<AutomatonError> for LearnError {
    fn from(error: AutomatonError) -> Self {
        LatticeError::from(error).into()
    }
}

impl From<PartitionError> for LearnError {
    fn from(error: PartitionError) -> Self {
        LatticeError::from(error).into()
    }
}

impl From<SampleError> for LearnError {
    fn from(error: SampleError) -> Self {
        LatticeError::from(error).into()
    }
}
