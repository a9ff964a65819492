//! The folded tree of all the examples, with a log that undoes both merges and insertions.
//!
//! A node has two slots for transitions and two for *forks*: helper nodes with four more slots. A
//! symbol is a path through forks, so the alphabet can grow without moving anything, and folding
//! treats a fork like any other node.

use gi_core::Symbol;

use super::examples::{ExampleId, ExampleStore, Prefix};

pub type NodeId = u32;

/// A node without label whose slots all lead to itself, so that a walk need not test for it.
pub const NOWHERE: NodeId = 0;
pub const ROOT: NodeId = 1;

/// Labels are bits, so that two conflict when together they have both.
pub const UNLABELLED: u8 = 0;
pub const POSITIVE: u8 = 1;
pub const NEGATIVE: u8 = 2;

pub const SLOTS: usize = 4;
const TRANSITION_SLOTS: usize = 2;

/// A slot of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub holder: NodeId,
    pub slot: usize,
}

impl Edge {
    pub fn is_transition(self) -> bool {
        self.slot < TRANSITION_SLOTS
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub slots: [NodeId; SLOTS],
    /// The least positive prefix that leads here. It is not kept up once the node is settled.
    pub least: Prefix,
    /// An example that ends here.
    pub witness: ExampleId,
    pub label: u8,
    /// Whether it is a red state, or a fork of one.
    pub is_settled: bool,
}

const BLANK: Node = Node {
    slots: [NOWHERE; SLOTS],
    least: Prefix::NONE,
    witness: 0,
    label: UNLABELLED,
    is_settled: false,
};

/// The slots that spell a symbol: about log₂ of its number.
fn slots_of(symbol: Symbol) -> impl Iterator<Item = usize> {
    let rest = |&number: &usize| number.checked_sub(TRANSITION_SLOTS).map(|rest| rest / 2);
    std::iter::successors(Some(symbol.index()), rest).map(|number| {
        if number < TRANSITION_SLOTS {
            number
        } else {
            TRANSITION_SLOTS + number % 2
        }
    })
}

/// A moment that [`Tree::rollback`] can return to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    log_length: usize,
    node_count: usize,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub nodes: Vec<Node>,
    log: Vec<(NodeId, Node)>,
    /// Nodes from here on are younger than every checkpoint, and need no log.
    logged_count: usize,
    /// The kept and the absorbed node of each pair in the last fold.
    pub folded: Vec<(NodeId, NodeId)>,
}

impl Default for Tree {
    fn default() -> Self {
        let nodes = vec![
            BLANK,
            Node {
                is_settled: true,
                ..BLANK
            },
        ];
        Self {
            nodes,
            log: Vec::new(),
            logged_count: 0,
            folded: Vec::new(),
        }
    }
}

impl Tree {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline]
    pub fn target(&self, edge: Edge) -> NodeId {
        // The remainder saves a bounds check.
        self.node(edge.holder).slots[edge.slot % SLOTS]
    }

    #[inline]
    pub fn edit(&mut self, id: NodeId) -> &mut Node {
        let node = &mut self.nodes[id as usize];
        if (id as usize) < self.logged_count {
            self.log.push((id, *node));
        }
        node
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.logged_count = self.nodes.len();
        Checkpoint {
            log_length: self.log.len(),
            node_count: self.nodes.len(),
        }
    }

    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        for (id, node) in self.log.drain(checkpoint.log_length..).rev() {
            self.nodes[id as usize] = node;
        }
        self.nodes.truncate(checkpoint.node_count);
        self.logged_count = checkpoint.node_count;
    }

    /// The slot of `state` for `symbol`. Its holder is `NOWHERE` if a fork is missing.
    #[inline]
    pub fn edge(&self, state: NodeId, symbol: Symbol) -> Edge {
        let mut edge = Edge {
            holder: state,
            slot: 0,
        };
        for slot in slots_of(symbol) {
            edge.slot = slot;
            if !edge.is_transition() {
                edge.holder = self.target(edge);
            }
        }
        edge
    }

    /// The transitions that `word` takes from the root.
    pub fn path<'a>(&'a self, word: &'a [Symbol]) -> impl Iterator<Item = Edge> + 'a {
        word.iter().scan(ROOT, |state, &symbol| {
            let edge = self.edge(*state, symbol);
            *state = self.target(edge);
            Some(edge)
        })
    }

    /// The node where `word` ends.
    pub fn end(&self, word: &[Symbol]) -> &Node {
        self.node(
            self.path(word)
                .last()
                .map_or(ROOT, |edge| self.target(edge)),
        )
    }

    /// The symbol and target of each transition of `state`.
    pub fn transitions_into(&self, state: NodeId, transitions: &mut Vec<(Symbol, NodeId)>) {
        self.transitions_under(state, 0, 1, transitions);
    }

    /// The transitions under a fork, in which the number n spells the symbol `base + n × scale`.
    fn transitions_under(
        &self,
        fork: NodeId,
        base: usize,
        scale: usize,
        found: &mut Vec<(Symbol, NodeId)>,
    ) {
        for (slot, &target) in self
            .node(fork)
            .slots
            .iter()
            .enumerate()
            .filter(|slot| *slot.1 != NOWHERE)
        {
            if slot < TRANSITION_SLOTS {
                found.push((Symbol::from_index(base + slot * scale), target));
            } else {
                self.transitions_under(target, base + slot * scale, 2 * scale, found);
            }
        }
    }

    /// Adds an example that conflicts with no label.
    pub fn insert(&mut self, examples: &ExampleStore, example: ExampleId) {
        let is_positive = examples.is_positive(example);
        let mut at = ROOT;
        for (&symbol, length) in examples.word(example).iter().zip(1..) {
            for slot in slots_of(symbol) {
                if self.node(at).slots[slot] == NOWHERE {
                    self.edit(at).slots[slot] = self.nodes.len() as NodeId;
                    self.nodes.push(BLANK);
                }
                at = self.node(at).slots[slot];
            }
            if is_positive {
                self.lower_least(examples, at, Prefix { length, example });
            }
        }
        if self.node(at).label == UNLABELLED {
            let end = self.edit(at);
            end.label = if is_positive { POSITIVE } else { NEGATIVE };
            end.witness = example;
        }
    }

    #[inline]
    fn lower_least(&mut self, examples: &ExampleStore, id: NodeId, prefix: Prefix) {
        let node = self.node(id);
        if !node.is_settled && examples.compare(prefix, node.least).is_lt() {
            self.edit(id).least = prefix;
        }
    }

    /// Redirects `edge` to `red` and folds its tree in. On a conflict the caller must roll back.
    pub fn fold(&mut self, examples: &ExampleStore, edge: Edge, red: NodeId) -> bool {
        self.folded.clear();
        self.folded.push((red, self.target(edge)));
        self.edit(edge.holder).slots[edge.slot] = red;
        let mut done = 0;
        while let Some(&(kept_id, absorbed)) = self.folded.get(done) {
            done += 1;
            let mut kept = *self.node(kept_id);
            let absorbed = *self.node(absorbed);
            if kept.label | absorbed.label == POSITIVE | NEGATIVE {
                return false;
            }
            let mut has_changed = kept.label < absorbed.label;
            if has_changed {
                kept.label = absorbed.label;
                kept.witness = absorbed.witness;
            }
            for (ours, theirs) in kept
                .slots
                .iter_mut()
                .zip(absorbed.slots)
                .filter(|pair| pair.1 != NOWHERE)
            {
                if *ours == NOWHERE {
                    *ours = theirs;
                    has_changed = true;
                } else {
                    self.folded.push((*ours, theirs));
                }
            }
            if has_changed {
                *self.edit(kept_id) = kept;
            }
        }
        for at in 0..self.folded.len() {
            let (kept, absorbed) = self.folded[at];
            self.lower_least(examples, kept, self.node(absorbed).least);
        }
        true
    }
}
