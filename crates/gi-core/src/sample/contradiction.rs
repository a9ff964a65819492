//! Strings with two labels.

use hashbrown::HashMap;

use super::{Place, Row, Sample};
use crate::{Alphabet, Symbol};

/// Two rows give one string different labels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{first} and {second} give the string \"{word}\" different labels")]
#[non_exhaustive]
pub struct Contradiction {
    /// The string, cut short if it is long.
    pub word: String,
    /// The first row with that string.
    pub first: Place,
    /// The first row that disagrees with it.
    pub second: Place,
}

impl Contradiction {
    /// The contradiction between two rows with the same word.
    pub fn between<L>(alphabet: &Alphabet, first: Row<'_, L>, second: Row<'_, L>) -> Self {
        Self::new(alphabet, first.word, first.place, second.place)
    }

    /// The contradiction between two places that have `word`.
    pub fn new(alphabet: &Alphabet, word: &[Symbol], first: Place, second: Place) -> Self {
        Self {
            word: alphabet.spell_start(word),
            first,
            second,
        }
    }
}

impl<L: PartialEq> Sample<L> {
    /// Fails if some string has two labels.
    pub fn check_consistent(&self) -> Result<(), Contradiction> {
        let mut seen = HashMap::new();
        for row in self.rows().filter(|row| row.label.is_some()) {
            let first = *seen.entry(row.word).or_insert(row);
            if first.label != row.label {
                return Err(Contradiction::between(&self.alphabet, first, row));
            }
        }
        Ok(())
    }
}
