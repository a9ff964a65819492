//! The states and transitions of a machine, without its outputs.

use std::hash::Hash;

use crate::{Alphabet, AutomatonError, Dfa, StateId, Symbol, Transition};

pub(super) fn skeleton(
    inputs: Alphabet,
    state_count: usize,
    initial: StateId,
    transitions: impl IntoIterator<Item = Transition>,
) -> Result<Dfa, AutomatonError> {
    Dfa::new(
        inputs,
        state_count,
        initial,
        StateId::range(state_count),
        transitions,
    )
}

pub(super) fn check_outputs(
    alphabet: &Alphabet,
    outputs: impl IntoIterator<Item = Symbol>,
) -> Result<(), AutomatonError> {
    let unknown = outputs
        .into_iter()
        .find(|output| output.index() >= alphabet.len());
    unknown.map_or(Ok(()), |output| Err(AutomatonError::UnknownSymbol(output)))
}

/// Merges the states of a breadth-first `dfa` that no input tells apart by `output`, and drops
/// those that cannot be reached. Returns too an old state for each new one.
pub(super) fn merge_equivalent<K: Hash + Eq>(
    dfa: &Dfa,
    output: impl FnMut(StateId) -> K,
) -> (Dfa, Vec<StateId>) {
    let classes = dfa.indistinguishable_states(output);
    let mut kept = classes.least_states();
    let reachable = dfa.as_nfa().reachable_states().len();
    // Blocks are numbered by their least states, and so keep the breadth-first order.
    kept.retain(|state| state.index() < reachable);
    let transitions = StateId::range(kept.len())
        .zip(&kept)
        .flat_map(|(from, &old)| {
            let blocks = classes.as_slice();
            dfa.edges(old)
                .iter()
                .map(move |&(symbol, to)| Transition::new(from, symbol, blocks[to.index()]))
        });
    let merged = skeleton(
        dfa.alphabet().clone(),
        kept.len(),
        StateId::new(0),
        transitions,
    )
    .expect("merging equivalent states keeps an automaton deterministic");
    (merged, kept)
}
