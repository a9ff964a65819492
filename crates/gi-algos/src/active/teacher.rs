//! What a learner needs of whoever answers its queries.

use gi_core::{Stop, Symbol};

use super::tree::{Node, Tree};

/// Inputs to give from the initial state. The query ends at the first output that was not expected.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub steps: Vec<(Symbol, Option<Symbol>)>,
    /// Whether the expected outputs are a whole hypothesis's, and so need no second opinion.
    pub is_test: bool,
}

impl Query {
    /// A query that expects nothing.
    pub fn new(word: impl IntoIterator<Item = Symbol>) -> Self {
        Self {
            steps: word.into_iter().map(|input| (input, None)).collect(),
            is_test: false,
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = Symbol> {
        self.steps.iter().map(|step| step.0)
    }

    /// The node of the first unexpected output, if the tree has one.
    pub fn surprise(&self, tree: &Tree) -> Option<Node> {
        let mut steps = tree.path(Node::ROOT, self.inputs()).zip(&self.steps);
        let found = steps.find(|&(node, step)| is_surprise(step.1, tree.output(node)));
        found.map(|(node, _)| node)
    }

    /// The node at which the query ended.
    pub fn end(&self, tree: &Tree) -> Node {
        let last = || tree.path(Node::ROOT, self.inputs()).last();
        self.surprise(tree).or_else(last).unwrap_or(Node::ROOT)
    }
}

pub fn is_surprise(expected: Option<Symbol>, output: Option<Symbol>) -> bool {
    let both = expected.zip(output);
    both.is_some_and(|(expected, output)| expected != output)
}

/// Why a learner cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The budget is spent.
    Stopped(Stop),
    /// The tree has changed in a way that the learner did not ask for, so it must start again from it.
    Revised,
    /// The system has more states than it may.
    TooManyStates,
    /// There is an error, which the teacher holds.
    Failed,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub trait Teacher {
    fn tree(&self) -> &Tree;

    /// How many queries it can answer at once.
    fn width(&self) -> usize {
        1
    }

    /// Puts the answers in the tree. What is there already is not asked again.
    fn ask(&mut self, queries: &[Query]) -> Result<(), Halt>;

    /// Looks at the clock and at cancellation.
    fn check(&self) -> Result<(), Stop>;
}
