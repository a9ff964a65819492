//! What the two ways to store nodes have in common.

use gi_core::{StateId, Symbol};

use crate::merge::MergeRule;

/// No node has this number.
pub const NONE: u32 = u32::MAX;

/// Something that a fold read or wrote.
#[derive(Clone, Copy, Debug)]
pub enum Touch {
    /// Read both states, and every transition of the absorbed one.
    Pair {
        kept: StateId,
        absorbed: StateId,
    },
    /// Looked for this transition.
    ReadEdge {
        node: StateId,
        symbol: Symbol,
    },
    WroteState {
        node: StateId,
    },
    /// Changed this transition; if it is new, it leads to `adopted`.
    WroteEdge {
        node: StateId,
        symbol: Symbol,
        adopted: Option<StateId>,
    },
}

/// Room for a stack of `(kept, absorbed)` nodes that are yet to be merged.
pub type Pending = Vec<(StateId, StateId)>;

/// How nodes and transitions lie in memory.
pub trait Layout<R: MergeRule>: Sized {
    fn state(&self, node: StateId) -> R::State;

    fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)>;

    /// The number of the node that a transition leads to, or [`NONE`].
    #[inline]
    fn target(&self, node: StateId, symbol: Symbol) -> u32 {
        self.edge(node, symbol)
            .map_or(NONE, |(target, _)| target.number())
    }

    fn edges(&self, node: StateId) -> impl Iterator<Item = (Symbol, StateId, R::Edge)>;

    /// Points an existing transition at `target`.
    fn redirect(&mut self, node: StateId, symbol: Symbol, target: StateId);

    /// Walks the pairs that a fold would start from, and writes nothing. It is blind to what the
    /// fold would add, but a permanent conflict that it meets is one that the fold would meet.
    fn probe(
        &self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
    ) -> Option<()>;

    /// Merges the first pair, and in turn their children on the same symbol; a kept node adopts
    /// the other children. Counts the pairs in `steps`. If `LOGGED`, it leaves the log to undo it.
    ///
    /// Only nodes of the blue tree are absorbed, and nothing leads to them once their parent has
    /// been, so the pairs can be taken in any order. The stack is explicit because strings can be long.
    fn fold<const LOGGED: bool>(
        &mut self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
        touch: &mut impl FnMut(Touch),
    ) -> Option<R::Score>;

    fn log_length(&self) -> usize;

    fn rollback(&mut self, log_length: usize);

    fn clear_log(&mut self);
}
