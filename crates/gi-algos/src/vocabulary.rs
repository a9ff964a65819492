//! An alphabet that grows, for learners that take one string at a time.

use std::fmt::Display;

use gi_core::internal::render;
use gi_core::{Alphabet, LimitError, Symbol};
use hashbrown::HashMap;

/// The most symbols that an incremental learner holds. It keeps every index within 32 bits.
const MAX_HELD_SYMBOLS: usize = 1 << 30;

/// Fails if an incremental learner would hold too many symbols, when each takes up to `size` places.
pub fn check_capacity(symbols: usize, size: usize) -> Result<(), LimitError> {
    LimitError::check(
        "what the learner holds",
        symbols,
        MAX_HELD_SYMBOLS / size,
        "symbols",
    )
}

/// Names numbered in order of arrival, so that a new one changes no number.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    names: Vec<String>,
    numbers: HashMap<String, Symbol>,
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.index()]
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.numbers.get(name).copied()
    }

    /// The symbols of a word, numbering those that are new.
    pub fn intern(&mut self, word: impl IntoIterator<Item: Display>) -> Vec<Symbol> {
        each_name(word, |name| {
            *self.numbers.entry_ref(name).or_insert_with(|| {
                self.names.push(name.to_owned());
                Symbol::from_index(self.names.len() - 1)
            })
        })
    }

    /// The symbols of a word, or `None` for those that are unknown.
    pub fn look_up(&self, word: impl IntoIterator<Item: Display>) -> Vec<Option<Symbol>> {
        each_name(word, |name| self.symbol(name))
    }

    /// Forgets all but the first `count` names.
    pub fn truncate(&mut self, count: usize) {
        for name in self.names.drain(count..) {
            self.numbers.remove(&name);
        }
    }

    /// The alphabet of all its names, and the symbol there of each number.
    pub fn sorted(&self) -> (Alphabet, Vec<Symbol>) {
        self.sorted_among(&vec![true; self.len()])
    }

    /// As [`sorted`](Self::sorted), for some of its names. The symbols of the others mean nothing.
    pub fn sorted_among(&self, is_kept: &[bool]) -> (Alphabet, Vec<Symbol>) {
        let alphabet = Alphabet::new(
            self.names
                .iter()
                .zip(is_kept)
                .filter(|pair| *pair.1)
                .map(|pair| pair.0),
        );
        let symbols = self
            .names
            .iter()
            .map(|name| alphabet.symbol(name).unwrap_or_default())
            .collect();
        (alphabet, symbols)
    }
}

fn each_name<T>(
    word: impl IntoIterator<Item: Display>,
    mut convert: impl FnMut(&str) -> T,
) -> Vec<T> {
    let mut buffer = String::new();
    word.into_iter()
        .map(|name| convert(render(&mut buffer, name)))
        .collect()
}
