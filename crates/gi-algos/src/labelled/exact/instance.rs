//! What a prover is given, and what it answers.

use gi_core::{Contradiction, Dfa, PrefixTree, Sample, StateId};

/// What a prover's turn came to.
pub enum Verdict {
    Found(Dfa),
    Refuted,
    Undecided,
}

/// The prefix tree, with what the provers ask of its nodes.
pub struct Instance {
    pub tree: PrefixTree,
    pub labels: Vec<Option<bool>>,
    /// How many labelled nodes are at or below each.
    pub weights: Vec<u32>,
    /// Whether each leads to a positive string. Only those need a state.
    pub needs_state: Vec<bool>,
}

impl Instance {
    pub fn new(sample: &Sample) -> Result<Self, Contradiction> {
        let tree = PrefixTree::new(sample, |_| true);
        let labels = tree.labels(sample)?;
        let mut weights: Vec<u32> = labels.iter().map(|label| label.is_some().into()).collect();
        let mut needs_state: Vec<bool> = labels.iter().map(|&label| label == Some(true)).collect();
        for step in tree.transitions().rev() {
            weights[step.from.index()] += weights[step.to.index()];
            needs_state[step.from.index()] |= needs_state[step.to.index()];
        }
        Ok(Self {
            tree,
            labels,
            weights,
            needs_state,
        })
    }

    pub fn label(&self, node: StateId) -> Option<bool> {
        self.labels[node.index()]
    }
}
