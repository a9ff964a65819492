//! Large alphabets: each node has a linked list of transitions, so memory is linear in the tree.

use gi_core::{PrefixTree, StateId, Symbol};
use hashbrown::HashMap;

use super::layout::{Layout, NONE, Pending, Touch};
use super::promise::admits;
use crate::merge::{MergeRule, StateView};

/// A node with more transitions than this finds them through the index, not along its list.
const LONGEST_SCAN: u8 = 6;

#[derive(Clone, Copy)]
struct Node<S> {
    first_link: u32,
    /// Bit `s % 32` is set for each symbol `s`, which answers most failing look-ups.
    symbols: u32,
    /// Saturates.
    degree: u8,
    state: S,
}

/// A transition. It has the number of the node that it first led to, and moves between lists.
#[derive(Clone, Copy)]
struct Link<E> {
    symbol: Symbol,
    target: StateId,
    next: u32,
    edge: E,
}

#[derive(Clone, Copy)]
enum Undo<S, E> {
    Node(StateId, Node<S>),
    Link(u32, Link<E>),
    Index(u64),
}

#[derive(Clone)]
pub struct Sparse<S, E> {
    nodes: Vec<Node<S>>,
    links: Vec<Link<E>>,
    index: HashMap<u64, u32>,
    log: Vec<Undo<S, E>>,
}

fn index_key(node: StateId, symbol: Symbol) -> u64 {
    u64::from(node.number()) << 32 | u64::from(symbol.number())
}

fn bit(symbol: Symbol) -> u32 {
    1 << (symbol.number() % 32)
}

/// The numbers of the links from `first` on.
fn list<E>(links: &[Link<E>], first: u32) -> impl Iterator<Item = (u32, &Link<E>)> {
    let mut next = first;
    std::iter::from_fn(move || {
        let link = links.get(next as usize)?;
        Some((std::mem::replace(&mut next, link.next), link))
    })
}

impl<S: Copy, E: Copy + Default> Sparse<S, E> {
    pub fn new(
        tree: &PrefixTree,
        mut state: impl FnMut(StateId) -> S,
        mut edge: impl FnMut(StateId) -> E,
    ) -> Self {
        let mut store = Self {
            nodes: Vec::with_capacity(tree.node_count()),
            links: Vec::with_capacity(tree.node_count()),
            index: HashMap::new(),
            log: Vec::new(),
        };
        // Nothing leads to the root.
        store.links.push(Link {
            symbol: Symbol::default(),
            target: StateId::default(),
            next: NONE,
            edge: E::default(),
        });
        for node in tree.nodes() {
            store.nodes.push(Node {
                first_link: NONE,
                symbols: 0,
                degree: 0,
                state: state(node),
            });
            for (symbol, target) in tree.children(node) {
                store.links.push(Link {
                    symbol,
                    target,
                    next: NONE,
                    edge: edge(target),
                });
                store.attach(node, target.number());
                store.log.clear();
            }
        }
        store
    }

    #[inline]
    fn find(&self, node: StateId, symbol: Symbol) -> Option<u32> {
        let Node {
            first_link,
            symbols,
            degree,
            ..
        } = self.nodes[node.index()];
        if symbols & bit(symbol) == 0 {
            None
        } else if degree > LONGEST_SCAN {
            self.index.get(&index_key(node, symbol)).copied()
        } else {
            list(&self.links, first_link)
                .find(|(_, link)| link.symbol == symbol)
                .map(|(number, _)| number)
        }
    }

    #[inline]
    fn edit_node(&mut self, node: StateId) -> &mut Node<S> {
        self.log.push(Undo::Node(node, self.nodes[node.index()]));
        &mut self.nodes[node.index()]
    }

    #[inline]
    fn edit_link(&mut self, number: u32) -> &mut Link<E> {
        self.log
            .push(Undo::Link(number, self.links[number as usize]));
        &mut self.links[number as usize]
    }

    #[inline]
    fn absorb<R: MergeRule<State = S, Edge = E>>(
        &mut self,
        rule: &R,
        kept: StateId,
        absorbed: StateId,
        pending: &mut Pending,
        touch: &mut impl FnMut(Touch),
    ) -> Option<R::Score>
    where
        S: PartialEq,
        E: PartialEq,
    {
        let old = self.nodes[kept.index()].state;
        let other = self.nodes[absorbed.index()];
        let (state, mut score) = rule.merge_states(old, other.state)?;
        if state != old {
            self.edit_node(kept).state = state;
            touch(Touch::WroteState { node: kept });
        }
        let mut number = other.first_link;
        while let Some(&theirs) = self.links.get(number as usize) {
            let symbol = theirs.symbol;
            touch(Touch::ReadEdge { node: kept, symbol });
            if let Some(found) = self.find(kept, symbol) {
                let ours = self.links[found as usize];
                let (edge, evidence) = rule.merge_edges(ours.edge, theirs.edge)?;
                score = score + evidence;
                if edge != ours.edge {
                    self.edit_link(found).edge = edge;
                    touch(Touch::WroteEdge {
                        node: kept,
                        symbol,
                        adopted: None,
                    });
                }
                pending.push((ours.target, theirs.target));
            } else {
                self.attach(kept, number);
                touch(Touch::WroteEdge {
                    node: kept,
                    symbol,
                    adopted: Some(theirs.target),
                });
            }
            number = theirs.next;
        }
        Some(score)
    }

    /// Puts a link at the head of `node`'s list.
    #[inline]
    fn attach(&mut self, node: StateId, number: u32) {
        let old = self.nodes[node.index()];
        let symbol = self.links[number as usize].symbol;
        self.edit_link(number).next = old.first_link;
        *self.edit_node(node) = Node {
            first_link: number,
            symbols: old.symbols | bit(symbol),
            degree: old.degree.saturating_add(1),
            ..old
        };
        if old.degree == LONGEST_SCAN {
            // The node has just outgrown scanning, so all its links enter the index.
            for (number, link) in list(&self.links, number) {
                let key = index_key(node, link.symbol);
                self.index.insert(key, number);
                self.log.push(Undo::Index(key));
            }
        } else if old.degree > LONGEST_SCAN {
            let key = index_key(node, symbol);
            self.index.insert(key, number);
            self.log.push(Undo::Index(key));
        }
    }
}

struct View<'a, S, E>(&'a Sparse<S, E>, StateId);

impl<R: MergeRule> StateView<R> for View<'_, R::State, R::Edge> {
    fn state(&self) -> R::State {
        Layout::<R>::state(self.0, self.1)
    }

    fn edge(&self, symbol: Symbol) -> Option<R::Edge> {
        Layout::<R>::edge(self.0, self.1, symbol).map(|(_, edge)| edge)
    }

    fn edges(&self) -> impl Iterator<Item = (Symbol, R::Edge)> {
        Layout::<R>::edges(self.0, self.1).map(|(symbol, _, edge)| (symbol, edge))
    }
}

impl<R: MergeRule> Layout<R> for Sparse<R::State, R::Edge> {
    #[inline]
    fn state(&self, node: StateId) -> R::State {
        self.nodes[node.index()].state
    }

    #[inline]
    fn edge(&self, node: StateId, symbol: Symbol) -> Option<(StateId, R::Edge)> {
        self.find(node, symbol)
            .map(|number| self.links[number as usize])
            .map(|link| (link.target, link.edge))
    }

    #[inline]
    fn edges(&self, node: StateId) -> impl Iterator<Item = (Symbol, StateId, R::Edge)> {
        list(&self.links, self.nodes[node.index()].first_link)
            .map(|(_, link)| (link.symbol, link.target, link.edge))
    }

    #[inline]
    fn redirect(&mut self, node: StateId, symbol: Symbol, target: StateId) {
        if let Some(number) = self.find(node, symbol) {
            self.edit_link(number).target = target;
        }
    }

    fn probe(
        &self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
    ) -> Option<()> {
        pending.clear();
        pending.push(first);
        while let Some((kept, absorbed)) = pending.pop() {
            *steps += 1;
            let node = self.nodes[kept.index()];
            let other = self.nodes[absorbed.index()];
            rule.merge_states(node.state, other.state)?;
            for (_, theirs) in list(&self.links, other.first_link) {
                if let Some(ours) = self
                    .find(kept, theirs.symbol)
                    .map(|found| self.links[found as usize])
                {
                    rule.merge_edges(ours.edge, theirs.edge)?;
                    pending.push((ours.target, theirs.target));
                }
            }
        }
        Some(())
    }

    fn fold<const LOGGED: bool>(
        &mut self,
        rule: &R,
        first: (StateId, StateId),
        pending: &mut Pending,
        steps: &mut u64,
        touch: &mut impl FnMut(Touch),
    ) -> Option<R::Score> {
        let mut total = R::Score::default();
        pending.clear();
        pending.push(first);
        while let Some((kept, absorbed)) = pending.pop() {
            *steps += 1;
            touch(Touch::Pair { kept, absorbed });
            if !admits(rule, &View(self, kept), &View(self, absorbed)) {
                return None;
            }
            let logged = self.log.len();
            total = total + self.absorb(rule, kept, absorbed, pending, touch)?;
            if !LOGGED {
                self.log.truncate(logged);
            }
        }
        Some(total)
    }

    fn log_length(&self) -> usize {
        self.log.len()
    }

    #[inline]
    fn rollback(&mut self, log_length: usize) {
        for &undo in self.log.iter().skip(log_length).rev() {
            match undo {
                Undo::Node(id, node) => self.nodes[id.index()] = node,
                Undo::Link(number, link) => self.links[number as usize] = link,
                Undo::Index(key) => _ = self.index.remove(&key),
            }
        }
        self.log.truncate(log_length);
    }

    fn clear_log(&mut self) {
        self.log.clear();
    }
}
