//! What can go wrong between values and their names.

use crate::{SampleError, Symbol};

/// Why values could not become symbols, or symbols values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypedError {
    /// Two different values are displayed alike, so a learner would take them for one.
    #[error("two different values are both displayed as {0:?}")]
    SameName(String),
    /// A model has a symbol that is none of the values.
    #[error("no value is displayed as {0:?}")]
    UnknownName(String),
    /// A word has a symbol from outside the alphabet that was given with it.
    #[error("symbol {} is not in the alphabet", .0.number())]
    UnknownSymbol(Symbol),
    /// The sample could not be built.
    #[error(transparent)]
    Sample(#[from] SampleError),
}
