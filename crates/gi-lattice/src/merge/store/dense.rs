//! Small alphabets: each node holds a slot for every symbol.

use gi_core::{PrefixTree, StateId, Symbol};

use super::{Layout, NONE, Pending, Touch};
use crate::merge::MergeRule;

#[derive(Clone, Copy)]
struct Node<S, E, const K: usize> {
    targets: [u32; K],
    edges: [E; K],
    state: S,
}

#[derive(Clone)]
pub struct Dense<S, E, const K: usize> {
    nodes: Vec<Node<S, E, K>>,
    /// Nodes as they were before they changed.
    log: Vec<(StateId, Node<S, E, K>)>,
}

impl<S, E: Copy + Default, const K: usize> Dense<S, E, K> {
    pub fn new(
        tree: &PrefixTree,
        mut state: impl FnMut(StateId) -> S,
        mut edge: impl FnMut(StateId) -> E,
    ) -> Self {
        let node = |id| {
            let mut node = Node { targets: [NONE; K], edges: [E::default(); K], state: state(id) };
            for (symbol, child) in tree.children(id) {
                (node.targets[symbol.index()], node.edges[symbol.index()]) = (child.number(), edge(child));
            }
            node
        };
        Self { nodes: tree.nodes().map(node).collect(), log: Vec::new() }
    }
}

/// Pushes `item` if `condition` holds. Which slots are filled cannot be predicted, and a wrong
/// guess costs more than a whole step of the fold, so this writes first and decides after.
#[inline]
fn push_if<T: Copy>(items: &mut Vec<T>, item: T, condition: bool) {
    let length = items.len();
    items.push(item);
    items.truncate(length + usize::from(condition));
}

impl<R: MergeRule, const K: usize> Layout<R> for Dense<R::State, R::Edge, K> {
    #[inline]
    fn state(&self, node: StateId) -> R::State {
        self.nodes[node.index()].state
    }

    #[inline]
    fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        let node = &self.nodes[node.index()];
        let target = *node.targets.get(symbol.index())?;
        (target != NONE).then(|| (StateId::new(target), node.edges[symbol.index()]))
    }

    #[inline]
    fn edges(&self, node: StateId) -> impl Iterator<Item = (Symbol, StateId, R::Edge)> {
        Symbol::range(K).filter_map(move |symbol| {
            Layout::<R>::edge(self, node, symbol).map(|(target, edge)| (symbol, target, edge))
        })
    }

    #[inline]
    fn redirect(&mut self, node: StateId, symbol: Symbol, target: StateId) {
        self.log.push((node, self.nodes[node.index()]));
        self.nodes[node.index()].targets[symbol.index()] = target.number();
    }

    #[inline(always)]
    fn absorb(
        &mut self,
        rule: &R,
        kept: StateId,
        absorbed: StateId,
        pending: &mut Pending,
        touch: &mut impl FnMut(Touch),
    ) -> Option<R::Score> {
        let (old, other) = (self.nodes[kept.index()], self.nodes[absorbed.index()]);
        let (state, mut score) = rule.merge_states(old.state, other.state)?;
        let mut new = Node { state, ..old };
        let mut changed = state != old.state;
        if changed {
            touch(Touch::WroteState { node: kept });
        }
        for symbol in Symbol::range(K) {
            let slot = symbol.index();
            let (ours, theirs) = (old.targets[slot], other.targets[slot]);
            let (both, adopts) = ((ours != NONE) & (theirs != NONE), (ours == NONE) & (theirs != NONE));
            if theirs != NONE {
                touch(Touch::ReadEdge { node: kept, symbol });
            }
            if both {
                let (edge, evidence) = rule.merge_edges(old.edges[slot], other.edges[slot])?;
                (new.edges[slot], score) = (edge, score + evidence);
            } else if adopts {
                new.edges[slot] = other.edges[slot];
            }
            new.targets[slot] = std::hint::select_unpredictable(ours == NONE, theirs, ours);
            push_if(pending, (ours, theirs), both);
            let wrote = adopts | (new.edges[slot] != old.edges[slot]);
            if wrote {
                touch(Touch::WroteEdge {
                    node: kept,
                    symbol,
                    adopted: adopts.then_some(StateId::new(theirs)),
                });
            }
            changed |= wrote;
        }
        self.nodes[kept.index()] = new;
        push_if(&mut self.log, (kept, old), changed);
        Some(score)
    }

    fn log_length(&self) -> usize {
        self.log.len()
    }

    #[inline]
    fn rollback(&mut self, log_length: usize) {
        for &(id, node) in self.log.iter().skip(log_length).rev() {
            self.nodes[id.index()] = node;
        }
        self.log.truncate(log_length);
    }

    fn clear_log(&mut self) {
        self.log.clear();
    }
}
