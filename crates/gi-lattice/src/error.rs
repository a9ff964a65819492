//! What can go wrong in a lattice.

use gi_core::{AutomatonError, LimitError, PartitionError, SampleError, Stop};

/// Why a question about a lattice or a sample has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LatticeError {
    /// The partition is not one of the lattice's states.
    #[error(transparent)]
    Partition(#[from] PartitionError),
    /// The operation is defined only in the lattice of a prefix tree.
    #[error("this is defined only in the lattice of a prefix tree")]
    NotPrefixTree,
    /// The operation is defined only for a partition whose quotient is deterministic.
    #[error("the partition's quotient is not deterministic")]
    Nondeterministic,
    /// A state is not one of the automaton's.
    #[error(transparent)]
    Automaton(#[from] AutomatonError),
    /// The input or the answer is past a limit.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// A sample could not be built.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// The budget ran out, and there is no partial answer.
    #[error("there is no answer, because {0}")]
    Stopped(Stop),
}

impl From<Stop> for LatticeError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
