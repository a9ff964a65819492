//! From an incremental learner's counts to a model.

use gi_core::{Alphabet, Dfa, Nfa, Pfa, StateId, Transition};

use crate::vocabulary::Vocabulary;

/// An automaton that starts in state 0, with how often each of its parts was used.
pub struct CountedAutomaton {
    alphabet: Alphabet,
    stops: Vec<u64>,
    transitions: Vec<(Transition, u64)>,
}

const IN_RANGE: &str = "a learner's states and symbols are in range, and fewer than its capacity";

impl CountedAutomaton {
    /// `stops` has an entry for each state. The alphabet is that of the transitions.
    pub fn new(
        vocabulary: &Vocabulary,
        stops: Vec<u64>,
        mut transitions: Vec<(Transition, u64)>,
    ) -> Self {
        let mut is_used = vec![false; vocabulary.len()];
        for (transition, _) in transitions.iter() {
            is_used[transition.symbol.index()] = true;
        }
        let (alphabet, symbols) = vocabulary.sorted_among(&is_used);
        for (transition, _) in transitions.iter_mut() {
            transition.symbol = symbols[transition.symbol.index()];
        }
        Self {
            alphabet,
            stops,
            transitions,
        }
    }

    pub fn into_nfa(self) -> Nfa {
        let accepting =
            StateId::range(self.stops.len()).filter(|state| self.stops[state.index()] > 0);
        let transitions = self
            .transitions
            .into_iter()
            .map(|(transition, _)| transition);
        Nfa::new(
            self.alphabet,
            self.stops.len(),
            [StateId::new(0)],
            accepting,
            transitions,
        )
        .expect(IN_RANGE)
    }

    /// The automaton numbered breadth-first, for a learner that keeps it deterministic.
    pub fn into_dfa(self) -> Dfa {
        Dfa::try_from(self.into_nfa())
            .expect("the learner is deterministic")
            .renumber()
    }

    pub fn into_pfa(self) -> Pfa {
        let stops =
            StateId::range(self.stops.len()).zip(self.stops.iter().map(|&count| count as f64));
        let transitions = self
            .transitions
            .into_iter()
            .map(|(transition, count)| (transition, count as f64));
        Pfa::new(
            self.alphabet,
            self.stops.len(),
            StateId::new(0),
            stops,
            transitions,
        )
        .expect(IN_RANGE)
    }
}
