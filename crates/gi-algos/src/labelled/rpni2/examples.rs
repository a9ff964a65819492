//! The examples that RPNI2 has been given.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use gi_core::Symbol;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::vocabulary::Vocabulary;

/// The position of an example among the distinct ones, in order of arrival.
pub type ExampleId = u32;

/// A prefix of an example. It stands for a state of the prefix tree, whose number in standard order
/// would change with every string that arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prefix {
    pub length: u32,
    pub example: ExampleId,
}

impl Prefix {
    /// After every prefix.
    pub const NONE: Self = Self {
        length: u32::MAX,
        example: 0,
    };
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u32,
    end: u32,
    is_positive: bool,
}

/// Distinct labelled strings.
#[derive(Clone, Debug, Default)]
pub struct ExampleStore {
    pub vocabulary: Vocabulary,
    symbols: Vec<Symbol>,
    entries: Vec<Entry>,
    index: HashTable<(u64, ExampleId)>,
    hasher: DefaultHashBuilder,
}

impl ExampleStore {
    pub fn count(&self) -> ExampleId {
        self.entries.len() as ExampleId
    }

    pub fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    pub fn word(&self, id: ExampleId) -> &[Symbol] {
        let Entry { start, end, .. } = self.entries[id as usize];
        &self.symbols[start as usize..end as usize]
    }

    pub fn is_positive(&self, id: ExampleId) -> bool {
        self.entries[id as usize].is_positive
    }

    pub fn find(&self, word: &[Symbol]) -> Option<ExampleId> {
        self.index
            .find(self.hasher.hash_one(word), |&(_, id)| self.word(id) == word)
            .map(|entry| entry.1)
    }

    /// Stores a word that is not here yet.
    pub fn push(&mut self, word: &[Symbol], is_positive: bool) {
        let start = self.symbols.len() as u32;
        let hash = self.hasher.hash_one(word);
        self.index
            .insert_unique(hash, (hash, self.entries.len() as ExampleId), |entry| {
                entry.0
            });
        self.symbols.extend_from_slice(word);
        self.entries.push(Entry {
            start,
            end: self.symbols.len() as u32,
            is_positive,
        });
    }

    /// The standard order: by length, then by the names of the symbols.
    #[inline]
    pub fn compare(&self, a: Prefix, b: Prefix) -> Ordering {
        if a.length != b.length || a.example == b.example {
            return a.length.cmp(&b.length);
        }
        let mut pairs = self
            .word(a.example)
            .iter()
            .zip(self.word(b.example))
            .take(a.length as usize);
        let by_name = |(&a, &b)| self.vocabulary.name(a).cmp(self.vocabulary.name(b));
        pairs.find(|(a, b)| a != b).map_or(Ordering::Equal, by_name)
    }
}
