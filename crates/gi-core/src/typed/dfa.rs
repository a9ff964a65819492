//! A DFA that reads values.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::fmt::Display;

use super::alphabet::sorted_transitions;
use super::{TypedAlphabet, TypedError, TypedTransition};
use crate::{Alphabet, Dfa, StateId, Symbol, Transition};

/// A [`Dfa`] over values of your own type, from [`TypedAlphabet::dfa`]. States keep their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedDfa<T> {
    alphabet: TypedAlphabet<T>,
    /// Over the names of `alphabet`.
    dfa: Dfa,
}

impl<T: Clone + Ord + Display> TypedAlphabet<T> {
    /// `dfa` over these values. Fails if it has a symbol that is none of them.
    pub fn dfa(&self, dfa: &Dfa) -> Result<TypedDfa<T>, TypedError> {
        for name in dfa.alphabet().names() {
            self.known_value(name)?;
        }
        Ok(TypedDfa {
            alphabet: self.clone(),
            dfa: dfa.with_alphabet(self.as_alphabet()),
        })
    }
}

impl<T: Clone + Ord + Display> TypedDfa<T> {
    /// The automaton over the names of the values, for its states and for every other operation.
    pub fn as_dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// The values that it knows. A word with any other is rejected.
    pub fn alphabet(&self) -> &TypedAlphabet<T> {
        &self.alphabet
    }

    /// The state that `state` moves to on `value`.
    pub fn target(&self, state: StateId, value: &T) -> Option<StateId> {
        self.dfa.target(state, self.alphabet.symbol(value)?)
    }

    /// Whether it accepts a word of values, or of references to them.
    pub fn accepts(&self, word: impl IntoIterator<Item: Borrow<T>>) -> bool {
        word.into_iter()
            .try_fold(self.dfa.initial_state(), |state, value| {
                self.target(state, value.borrow())
            })
            .is_some_and(|state| self.dfa.is_accepting(state))
    }

    /// The transitions, by source, then value.
    pub fn transitions(&self) -> Vec<TypedTransition<T>> {
        sorted_transitions(self.dfa.as_nfa(), |symbol| {
            self.alphabet.value_of(symbol).clone()
        })
    }

    /// The words that it accepts, shortest first, and in the order of the values within a length.
    /// They are found one at a time, and the iterator ends if the language is finite.
    pub fn words(&self) -> impl Iterator<Item = Vec<T>> {
        let values = self.alphabet.values();
        self.ranked(values)
            .words()
            .map(|word| unranked(values, &word))
    }

    /// A shortest word that exactly one of them accepts, and the first of those in the order of
    /// the values. Their alphabets may differ.
    pub fn distinguishing_word(&self, other: &Self) -> Option<Vec<T>> {
        let values =
            BTreeSet::from_iter(self.alphabet.values().iter().chain(other.alphabet.values()));
        let values = Vec::from_iter(values.into_iter().cloned());
        let ours = self.ranked(&values);
        let names = ours.distinguishing_word(&other.ranked(&values))?;
        let word = ours
            .alphabet()
            .encode(names)
            .expect("both automata have this alphabet");
        Some(unranked(&values, &word))
    }

    /// The automaton in which symbol `i` is `values[i]`, so that whatever goes by alphabet order
    /// goes by theirs. They are sorted, and include its own.
    fn ranked(&self, values: &[T]) -> Dfa {
        // Numbers of one width sort bytewise as they do by size.
        let width = values.len().to_string().len();
        let ranks = Alphabet::new((0..values.len()).map(|rank| format!("{rank:0width$}")));
        let transitions = self.dfa.transitions().map(|step| {
            let value = self.alphabet.value_of(step.symbol);
            let rank = values.partition_point(|other| other < value);
            Transition::new(step.from, Symbol::from_index(rank), step.to)
        });
        Dfa::new(
            ranks,
            self.dfa.state_count(),
            self.dfa.initial_state(),
            self.dfa.accepting_states(),
            transitions,
        )
        .expect("different values have different ranks")
    }
}

fn unranked<T: Clone>(values: &[T], word: &[Symbol]) -> Vec<T> {
    word.iter()
        .map(|rank| values[rank.index()].clone())
        .collect()
}
