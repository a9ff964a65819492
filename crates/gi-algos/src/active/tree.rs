//! The observation tree: every sequence of inputs that was asked, with the outputs that it got.

use std::collections::VecDeque;

use gi_core::{LimitError, Symbol};
use smallvec::SmallVec;

/// A sequence of inputs in the tree. Nodes are numbered in order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The most nodes in a tree, which then takes about 4 GB.
pub const MAX_NODES: usize = 80_000_000;

/// Where a machine has its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outputs {
    /// A Mealy machine.
    OnTransitions,
    /// A Moore machine, or a DFA.
    InStates,
}

#[derive(Debug)]
struct Entry {
    parent: Node,
    input: Symbol,
    depth: u32,
    /// The answer to the last input. A membership query leaves those of its prefixes unknown.
    output: Option<Symbol>,
    /// Sorted by input.
    children: SmallVec<[(Symbol, Node); 2]>,
}

#[derive(Debug)]
pub struct Tree {
    outputs: Outputs,
    entries: Vec<Entry>,
}

impl Tree {
    pub fn new(outputs: Outputs) -> Self {
        let root = Entry {
            parent: Node::ROOT,
            input: Symbol::default(),
            depth: 0,
            output: None,
            children: SmallVec::new(),
        };
        Self {
            outputs,
            entries: vec![root],
        }
    }

    pub fn outputs(&self) -> Outputs {
        self.outputs
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Fails if there is not the memory to grow to `size` nodes.
    pub fn check_room(&self, operation: &'static str, size: usize) -> Result<(), LimitError> {
        let capacity = self.entries.capacity();
        if size <= capacity {
            return Ok(());
        }
        // The entries double, and half as much again goes to what is kept beside them.
        let added = (size.max(2 * capacity) - capacity).saturating_mul(3) / 2;
        LimitError::check_memory(operation, added.saturating_mul(size_of::<Entry>()))
    }

    /// The nodes from the `first`th on. Each comes after its parent.
    pub fn nodes_from(&self, first: usize) -> impl Iterator<Item = Node> + use<> {
        (first as u32..self.len() as u32).map(Node)
    }

    pub fn leaves(&self) -> impl Iterator<Item = Node> {
        self.nodes_from(0)
            .filter(|&node| self.children(node).is_empty())
    }

    pub fn output(&self, node: Node) -> Option<Symbol> {
        self.entries[node.index()].output
    }

    pub fn set_output(&mut self, node: Node, output: Symbol) {
        self.entries[node.index()].output = Some(output);
    }

    pub fn depth(&self, node: Node) -> usize {
        self.entries[node.index()].depth as usize
    }

    /// The parent of `node`, and the input that leads from it.
    pub fn parent(&self, node: Node) -> Option<(Node, Symbol)> {
        let entry = &self.entries[node.index()];
        (node != Node::ROOT).then_some((entry.parent, entry.input))
    }

    pub fn children(&self, node: Node) -> &[(Symbol, Node)] {
        &self.entries[node.index()].children
    }

    pub fn child(&self, node: Node, input: Symbol) -> Option<Node> {
        let children = self.children(node);
        // A state's node has every input, each at its own place.
        if let Some(&(found, child)) = children.get(input.index())
            && found == input
        {
            return Some(child);
        }
        let place = children.binary_search_by_key(&input, |child| child.0);
        place.ok().map(|place| children[place].1)
    }

    /// The child of `node`, which is made if it is new.
    pub fn extend(&mut self, node: Node, input: Symbol) -> Node {
        if let Some(child) = self.child(node, input) {
            return child;
        }
        let child = Node(self.len() as u32);
        let parent = &mut self.entries[node.index()];
        let place = parent.children.partition_point(|other| other.0 < input);
        parent.children.insert(place, (input, child));
        let depth = parent.depth + 1;
        self.entries.push(Entry {
            parent: node,
            input,
            depth,
            output: None,
            children: SmallVec::new(),
        });
        child
    }

    /// The nodes on the way of `word` from `node`, as far as the tree has them.
    pub fn path(
        &self,
        mut node: Node,
        word: impl IntoIterator<Item = Symbol>,
    ) -> impl Iterator<Item = Node> {
        word.into_iter().map_while(move |input| {
            node = self.child(node, input)?;
            Some(node)
        })
    }

    pub fn walk(&self, node: Node, word: &[Symbol]) -> Option<Node> {
        word.iter()
            .try_fold(node, |node, &input| self.child(node, input))
    }

    /// The inputs that lead to `node`.
    pub fn word(&self, node: Node) -> Vec<Symbol> {
        self.last_inputs(node, self.depth(node))
    }

    /// The last `count` of the inputs that lead to `node`.
    pub fn last_inputs(&self, node: Node, count: usize) -> Vec<Symbol> {
        let steps = std::iter::successors(self.parent(node), |step| self.parent(step.0));
        let mut word = Vec::from_iter(steps.take(count).map(|step| step.1));
        word.reverse();
        word
    }

    /// Whether both outputs are known, and not the same.
    pub fn differ(&self, a: Node, b: Node) -> bool {
        let outputs = self.output(a).zip(self.output(b));
        outputs.is_some_and(|(a, b)| a != b)
    }

    /// A shortest word that shows `a` and `b` to be different states. If there is one, they are *apart*.
    pub fn witness(&self, a: Node, b: Node, queue: &mut Pairs) -> Option<Vec<Symbol>> {
        let end = self.difference(a, b, queue)?;
        Some(self.last_inputs(end, self.depth(end) - self.depth(a)))
    }

    pub fn are_apart(&self, a: Node, b: Node, queue: &mut Pairs) -> bool {
        self.difference(a, b, queue).is_some()
    }

    /// The nearest node under `a` whose output is not that of its fellow under `b`.
    fn difference(&self, a: Node, b: Node, queue: &mut Pairs) -> Option<Node> {
        if self.outputs == Outputs::InStates && self.differ(a, b) {
            return Some(a);
        }
        queue.clear();
        queue.push_back((a, b));
        while let Some((a, b)) = queue.pop_front() {
            for &(input, ours) in self.children(a) {
                let Some(theirs) = self.child(b, input) else {
                    continue;
                };
                if self.differ(ours, theirs) {
                    return Some(ours);
                }
                queue.push_back((ours, theirs));
            }
        }
        None
    }
}

/// Scratch space for comparing two subtrees.
pub type Pairs = VecDeque<(Node, Node)>;
