//! What can be wrong with the parts of a probabilistic automaton.

use crate::AutomatonError;

/// Why some parts do not make a [`Pfa`](crate::Pfa).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PfaError {
    /// The states and transitions do not fit together.
    #[error(transparent)]
    Automaton(#[from] AutomatonError),
    /// A weight is negative, too large or not a number.
    #[error("a weight must be from 0 to 1e100, not {0}")]
    Weight(f64),
    /// A parameter of the [`Smoothing`](crate::Smoothing) is out of its range.
    #[error("{0}")]
    Smoothing(&'static str),
}
