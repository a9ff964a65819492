//! The result of an error-correcting parse.

/// One rule of an error-correcting derivation (definition 2.8). Symbols are given by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The string has the symbol that the automaton reads.
    Match(String),
    /// The string has another symbol.
    Substitution {
        /// What the automaton reads.
        expected: String,
        /// What the string has.
        found: String,
    },
    /// The string lacks this symbol.
    Deletion(String),
    /// The string has this symbol too many.
    Insertion(String),
}

/// A derivation of a string with the fewest errors, from [`EcgiModel::parse`](super::EcgiModel::parse).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// Its rules, from left to right.
    pub edits: Vec<Edit>,
}

impl Correction {
    /// The number of errors: the edit distance from the string to the language.
    pub fn errors(&self) -> usize {
        self.edits
            .iter()
            .filter(|edit| !matches!(edit, Edit::Match(_)))
            .count()
    }

    /// The nearest string of the language.
    pub fn corrected(&self) -> Vec<&str> {
        let expected = self.edits.iter().filter_map(|edit| match edit {
            Edit::Match(name)
            | Edit::Deletion(name)
            | Edit::Substitution { expected: name, .. } => Some(&**name),
            Edit::Insertion(_) => None,
        });
        expected.collect()
    }
}
