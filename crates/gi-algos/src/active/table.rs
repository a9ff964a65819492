//! A complete machine as two flat tables, in which learners and testers hold a hypothesis.

use gi_core::{StateId, Symbol, Transition};

use super::teacher::{Query, is_surprise};
use super::tree::{Node, Tree};

pub const INITIAL: StateId = StateId::new(0);

/// A transition, by its place in a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(pub u32);

impl Edge {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A Mealy machine whose states can all be reached. A Moore machine is held as the Mealy machine that
/// gives the output of each transition's target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    input_count: usize,
    /// For each state and input, the target and the output.
    steps: Vec<(StateId, Symbol)>,
}

impl Table {
    /// There must be at least one input.
    pub fn new(input_count: usize, steps: Vec<(StateId, Symbol)>) -> Self {
        Self { input_count, steps }
    }

    pub fn input_count(&self) -> usize {
        self.input_count
    }

    pub fn state_count(&self) -> usize {
        self.steps.len() / self.input_count
    }

    pub fn edge_count(&self) -> usize {
        self.steps.len()
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> + Clone + use<> {
        StateId::range(self.state_count())
    }

    pub fn inputs(&self) -> impl Iterator<Item = Symbol> + Clone + use<> {
        Symbol::range(self.input_count)
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + use<> {
        (0..self.steps.len() as u32).map(Edge)
    }

    pub fn edge(&self, state: StateId, input: Symbol) -> Edge {
        Edge((state.index() * self.input_count + input.index()) as u32)
    }

    pub fn source(&self, edge: Edge) -> StateId {
        StateId::new(edge.0 / self.input_count as u32)
    }

    pub fn input(&self, edge: Edge) -> Symbol {
        Symbol::new(edge.0 % self.input_count as u32)
    }

    pub fn target(&self, edge: Edge) -> StateId {
        self.steps[edge.index()].0
    }

    pub fn output(&self, edge: Edge) -> Symbol {
        self.steps[edge.index()].1
    }

    /// The target and the output of each transition from `state`.
    pub fn row(&self, state: StateId) -> &[(StateId, Symbol)] {
        &self.steps[state.index() * self.input_count..][..self.input_count]
    }

    pub fn transition(&self, edge: Edge) -> Transition {
        Transition::new(self.source(edge), self.input(edge), self.target(edge))
    }

    /// The transitions that `word` takes from `state`.
    pub fn run(
        &self,
        mut state: StateId,
        word: impl IntoIterator<Item = Symbol>,
    ) -> impl Iterator<Item = Edge> {
        word.into_iter().map(move |input| {
            let edge = self.edge(state, input);
            state = self.target(edge);
            edge
        })
    }

    /// The state that `word` leads to from `state`.
    pub fn walk(&self, state: StateId, word: &[Symbol]) -> StateId {
        let last = self.run(state, word.iter().copied()).last();
        last.map_or(state, |edge| self.target(edge))
    }

    /// The query that expects this machine's outputs.
    pub fn query(&self, word: impl IntoIterator<Item = Symbol>) -> Query {
        let expect = |edge| (self.input(edge), Some(self.output(edge)));
        Query {
            steps: self.run(INITIAL, word).map(expect).collect(),
            is_test: false,
        }
    }

    /// One of the shortest words in the tree whose output is not this machine's.
    pub fn refutation(&self, tree: &Tree) -> Option<Node> {
        let mut states = Vec::with_capacity(tree.len());
        let mut found: Option<Node> = None;
        for node in tree.nodes_from(0) {
            let Some((parent, input)) = tree.parent(node) else {
                states.push(INITIAL);
                continue;
            };
            let edge = self.edge(states[parent.index()], input);
            states.push(self.target(edge));
            if is_surprise(Some(self.output(edge)), tree.output(node))
                && found.is_none_or(|found| tree.depth(node) < tree.depth(found))
            {
                found = Some(node);
            }
        }
        found
    }

    /// Shortest paths from `source`.
    pub fn paths_from(&self, source: StateId) -> Paths {
        let mut last_edges = vec![None; self.state_count()];
        let mut reached = vec![source];
        let mut done = 0;
        while let Some(&state) = reached.get(done) {
            done += 1;
            for edge in self.inputs().map(|input| self.edge(state, input)) {
                let target = self.target(edge);
                if target != source && last_edges[target.index()].is_none() {
                    last_edges[target.index()] = Some(edge);
                    reached.push(target);
                }
            }
        }
        Paths { source, last_edges }
    }
}

/// A shortest path from one state to each that it reaches.
#[derive(Clone, Debug)]
pub struct Paths {
    source: StateId,
    last_edges: Vec<Option<Edge>>,
}

impl Paths {
    /// Appends the inputs that lead to `state`, and says whether there are any such.
    pub fn append(&self, table: &Table, state: StateId, word: &mut Vec<Symbol>) -> bool {
        let start = word.len();
        let mut at = state;
        while let Some(edge) = self.last_edges[at.index()] {
            word.push(table.input(edge));
            at = table.source(edge);
        }
        word[start..].reverse();
        at == self.source
    }
}
