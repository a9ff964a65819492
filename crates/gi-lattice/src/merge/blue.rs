//! A candidate for merging.

use gi_core::{StateId, Symbol};

/// A blue state, with the one transition that leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Blue {
    /// The state.
    pub state: StateId,
    /// Its parent, which is red.
    pub parent: StateId,
    /// The symbol that leads from the parent.
    pub symbol: Symbol,
}
