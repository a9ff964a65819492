//! From a DFA to a regular expression.

use super::{eliminate, print};
use crate::{Dfa, LimitError, Nfa};

/// The default limit on the length of an expression, in bytes.
const MAX_LENGTH: usize = 1 << 16;
/// The reversed language is tried only if its DFA has about this many states at most.
const MAX_REVERSED_STATES: usize = 1 << 10;

/// Writes the language of an automaton as a regular expression.
///
/// The expression is anchored at both ends, and every symbol in it is escaped. It matches a word's
/// symbols as [`Alphabet::spell`](crate::Alphabet::spell) joins them: run together if all are single characters, and
/// separated by blanks otherwise.
///
/// It is short, though not the shortest: states are eliminated cheapest first and common parts are
/// factored out, both in the smallest DFA and in that of the reversed language.
///
/// ```
/// use gi_core::format::{RegexReader, RegexWriter};
/// use gi_core::{Dfa, Sample};
///
/// let dfa = Dfa::prefix_tree(&Sample::from_strs(["go", "goto", "go."], [])?);
/// let pattern = RegexWriter::new().write(&dfa)?;
/// assert_eq!(pattern, r"^go(?:\.|to)?$");
/// assert!(RegexReader::new().read(&pattern)?.is_equivalent(&dfa));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RegexWriter {
    max_length: usize,
}

impl Default for RegexWriter {
    fn default() -> Self {
        Self {
            max_length: MAX_LENGTH,
        }
    }
}

impl RegexWriter {
    /// A writer with a limit of 65,536 bytes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limit on length, in bytes.
    #[must_use]
    pub fn max_length(mut self, bytes: usize) -> Self {
        self.max_length = bytes;
        self
    }

    /// The expression. It can be exponentially longer than `dfa`, so this fails as soon as it passes
    /// the limit, or nests deeper than the `regex` crate accepts.
    pub fn write(&self, dfa: &Dfa) -> Result<String, LimitError> {
        let minimal = dfa.minimize();
        let forward = self.write_nfa(minimal.as_nfa());
        let reversed = minimal
            .reverse()
            .determinize_within(minimal.state_count().min(MAX_REVERSED_STATES) + 1);
        match (
            reversed.and_then(|reversed| self.write_nfa(&reversed.reverse())),
            forward,
        ) {
            (Ok(backward), Ok(forward)) if backward.len() < forward.len() => Ok(backward),
            (Ok(backward), Err(_)) => Ok(backward),
            (_, forward) => forward,
        }
    }

    fn write_nfa(&self, nfa: &Nfa) -> Result<String, LimitError> {
        let separator = nfa.alphabet().separator();
        let pattern = match eliminate::expression_of(nfa, separator, self.max_length)? {
            Some(expression) => print::anchored(&expression),
            None => r"^[^\s\S]$".to_owned(),
        };
        eliminate::check_length(pattern.len(), self.max_length).map(|()| pattern)
    }
}
