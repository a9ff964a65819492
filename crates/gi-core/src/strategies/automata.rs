//! Strategies for samples, automata and partitions.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

use crate::{Alphabet, Dfa, Nfa, Partition, Sample, StateId, Symbol, Transition};

/// The alphabet of the first `size` letters, at most 26, that these strategies use.
pub fn letters(size: usize) -> Alphabet {
    Alphabet::new(('a'..='z').take(size))
}

fn symbol(alphabet: &Alphabet) -> impl Strategy<Value = Symbol> + use<> {
    (0..alphabet.len()).prop_map(Symbol::from_index)
}

fn state(state_count: usize) -> impl Strategy<Value = StateId> {
    (0..state_count).prop_map(StateId::from_index)
}

/// A word of up to `max_length` symbols over `symbols` letters, at least one.
pub fn word(symbols: usize, max_length: usize) -> impl Strategy<Value = Vec<Symbol>> {
    vec(symbol(&letters(symbols.max(1))), 0..=max_length)
}

/// Up to `max_rows` distinct words over `symbols` letters, in any order, with random labels.
pub fn sample(symbols: usize, max_rows: usize, max_length: usize) -> impl Strategy<Value = Sample> {
    btree_map(word(symbols, max_length), any::<bool>(), 0..=max_rows)
        .prop_map(Vec::from_iter)
        .prop_shuffle()
        .prop_filter_map("too large for a sample", move |rows| {
            let mut sample = Sample::new(letters(symbols.max(1)));
            rows.iter()
                .try_for_each(|(word, label)| sample.push(word, *label))
                .ok()?;
            Some(sample)
        })
}

/// An NFA of up to `max_states` states over `symbols` letters, with one or two initial states.
pub fn nfa(max_states: usize, symbols: usize) -> impl Strategy<Value = Nfa> {
    let alphabet = letters(symbols.max(1));
    (1..=max_states.max(1)).prop_flat_map(move |count| {
        let alphabet = alphabet.clone();
        let transition = (state(count), symbol(&alphabet), state(count));
        let transitions = vec(transition, 0..=2 * count * alphabet.len());
        (
            vec(state(count), 1..=2),
            vec(state(count), 0..=count),
            transitions,
        )
            .prop_map(move |(initial, accepting, transitions)| {
                let transitions = transitions
                    .into_iter()
                    .map(|(from, symbol, to)| Transition { from, symbol, to });
                Nfa::assemble(alphabet.clone(), count, initial, accepting, transitions)
            })
    })
}

/// A DFA of up to `max_states` states over `symbols` letters. It may lack transitions and have
/// useless states.
pub fn dfa(max_states: usize, symbols: usize) -> impl Strategy<Value = Dfa> {
    let alphabet = letters(symbols.max(1));
    (1..=max_states.max(1)).prop_flat_map(move |count| {
        let alphabet = alphabet.clone();
        let row = (
            any::<bool>(),
            vec(
                proptest::option::weighted(0.85, state(count)),
                alphabet.len(),
            ),
        );
        (state(count), vec(row, count)).prop_filter_map("not a DFA", move |(initial, rows)| {
            let accepting = StateId::range(count).filter(|state| rows[state.index()].0);
            let transitions = StateId::range(count)
                .zip(&rows)
                .flat_map(|(from, (_, targets))| {
                    alphabet
                        .symbols()
                        .zip(targets)
                        .filter_map(move |(symbol, to)| Some(Transition::new(from, symbol, (*to)?)))
                });
            Dfa::new(alphabet.clone(), count, initial, accepting, transitions).ok()
        })
    })
}

/// A partition of `state_count` states.
pub fn partition(state_count: usize) -> impl Strategy<Value = Partition> {
    vec(0..state_count.max(1), state_count).prop_map(Partition::from_keys)
}
