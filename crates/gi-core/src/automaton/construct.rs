//! The automata that a sample or an alphabet defines (Dupont and Miclet, section 1.2.2).

use super::{Dfa, Nfa, Transition};
use crate::{Alphabet, PrefixTree, Sample, StateId, Symbol};

const ROOT: StateId = StateId::new(0);

impl Dfa {
    /// One rejecting state: the empty language.
    pub fn empty(alphabet: Alphabet) -> Self {
        Self(Nfa::assemble(alphabet, 1, [ROOT], [], []))
    }

    /// The universal automaton (UA): one state that accepts every word over `alphabet`.
    pub fn universal(alphabet: Alphabet) -> Self {
        let loops = alphabet
            .symbols()
            .map(|symbol| Transition::new(ROOT, symbol, ROOT));
        Self(Nfa::assemble(alphabet, 1, [ROOT], [ROOT], loops))
    }

    /// The prefix tree acceptor (PTA) of the positive rows: a state for each of their prefixes,
    /// numbered in standard order. It accepts exactly those rows.
    #[doc(alias = "pta")]
    pub fn prefix_tree(sample: &Sample) -> Self {
        let tree = PrefixTree::new(sample, |row| row.label == Some(&true));
        let accepting = tree.row_ends().map(|(node, _)| node);
        Self(Nfa::assemble(
            sample.alphabet().clone(),
            tree.node_count(),
            [ROOT],
            accepting,
            tree.transitions(),
        ))
    }
}

impl Nfa {
    /// The maximal canonical automaton (MCA) of the positive rows: from state 0, one branch for
    /// each distinct string, in standard order, its states numbered consecutively.
    #[doc(alias = "mca")]
    pub fn maximal_canonical(sample: &Sample) -> Self {
        let mut words: Vec<&[Symbol]> = sample.positives().collect();
        words.sort_unstable_by_key(|word| (word.len(), *word));
        words.dedup();
        let mut transitions = Vec::new();
        let mut add_state = |from, &symbol| {
            let to = StateId::from_index(transitions.len() + 1);
            transitions.push(Transition { from, symbol, to });
            to
        };
        let accepting: Vec<StateId> = words
            .iter()
            .map(|word| word.iter().fold(ROOT, &mut add_state))
            .collect();
        Self::assemble(
            sample.alphabet().clone(),
            transitions.len() + 1,
            [ROOT],
            accepting,
            transitions,
        )
    }
}
