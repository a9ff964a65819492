//! An automaton's weights, before any smoothing.

use crate::{Dfa, Nfa, StateId, Transition};

/// The states and transitions that have weight.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Support {
    Deterministic(Dfa),
    Nondeterministic(Nfa),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Weighted {
    support: Support,
    /// In the order of the support's transitions; all positive.
    pub weights: Vec<f64>,
    pub stop_weights: Vec<f64>,
    /// The sum of each state's weights.
    pub totals: Vec<f64>,
}

impl Weighted {
    pub fn new(support: Support, weights: Vec<f64>, stop_weights: Vec<f64>) -> Self {
        let mut weighted = Self {
            support,
            weights,
            stop_weights,
            totals: Vec::new(),
        };
        let total =
            |state| weighted.edge_weights(state).iter().sum::<f64>() + weighted.stop_weight(state);
        weighted.totals = weighted.as_nfa().states().map(total).collect();
        weighted
    }

    #[inline]
    pub fn as_nfa(&self) -> &Nfa {
        match &self.support {
            Support::Deterministic(dfa) => dfa.as_nfa(),
            Support::Nondeterministic(nfa) => nfa,
        }
    }

    #[inline]
    pub fn as_dfa(&self) -> Option<&Dfa> {
        match &self.support {
            Support::Deterministic(dfa) => Some(dfa),
            Support::Nondeterministic(_) => None,
        }
    }

    pub fn initial_state(&self) -> StateId {
        self.as_nfa().initial_states()[0]
    }

    pub fn transitions(&self) -> impl Iterator<Item = (Transition, f64)> + Clone {
        self.as_nfa()
            .transitions()
            .zip(self.weights.iter().copied())
    }

    #[inline]
    pub fn stop_weight(&self, state: StateId) -> f64 {
        self.stop_weights.get(state.index()).copied().unwrap_or(0.0)
    }

    #[inline]
    pub fn total_weight(&self, state: StateId) -> f64 {
        self.totals.get(state.index()).copied().unwrap_or(0.0)
    }

    /// The weights of the transitions out of `state`.
    #[inline]
    pub fn edge_weights(&self, state: StateId) -> &[f64] {
        &self.weights[self.as_nfa().transition_range(state)]
    }
}
