//! A complete machine as two flat tables, in which learners and testers hold a hypothesis.

use std::collections::VecDeque;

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
    pub fn new(input_count: usize, steps: Vec<(StateId, Symbol)>) -> Self {
        Self { input_count, steps }
    }

    pub fn input_count(&self) -> usize {
        self.input_count
    }

    pub fn state_count(&self) -> usize {
        self.steps.len().checked_div(self.input_count).unwrap_or(1)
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

    /// For each state, a shortest word that leads to it.
    pub fn access_words(&self) -> Vec<Vec<Symbol>> {
        let mut words = vec![Vec::new(); self.state_count()];
        let mut waiting = VecDeque::from([INITIAL]);
        while let Some(state) = waiting.pop_front() {
            for (input, &(target, _)) in self.inputs().zip(self.row(state)) {
                if target != INITIAL && words[target.index()].is_empty() {
                    words[target.index()] = [&words[state.index()][..], &[input]].concat();
                    waiting.push_back(target);
                }
            }
        }
        words
    }
}
