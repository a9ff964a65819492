//! The states that are known, and the states that each of their transitions may lead to.
//!
//! The *basis* is a set of nodes that are pairwise apart. Their other children are the *frontier*. A
//! frontier node's *candidates* are the states that it is not apart from; with none, it joins the basis.

use gi_core::{StateId, Symbol};

use super::table::{Edge, Table};
use super::tree::{Node, Pairs, Tree};

#[derive(Debug, Default)]
struct Slot {
    /// Once the transition has been asked for.
    node: Option<Node>,
    candidates: Vec<StateId>,
    /// How many states it has been compared with.
    compared: usize,
}

#[derive(Debug)]
pub struct Basis {
    input_count: usize,
    states: Vec<Node>,
    /// For each state and input.
    slots: Vec<Slot>,
    queue: Pairs,
}

impl Basis {
    pub fn new(input_count: usize) -> Self {
        let mut basis = Self {
            input_count,
            states: Vec::new(),
            slots: Vec::new(),
            queue: Pairs::new(),
        };
        basis.add_state(Node::ROOT);
        basis
    }

    fn add_state(&mut self, node: Node) {
        self.states.push(node);
        self.slots
            .resize_with(self.states.len() * self.input_count, Slot::default);
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub fn states(&self) -> &[Node] {
        &self.states
    }

    pub fn node(&self, state: StateId) -> Node {
        self.states[state.index()]
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + use<> {
        (0..self.slots.len() as u32).map(Edge)
    }

    /// The state that a transition leaves, and its input.
    pub fn origin(&self, edge: Edge) -> (StateId, Symbol) {
        let state = StateId::from_index(edge.index() / self.input_count);
        (state, Symbol::from_index(edge.index() % self.input_count))
    }

    /// The inputs that take a transition.
    pub fn word(&self, tree: &Tree, edge: Edge) -> Vec<Symbol> {
        let (state, input) = self.origin(edge);
        let mut word = tree.word(self.node(state));
        word.push(input);
        word
    }

    pub fn frontier(&self, edge: Edge) -> Option<Node> {
        self.slots[edge.index()].node
    }

    pub fn candidates(&self, edge: Edge) -> &[StateId] {
        &self.slots[edge.index()].candidates
    }

    /// Whether the transition leads to a state's own node.
    pub fn is_inner(&self, edge: Edge) -> bool {
        matches!(self.candidates(edge), &[state] if self.frontier(edge) == Some(self.node(state)))
    }

    /// Whether the transition was left with one candidate, and no state has been found since.
    pub fn is_identified(&self, edge: Edge) -> bool {
        let slot = &self.slots[edge.index()];
        slot.compared == self.states.len() && slot.candidates.len() == 1
    }

    /// Brings a transition's candidates up to date with the tree. It has no frontier node afterwards
    /// only if its output is still to be asked.
    pub fn update(&mut self, tree: &Tree, edge: Edge) {
        let (state, input) = self.origin(edge);
        let child = tree.child(self.node(state), input);
        let Some(node) = child.filter(|&node| tree.output(node).is_some()) else {
            return;
        };
        let is_inner = self.is_inner(edge);
        let slot = &mut self.slots[edge.index()];
        let new_states = slot.compared..self.states.len();
        slot.node = Some(node);
        slot.compared = self.states.len();
        if is_inner {
            return;
        }
        let mut fits =
            |state: &StateId| !tree.are_apart(node, self.states[state.index()], &mut self.queue);
        slot.candidates.retain(&mut fits);
        slot.candidates
            .extend(new_states.map(StateId::from_index).filter(fits));
        if slot.candidates.len() == 1 {
            slot.candidates.shrink_to_fit();
        }
    }

    /// Makes a state of a frontier node that has no candidate.
    pub fn promote(&mut self, edge: Edge, node: Node) {
        let state = StateId::from_index(self.states.len());
        self.slots[edge.index()].candidates.push(state);
        self.add_state(node);
    }

    /// The target, as far as it is known, and the output of a transition.
    pub fn step(&self, tree: &Tree, edge: Edge) -> Option<(StateId, Symbol)> {
        let target = *self.candidates(edge).first()?;
        Some((target, tree.output(self.frontier(edge)?)?))
    }

    /// The machine, if every transition has a candidate.
    pub fn table(&self, tree: &Tree) -> Option<Table> {
        let steps = self.edges().map(|edge| self.step(tree, edge));
        Some(Table::new(self.input_count, steps.collect::<Option<_>>()?))
    }
}
