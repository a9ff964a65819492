//! The minimal DFA of the strings that avoid some subsequences.
//!
//! What may follow a prefix is again such a language, and its minimal forbidden subsequences
//! identify it. With those sets as states, no two states are equivalent, so the limit on states
//! is a limit on the result itself.

use std::rc::Rc;

use gi_core::{Alphabet, Dfa, LimitError, MAX_TRANSITIONS, Meter, StateId, Symbol, Transition};
use hashbrown::HashMap;

use crate::positive::subregular::positives::Halt;

const MAX_STATES: usize = 1 << 16;
/// Bounds the time and the memory that a refusal takes when the states are large sets.
const MAX_STEPS: usize = 1 << 27;
const OPERATION: &str = "the strictly piecewise automaton";

/// No word of `forbidden` may be a subsequence of another.
pub fn avoiding(
    alphabet: &Alphabet,
    forbidden: &[Vec<Symbol>],
    meter: &Meter,
) -> Result<Dfa, Halt> {
    if forbidden.iter().any(Vec::is_empty) {
        return Ok(Dfa::empty(alphabet.clone()));
    }
    // A state holds indexes of these. Since they are sorted, those with one first symbol are adjacent.
    let mut suffixes = Vec::from_iter(
        forbidden
            .iter()
            .flat_map(|word| (0..word.len()).map(|at| &word[at..])),
    );
    suffixes.sort_unstable();
    suffixes.dedup();
    let index_of = |word: &[Symbol]| suffixes.partition_point(|&suffix| suffix < word) as u32;
    let word_at = |index: &u32| suffixes[*index as usize];

    let mut initial = Vec::from_iter(forbidden.iter().map(|word| index_of(word)));
    initial.sort_unstable();
    let mut states: Vec<Rc<[u32]>> = vec![initial.into()];
    let mut numbers: HashMap<_, _> = HashMap::from([(states[0].clone(), StateId::new(0))]);
    let mut transitions = Vec::new();
    let mut steps = 0usize;
    let mut from = StateId::new(0);
    while let Some(state) = states.get(from.index()).cloned() {
        let mut rest = &state[..];
        for symbol in alphabet.symbols() {
            let begun = rest.iter().take_while(|index| word_at(index)[0] == symbol);
            let tails = Vec::from_iter(begun.map(|index| &word_at(index)[1..]));
            rest = &rest[tails.len()..];
            if tails.is_empty() {
                transitions.push(Transition::new(from, symbol, from));
                continue;
            }
            if tails.iter().any(|tail| tail.is_empty()) {
                continue;
            }
            let cost = state.len().saturating_mul(tails.len() + 1);
            steps = steps.saturating_add(cost);
            LimitError::check(OPERATION, steps, MAX_STEPS, "steps")?;
            meter.spend(cost as u64)?;
            let is_minimal = |index: &u32| {
                !tails
                    .iter()
                    .any(|tail| is_subsequence(tail, word_at(index)))
            };
            let mut next = Vec::from_iter(state.iter().copied().filter(is_minimal));
            next.extend(tails.iter().map(|tail| index_of(tail)));
            next.sort_unstable();
            let to = *numbers.entry(next.into()).or_insert_with_key(|next| {
                states.push(next.clone());
                StateId::from_index(states.len() - 1)
            });
            transitions.push(Transition::new(from, symbol, to));
        }
        LimitError::check(OPERATION, states.len(), MAX_STATES, "states")?;
        LimitError::check(OPERATION, transitions.len(), MAX_TRANSITIONS, "transitions")?;
        meter.spend(alphabet.len() as u64)?;
        from = StateId::from_index(from.index() + 1);
    }
    Ok(Dfa::new(
        alphabet.clone(),
        states.len(),
        StateId::new(0),
        StateId::range(states.len()),
        transitions,
    )?)
}

fn is_subsequence(part: &[Symbol], whole: &[Symbol]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|symbol| rest.any(|other| other == symbol))
}
