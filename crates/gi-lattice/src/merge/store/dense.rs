//! Small alphabets: each node holds a slot for every symbol.
//!
//! Which slots are filled cannot be predicted, and a wrong guess costs more than a whole step of
//! the fold. So nothing here branches on them.

use std::hint::select_unpredictable;

use gi_core::{PrefixTree, StateId, Symbol, Transition};

use super::layout::{Layout, NONE, Pending, Touch};
use super::promise::admits;
use crate::merge::{MergeRule, StateView};

/// Pairs taken off the stack at a time. Their loads overlap, and the fold still goes deep early,
/// where the labels and so the conflicts are.
const BATCH: usize = 16;

/// Room on the stack for the children of one batch. A power of two, so that a mask bounds an index.
const WINDOW: usize = 8 * BATCH;

/// The entries by which the log grows.
const LOG_GROWTH: usize = 16 * BATCH;

#[derive(Clone, Copy)]
struct Node<S, E, const K: usize> {
    targets: [u32; K],
    edges: [E; K],
    state: S,
}

#[derive(Clone)]
pub struct Dense<S, E, const K: usize> {
    nodes: Vec<Node<S, E, K>>,
    /// Nodes as they were before they changed. Entries from `log_length` on are room to write in.
    log: Vec<(StateId, Node<S, E, K>)>,
    log_length: usize,
}

impl<S: Copy, E: Copy + Default, const K: usize> Dense<S, E, K> {
    pub fn new(
        tree: &PrefixTree,
        mut state: impl FnMut(StateId) -> S,
        mut edge: impl FnMut(StateId) -> E,
    ) -> Self {
        let leaf = |id| Node {
            targets: [NONE; K],
            edges: [E::default(); K],
            state: state(id),
        };
        let mut nodes: Vec<_> = tree.nodes().map(leaf).collect();
        tree.transitions()
            .for_each(|Transition { from, symbol, to }| {
                let parent = &mut nodes[from.index()];
                parent.targets[symbol.index()] = to.number();
                parent.edges[symbol.index()] = edge(to);
            });
        Self {
            nodes,
            log: Vec::new(),
            log_length: 0,
        }
    }

    #[inline]
    fn make_room_in_log(&mut self) {
        if self.log.len() < self.log_length + BATCH {
            self.log.resize(
                self.log_length + LOG_GROWTH,
                (StateId::default(), self.nodes[0]),
            );
        }
    }
}

impl<S: Copy, E: Copy, const K: usize> Node<S, E, K> {
    #[inline]
    fn slot(&self, symbol: Symbol) -> Option<(StateId, E)> {
        let target = *self.targets.get(symbol.index())?;
        (target != NONE).then(|| (StateId::new(target), self.edges[symbol.index()]))
    }

    #[inline]
    fn slots(&self) -> impl Iterator<Item = (Symbol, StateId, E)> {
        Symbol::range(K).filter_map(|symbol| {
            self.slot(symbol)
                .map(|(target, edge)| (symbol, target, edge))
        })
    }
}

impl<R: MergeRule, const K: usize> StateView<R> for Node<R::State, R::Edge, K> {
    fn state(&self) -> R::State {
        self.state
    }

    fn edge(&self, symbol: Symbol) -> Option<R::Edge> {
        self.slot(symbol).map(|(_, edge)| edge)
    }

    fn edges(&self) -> impl Iterator<Item = (Symbol, R::Edge)> {
        self.slots().map(|(symbol, _, edge)| (symbol, edge))
    }
}

/// Visits `first` and every pair of its descendants along the same word, a batch at a time,
/// until `visit_batch` refuses.
#[inline(always)]
fn traverse(
    stack: &mut Pending,
    first: (StateId, StateId),
    steps: &mut u64,
    mut visit_batch: impl FnMut(&[(StateId, StateId)], &mut Children<'_>) -> Option<()>,
) -> Option<()> {
    let mut batch = [first; BATCH];
    let mut count = 1;
    let mut rest = 0;
    while count > 0 {
        *steps += count as u64;
        if stack.len() < rest + WINDOW {
            stack.resize(rest + 2 * WINDOW, first);
        }
        let mut children = Children {
            window: stack[rest..].first_chunk_mut()?,
            count: 0,
        };
        visit_batch(&batch[..count], &mut children)?;
        let length = rest + children.count;
        count = length.min(BATCH);
        rest = length - count;
        batch = *stack[rest..].first_chunk()?;
    }
    Some(())
}

/// The top of the stack.
struct Children<'a> {
    window: &'a mut [(StateId, StateId); WINDOW],
    count: usize,
}

impl Children<'_> {
    /// Pushes the pairs of children in the slots that both nodes fill. It writes first and
    /// decides after.
    #[inline(always)]
    fn push<const K: usize>(&mut self, ours: [u32; K], theirs: [u32; K]) {
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            self.window[self.count % WINDOW] = (StateId::new(ours), StateId::new(theirs));
            self.count += usize::from(ours.max(theirs) != NONE);
        }
    }
}

/// Merges `other` into `node`, whose number is `id`.
#[inline(always)]
fn absorb<R: MergeRule, const K: usize>(
    rule: &R,
    id: StateId,
    node: &mut Node<R::State, R::Edge, K>,
    other: &Node<R::State, R::Edge, K>,
    touch: &mut impl FnMut(Touch),
) -> Option<R::Score> {
    if !admits(rule, node, other) {
        return None;
    }
    let (state, mut score) = rule.merge_states(node.state, other.state)?;
    if std::mem::replace(&mut node.state, state) != state {
        touch(Touch::WroteState { node: id });
    }
    for symbol in Symbol::range(K) {
        let slot = symbol.index();
        let ours = node.targets[slot];
        let theirs = other.targets[slot];
        node.targets[slot] = select_unpredictable(ours == NONE, theirs, ours);
        // Nothing is left of the rest when edges carry nothing and nobody watches.
        if theirs == NONE {
            continue;
        }
        touch(Touch::ReadEdge { node: id, symbol });
        if ours == NONE {
            node.edges[slot] = other.edges[slot];
            touch(Touch::WroteEdge {
                node: id,
                symbol,
                adopted: Some(StateId::new(theirs)),
            });
        } else {
            let (edge, evidence) = rule.merge_edges(node.edges[slot], other.edges[slot])?;
            score = score + evidence;
            if std::mem::replace(&mut node.edges[slot], edge) != edge {
                touch(Touch::WroteEdge {
                    node: id,
                    symbol,
                    adopted: None,
                });
            }
        }
    }
    Some(score)
}

impl<R: MergeRule, const K: usize> Layout<R> for Dense<R::State, R::Edge, K> {
    #[inline]
    fn state(&self, node: StateId) -> R::State {
        self.nodes[node.index()].state
    }

    #[inline]
    fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        self.nodes[node.index()].slot(symbol)
    }

    #[inline]
    fn edges(&self, node: StateId) -> impl Iterator<Item = (Symbol, StateId, R::Edge)> {
        self.nodes[node.index()].slots()
    }

    #[inline]
    fn redirect(&mut self, node: StateId, symbol: Symbol, target: StateId) {
        self.make_room_in_log();
        self.log[self.log_length] = (node, self.nodes[node.index()]);
        self.log_length += 1;
        self.nodes[node.index()].targets[symbol.index()] = target.number();
    }

    #[inline(never)]
    fn probe(
        &self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
    ) -> Option<()> {
        let nodes = &self.nodes[..];
        let mut targets = [([NONE; K], [NONE; K]); BATCH];
        traverse(pending, first, steps, |batch, children| {
            // The nodes are read in a loop of their own, in which more of their cache misses overlap.
            for (&(kept, absorbed), targets) in batch.iter().zip(&mut targets) {
                let node = &nodes[kept.index()];
                let other = &nodes[absorbed.index()];
                rule.merge_states(node.state, other.state)?;
                for slot in
                    (0..K).filter(|&slot| node.targets[slot].max(other.targets[slot]) != NONE)
                {
                    rule.merge_edges(node.edges[slot], other.edges[slot])?;
                }
                *targets = (node.targets, other.targets);
            }
            for &(ours, theirs) in &targets[..batch.len()] {
                children.push(ours, theirs);
            }
            Some(())
        })
    }

    #[inline(never)]
    fn fold<const LOGGED: bool>(
        &mut self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
        touch: &mut impl FnMut(Touch),
    ) -> Option<R::Score> {
        let mut total = R::Score::default();
        traverse(pending, first, steps, |batch, children| {
            self.make_room_in_log();
            let nodes = &mut self.nodes[..];
            let log = &mut self.log[self.log_length..];
            let mut logged = 0;
            let outcome = batch
                .iter()
                .zip(log)
                .try_for_each(|(&(kept, absorbed), entry)| {
                    touch(Touch::Pair { kept, absorbed });
                    let other = nodes[absorbed.index()];
                    let node = &mut nodes[kept.index()];
                    *entry = (kept, *node);
                    logged += 1;
                    children.push(node.targets, other.targets);
                    total = total + absorb(rule, kept, node, &other, touch)?;
                    Some(())
                });
            if LOGGED {
                self.log_length += logged;
            }
            outcome
        })?;
        Some(total)
    }

    fn log_length(&self) -> usize {
        self.log_length
    }

    #[inline]
    fn rollback(&mut self, log_length: usize) {
        for &(id, node) in self.log[log_length..self.log_length].iter().rev() {
            self.nodes[id.index()] = node;
        }
        self.log_length = log_length;
    }

    fn clear_log(&mut self) {
        self.log_length = 0;
    }
}
