//! A regular language as a complete table, explored from a compact definition.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::{Context, Result};
use gi_core::{Alphabet, Dfa, StateId, Symbol, Transition};
use regex_automata::Anchored;
use regex_automata::dfa::{Automaton, dense};
use regex_automata::util::start;

/// A complete DFA whose symbols are characters. State 0 is initial.
pub struct Language {
    /// In ascending order, which is also their order in an [`Alphabet`].
    pub symbols: Vec<char>,
    /// For each state, the target of each symbol.
    pub targets: Vec<Vec<usize>>,
    pub accepting: Vec<bool>,
}

impl Language {
    /// Explores the states that `step` reaches from `start`. A step to `None` rejects for good.
    pub fn explore<S: Clone + Eq + Hash>(
        symbols: &str,
        start: S,
        step: impl Fn(S, char) -> Option<S>,
        accepts: impl Fn(S) -> bool,
    ) -> Self {
        let mut symbols: Vec<char> = symbols.chars().collect();
        symbols.sort_unstable();
        symbols.dedup();
        let mut states = vec![Some(start)];
        let mut numbers = HashMap::from([(states[0].clone(), 0)]);
        let mut targets = Vec::new();
        while let Some(state) = states.get(targets.len()).cloned() {
            let target = |&symbol: &char| {
                let next = state.clone().and_then(|state| step(state, symbol));
                *numbers.entry(next.clone()).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                })
            };
            targets.push(symbols.iter().map(target).collect());
        }
        let accepting = states
            .into_iter()
            .map(|state| state.is_some_and(&accepts))
            .collect();
        Self {
            symbols,
            targets,
            accepting,
        }
    }

    /// The strings over `symbols` that match all of `pattern`.
    pub fn matching(symbols: &str, pattern: &str) -> Result<Self> {
        let dfa = dense::DFA::new(&format!("(?:{pattern})$"))?;
        let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes))?;
        let step = |state, symbol: char| {
            Some(
                symbol
                    .to_string()
                    .bytes()
                    .fold(state, |state, byte| dfa.next_state(state, byte)),
            )
        };
        Ok(Self::explore(symbols, start, step, |state| {
            dfa.is_match_state(dfa.next_eoi_state(state))
        }))
    }

    /// Whether it has the word whose symbols have these indexes.
    pub fn accepts(&self, word: &[usize]) -> bool {
        self.accepting[word
            .iter()
            .fold(0, |state, &symbol| self.targets[state][symbol])]
    }

    /// The size of its minimal DFA, without a dead state.
    pub fn minimal_states(&self) -> Result<usize> {
        let state = |index: usize| StateId::new(index as u32);
        let transitions = self.targets.iter().enumerate().flat_map(|(source, row)| {
            (0..).zip(row).map(move |(symbol, &to)| {
                Transition::new(state(source), Symbol::new(symbol), state(to))
            })
        });
        let accepting = (0..self.targets.len())
            .filter(|&index| self.accepting[index])
            .map(state);
        let dfa = Dfa::new(
            Alphabet::new(&self.symbols),
            self.targets.len(),
            state(0),
            accepting,
            transitions,
        )
        .context("the table is not a DFA")?;
        Ok(dfa.minimize().state_count())
    }
}
