//! All that a system has answered: the tree, the votes on its outputs, and their names.

use gi_core::{Alphabet, Symbol, Traces};

use super::error::{ExploreError, Transcript};
use super::instances::Answer;
use super::teacher::{Query, is_surprise};
use super::tree::{Node, Outputs, Tree};
use super::votes::Votes;
use crate::vocabulary::Vocabulary;

#[derive(Debug)]
pub struct Observations {
    pub inputs: Alphabet,
    pub outputs: Vocabulary,
    pub tree: Tree,
    pub votes: Votes,
    /// The nodes below this number may have been used by the learner.
    pub trusted: usize,
    /// Whether the output of such a node has been overturned.
    pub is_revised: bool,
}

/// The first place at which a query still needs an answer.
#[derive(Clone, Copy, Debug)]
pub enum Gap {
    /// The tree ends at this node.
    After(Node),
    /// The vote on this node is open.
    At(Node),
}

impl Observations {
    pub fn new(inputs: Alphabet, outputs: Outputs) -> Self {
        Self {
            inputs,
            outputs: Vocabulary::default(),
            tree: Tree::new(outputs),
            votes: Votes::default(),
            trusted: 0,
            is_revised: false,
        }
    }

    pub fn output_symbol(&mut self, answer: &Answer) -> Symbol {
        match answer {
            Answer::Known(symbol) => *symbol,
            Answer::New(name) => self.outputs.intern([name])[0],
        }
    }

    pub fn observe(&mut self, node: Node, output: Symbol) {
        let overturned = self.votes.cast(&mut self.tree, node, output);
        self.is_revised |= overturned && node.index() < self.trusted;
    }

    /// Adds a run by its names, as far as its inputs are among ours.
    pub fn add_run<'n>(
        &mut self,
        initial_output: Option<&str>,
        steps: impl Iterator<Item = (&'n str, &'n str)>,
    ) {
        if let Some(output) = initial_output.filter(|_| self.tree.outputs() == Outputs::InStates) {
            let output = self.outputs.intern([output])[0];
            self.observe(Node::ROOT, output);
        }
        let mut node = Node::ROOT;
        for (input, output) in steps {
            let Some(input) = self.inputs.symbol(input) else {
                return;
            };
            node = self.tree.extend(node, input);
            let output = self.outputs.intern([output])[0];
            self.observe(node, output);
        }
    }

    pub fn add_traces(&mut self, traces: &Traces) {
        let input = |&symbol: &Symbol| &traces.input_alphabet()[symbol];
        let output = |&symbol: &Symbol| &traces.output_alphabet()[symbol];
        for trace in traces.iter() {
            let outputs = trace.outputs.iter().map(output);
            let steps = trace.inputs.iter().map(input).zip(outputs);
            self.add_run(trace.initial_output.as_ref().map(output), steps);
        }
    }

    /// Whether the output at `node` can be relied on, for a query that expects `expected` there.
    pub fn is_settled(
        &self,
        node: Node,
        query: &Query,
        expected: Option<Symbol>,
        lead: u32,
    ) -> bool {
        // A wrong output is seldom just the one that hides a fault of the hypothesis.
        let is_foreseen = query.is_test && expected == self.tree.output(node);
        let credit = if is_foreseen { lead } else { 0 };
        self.votes.is_settled(node, lead, credit)
    }

    pub fn gap(&self, query: &Query) -> Option<Gap> {
        let lead = self.votes.needed_lead();
        let mut node = Node::ROOT;
        if self.tree.outputs() == Outputs::InStates && !self.votes.is_settled(node, lead, 0) {
            return Some(Gap::At(node));
        }
        for &(input, expected) in &query.steps {
            let Some(child) = self.tree.child(node, input) else {
                return Some(Gap::After(node));
            };
            node = child;
            if !self.is_settled(node, query, expected, lead) {
                return Some(Gap::At(node));
            }
            if is_surprise(expected, self.tree.output(node)) {
                break;
            }
        }
        None
    }

    pub fn transcript(&self, node: Node) -> Transcript {
        let word = self.tree.word(node);
        let path = self.tree.path(Node::ROOT, word.iter().copied());
        let outputs = path.filter_map(|node| self.tree.output(node));
        Transcript {
            inputs: self.inputs.decode(&word),
            outputs: Vec::from_iter(outputs.map(|output| self.outputs.name(output).to_owned())),
        }
    }

    /// The error for a vote that cannot be settled.
    pub fn deadlock<E>(&self, node: Node) -> ExploreError<E> {
        let (rival, rival_votes) = self.votes.runner_up(node).unwrap_or_default();
        let run_with = |output: Symbol| {
            let mut run = self.transcript(node);
            if node == Node::ROOT {
                run.inputs.push(String::new());
            }
            run.outputs.truncate(run.inputs.len() - 1);
            run.outputs.push(self.outputs.name(output).to_owned());
            run
        };
        let leader = self.tree.output(node).unwrap_or(rival);
        ExploreError::Nondeterministic {
            runs: Box::new([leader, rival].map(run_with)),
            votes: [self.votes.support(node), rival_votes],
        }
    }
}
