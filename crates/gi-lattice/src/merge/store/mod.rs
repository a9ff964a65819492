//! The automaton being merged: folding in place, with a log to undo it.
//!
//! A node keeps its number from the prefix tree for as long as it lives.

mod dense;
mod layout;
mod promise;
mod sparse;

use gi_core::{PrefixTree, StateId, Symbol};

use self::dense::Dense;
pub use self::layout::Touch;
use self::layout::{Layout, NONE, Pending};
use self::promise::{Overruled, note_refusal};
use self::sparse::Sparse;
use super::{Blue, MergeRule};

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
    /// Room for the nodes that suffixes lead to, with the positions of those.
    suffixes: Vec<(StateId, u32)>,
    /// Pairs of nodes visited so far: a measure of work that is the same on every run.
    pub steps: u64,
}

impl<R: MergeRule> Clone for Store<R> {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            pending: Pending::new(),
            suffixes: Vec::new(),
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
            suffixes: Vec::new(),
            steps: 0,
        }
    }

    #[inline]
    pub fn state(&self, node: StateId) -> R::State {
        with_layout!(&self.nodes, layout => Layout::<R>::state(layout, node))
    }

    #[inline]
    pub fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        with_layout!(&self.nodes, layout => Layout::<R>::edge(layout, node, symbol))
    }

    /// Replaces the contents of `edges` by the transitions of `node`, in alphabet order.
    pub fn edges_into(&self, node: StateId, edges: &mut Vec<(Symbol, StateId, R::Edge)>) {
        edges.clear();
        with_layout!(&self.nodes, layout => edges.extend(Layout::<R>::edges(layout, node)));
        edges.sort_unstable_by_key(|edge| edge.0);
    }

    /// Takes the first `count` words over so many `symbols`, in standard order, and calls `visit`
    /// with the position of each that can be read from `start`, and the state where it ends.
    pub fn each_suffix(
        &mut self,
        start: StateId,
        symbols: usize,
        count: usize,
        visit: impl FnMut(usize, R::State),
    ) {
        if self.suffixes.len() < count {
            self.suffixes.resize(count, (start, 0));
        }
        let queue = &mut self.suffixes[..count];
        with_layout!(&self.nodes, layout => match symbols {
            // A known number unrolls the loop over them.
            2 => walk::<R>(layout, start, 2, queue, visit),
            _ => walk::<R>(layout, start, symbols, queue, visit),
        });
    }

    /// Merges `blue` into `red`. If the rule refuses, nothing has changed.
    pub fn merge<F>(
        &mut self,
        rule: &F,
        red: StateId,
        blue: Blue,
        touch: impl FnMut(Touch),
    ) -> Option<F::Score>
    where
        F: MergeRule<State = R::State, Edge = R::Edge>,
    {
        let before = self.log_length();
        let score = self
            .fold::<F, true>(rule, red, blue, touch)
            .filter(|score| score.partial_cmp(score).is_some());
        if score.is_none() {
            note_refusal::<F>();
            self.rollback(before);
        }
        score
    }

    /// Merges `blue` into `red` without a log, for a rule that promises to refuse nothing.
    pub fn merge_for_good(
        &mut self,
        rule: &R,
        red: StateId,
        blue: Blue,
        touch: impl FnMut(Touch),
    ) -> Option<R::Score> {
        self.fold::<_, false>(&Overruled(rule), red, blue, touch)
    }

    #[inline]
    fn fold<F, const LOGGED: bool>(
        &mut self,
        rule: &F,
        red: StateId,
        blue: Blue,
        mut touch: impl FnMut(Touch),
    ) -> Option<F::Score>
    where
        F: MergeRule<State = R::State, Edge = R::Edge>,
    {
        touch(Touch::WroteEdge {
            node: blue.parent,
            symbol: blue.symbol,
            adopted: None,
        });
        let first = (red, blue.state);
        with_layout!(&mut self.nodes, layout => {
            Layout::<F>::redirect(layout, blue.parent, blue.symbol, red);
            layout.fold::<LOGGED>(rule, first, &mut self.pending, &mut self.steps, &mut touch)
        })
    }

    /// Whether a merge is worth trying. Most are refused, and this finds that out for half the price.
    pub fn might_merge(&mut self, rule: &R, red: StateId, blue: Blue) -> bool {
        let pending = &mut self.pending;
        let steps = &mut self.steps;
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

    /// [`score`](Self::score) for a check, which must not change the count of work.
    pub fn score_uncounted(&mut self, rule: &R, red: StateId, blue: Blue) -> Option<R::Score> {
        let steps = self.steps;
        let score = self.score(rule, red, blue, unwatched);
        self.steps = steps;
        score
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

/// [`Store::each_suffix`], breadth-first, for as many words as `queue` is long.
#[inline(always)]
fn walk<R: MergeRule>(
    layout: &impl Layout<R>,
    start: StateId,
    symbols: usize,
    queue: &mut [(StateId, u32)],
    mut visit: impl FnMut(usize, R::State),
) {
    queue[0] = (start, 0);
    let mut next = 0;
    let mut length = 1;
    while next < length {
        let (node, position) = queue[next];
        next += 1;
        visit(position as usize, layout.state(node));
        let first = (position as usize).saturating_mul(symbols);
        for symbol in 0..symbols {
            if first >= queue.len() - 1 - symbol {
                break;
            }
            // It writes first and decides after, since it cannot predict which edges there are.
            let target = layout.target(node, Symbol::new(symbol as u32));
            queue[length] = (StateId::new(target), (first + 1 + symbol) as u32);
            length += usize::from(target != NONE);
        }
    }
}

/// A tracer for folds that nobody watches. It compiles to nothing.
pub fn unwatched(_: Touch) {}
