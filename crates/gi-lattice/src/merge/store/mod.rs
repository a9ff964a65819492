//! The automaton being merged: folding in place, with a log to undo it.
//!
//! A node keeps its number from the prefix tree for as long as it lives.

mod dense;
mod sparse;

use gi_core::{PrefixTree, StateId, Symbol};

use self::dense::Dense;
use self::sparse::Sparse;
use super::{Blue, MergeRule};

/// No node has this number.
const NONE: u32 = u32::MAX;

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
type Pending = Vec<(StateId, StateId)>;

/// How nodes and transitions lie in memory.
trait Layout<R: MergeRule>: Sized {
    fn state(&self, node: StateId) -> R::State;

    fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)>;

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
    /// the other children. Counts the pairs in `steps`, and leaves the log to undo a refusal.
    ///
    /// Only nodes of the blue tree are absorbed, and nothing leads to them once their parent has
    /// been, so the pairs can be taken in any order. The stack is explicit because strings can be long.
    fn fold(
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

#[derive(Clone)]
enum Nodes<S, E> {
    Binary(Dense<S, E, 2>),
    Quaternary(Dense<S, E, 4>),
    Sparse(Sparse<S, E>),
}

/// Evaluates `$body` with `$layout` bound to whichever layout `$nodes` is.
macro_rules! with_layout {
    ($nodes:expr, $layout:ident => $body:expr) => {
        match $nodes {
            Nodes::Binary($layout) => $body,
            Nodes::Quaternary($layout) => $body,
            Nodes::Sparse($layout) => $body,
        }
    };
}

/// Its methods take nodes that exist; [`Hypothesis`](super::Hypothesis) checks those of users.
pub struct Store<R: MergeRule> {
    nodes: Nodes<R::State, R::Edge>,
    pending: Pending,
    /// Pairs of nodes visited so far: a measure of work that is the same on every run.
    pub steps: u64,
}

impl<R: MergeRule> Clone for Store<R> {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            pending: Pending::new(),
            steps: self.steps,
        }
    }
}

impl<R: MergeRule> Store<R> {
    pub fn new(
        tree: &PrefixTree,
        state: impl FnMut(StateId) -> R::State,
        edge: impl FnMut(StateId) -> R::Edge,
    ) -> Self {
        let nodes = match tree.alphabet().len() {
            ..=2 => Nodes::Binary(Dense::new(tree, state, edge)),
            3..=4 => Nodes::Quaternary(Dense::new(tree, state, edge)),
            _ => Nodes::Sparse(Sparse::new(tree, state, edge)),
        };
        Self {
            nodes,
            pending: Pending::new(),
            steps: 0,
        }
    }

    pub fn state(&self, node: StateId) -> R::State {
        with_layout!(&self.nodes, layout => Layout::<R>::state(layout, node))
    }

    pub fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        with_layout!(&self.nodes, layout => Layout::<R>::edge(layout, node, symbol))
    }

    /// Replaces the contents of `edges` by the transitions of `node`, in alphabet order.
    pub fn edges_into(&self, node: StateId, edges: &mut Vec<(Symbol, StateId, R::Edge)>) {
        edges.clear();
        with_layout!(&self.nodes, layout => edges.extend(Layout::<R>::edges(layout, node)));
        edges.sort_unstable_by_key(|edge| edge.0);
    }

    /// Merges `blue` into `red`. If the rule refuses, nothing has changed.
    pub fn merge(
        &mut self,
        rule: &R,
        red: StateId,
        blue: Blue,
        mut touch: impl FnMut(Touch),
    ) -> Option<R::Score> {
        let before = self.log_length();
        touch(Touch::WroteEdge {
            node: blue.parent,
            symbol: blue.symbol,
            adopted: None,
        });
        let score = with_layout!(&mut self.nodes, layout => {
            Layout::<R>::redirect(layout, blue.parent, blue.symbol, red);
            layout.fold(rule, (red, blue.state), &mut self.pending, &mut self.steps, &mut touch)
        });
        let score = score.filter(|score| score.partial_cmp(score).is_some());
        if score.is_none() {
            self.rollback(before);
        }
        score
    }

    /// Whether a merge is worth trying. Most are refused, and this finds that out for half the price.
    pub fn might_merge(&mut self, rule: &R, red: StateId, blue: Blue) -> bool {
        let (pending, steps) = (&mut self.pending, &mut self.steps);
        !R::CONFLICTS_ARE_PERMANENT
            || with_layout!(&self.nodes, layout => layout.probe(rule, (red, blue.state), pending, steps).is_some())
    }

    /// What [`merge`](Self::merge) would score.
    pub fn score(
        &mut self,
        rule: &R,
        red: StateId,
        blue: Blue,
        touch: impl FnMut(Touch),
    ) -> Option<R::Score> {
        let before = self.log_length();
        self.merge(rule, red, blue, touch)
            .inspect(|_| self.rollback(before))
    }

    pub fn log_length(&self) -> usize {
        with_layout!(&self.nodes, layout => Layout::<R>::log_length(layout))
    }

    pub fn rollback(&mut self, log_length: usize) {
        with_layout!(&mut self.nodes, layout => Layout::<R>::rollback(layout, log_length));
    }

    /// Makes every merge so far permanent.
    pub fn clear_log(&mut self) {
        with_layout!(&mut self.nodes, layout => Layout::<R>::clear_log(layout));
    }
}

/// A tracer for folds that nobody watches. It compiles to nothing.
pub fn unwatched(_: Touch) {}
