//! From a DFA to a regular expression.

use super::dialect::RegexDialect;
use super::eliminate;
use crate::{Dfa, LimitError, Nfa, Regex};

/// The default limit on the length of an expression, in bytes.
const MAX_LENGTH: usize = 1 << 16;
/// The reversed language is tried only if its DFA has about this many states at most.
const MAX_REVERSED_STATES: usize = 1 << 10;

/// Writes the language of an automaton as a regular expression.
///
/// The expression is anchored at both ends, and every symbol in it is escaped. It matches a word's
/// symbols as [`Alphabet::spell`](crate::Alphabet::spell) joins them: run together if all are single characters, and
/// separated by blanks otherwise. It means the same in the `regex` crate, PCRE, Python, JavaScript
/// and `grep -E`, within the bounds that [`RegexDialect::Portable`] and [`Regex::is_portable`] state.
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
/// assert_eq!(pattern, r"^go(\.|to)?$");
/// assert!(RegexReader::new().read(&pattern)?.is_equivalent(&dfa));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RegexWriter {
    max_length: usize,
    dialect: RegexDialect,
}

impl Default for RegexWriter {
    fn default() -> Self {
        Self {
            max_length: MAX_LENGTH,
            dialect: RegexDialect::default(),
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

    /// Sets the engine to write for. By default the text is [portable](RegexDialect::Portable).
    #[must_use]
    pub fn dialect(mut self, dialect: RegexDialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// The expression. It can be exponentially longer than `dfa`, so this fails as soon as it passes
    /// the limit, or nests deeper than the `regex` crate accepts.
    pub fn write(&self, dfa: &Dfa) -> Result<String, LimitError> {
        self.write_regex(&self.regex_of(dfa)?)
    }

    /// The text of `regex`, unless it passes the limit.
    pub fn write_regex(&self, regex: &Regex) -> Result<String, LimitError> {
        let text = regex.to_text(self.dialect);
        eliminate::check_length(text.len(), self.max_length).map(|()| text)
    }

    /// The expression as a tree. Fails as [`write`](Self::write) does, though only well past the limit.
    pub fn regex_of(&self, dfa: &Dfa) -> Result<Regex, LimitError> {
        let minimal = dfa.minimize();
        let forward = self.eliminate(minimal.as_nfa());
        let reversed = minimal
            .reverse()
            .determinize_within(minimal.state_count().min(MAX_REVERSED_STATES) + 1);
        let backward = reversed.and_then(|reversed| self.eliminate(&reversed.reverse()));
        let length = |regex: &Regex| regex.to_text(self.dialect).len();
        match (backward, forward) {
            (Ok(backward), Ok(forward)) if length(&backward) < length(&forward) => Ok(backward),
            (Ok(backward), Err(_)) => Ok(backward),
            (_, forward) => forward,
        }
    }

    fn eliminate(&self, nfa: &Nfa) -> Result<Regex, LimitError> {
        let separator = nfa.alphabet().separator();
        let expression = eliminate::expression_of(nfa, separator, self.max_length)?;
        Ok(expression.map_or_else(|| Regex::class([]), |expression| expression.to_regex()))
    }
}
