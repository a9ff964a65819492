//! A transition.

use crate::{StateId, Symbol};

/// A move from one state to another on a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    /// The state that it leaves.
    pub from: StateId,
    /// The symbol that it reads.
    pub symbol: Symbol,
    /// The state that it enters.
    pub to: StateId,
}

impl Transition {
    /// The transition `from` → `to` on `symbol`.
    #[inline]
    pub const fn new(from: StateId, symbol: Symbol, to: StateId) -> Self {
        Self { from, symbol, to }
    }
}
