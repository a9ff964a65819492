//! An acceptor that remembers the expression that it was made from.

use std::fmt;

use super::Regex;
use crate::{Dfa, LimitError, Nfa};

/// An automaton stays nondeterministic if its DFA would have this many more states.
const MAX_EXTRA_STATES: usize = 5000;

/// A regular expression, with an automaton for its language in which each character is a symbol.
///
/// The automaton knows every character of the expression's classes, so the two agree on all strings.
///
/// ```
/// use gi_core::{Regex, RegexAcceptor};
///
/// let year = RegexAcceptor::new(Regex::class('0'..='9').repeat(4, Some(4)))?;
/// assert!(year.accepts_str("1984") && !year.accepts_str("84"));
/// assert_eq!(year.as_nfa().state_count(), 5);
/// # Ok::<(), gi_core::LimitError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegexAcceptor {
    regex: Regex,
    automaton: Automaton,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Automaton {
    Dfa(Dfa),
    Nfa(Nfa),
}

impl RegexAcceptor {
    /// `regex` with its smallest DFA, or with an NFA if that would be much larger. Fails as
    /// [`Regex::to_nfa`] does.
    pub fn new(regex: Regex) -> Result<Self, LimitError> {
        let nfa = regex.to_nfa()?;
        let automaton = match nfa.determinize_within(nfa.state_count() + MAX_EXTRA_STATES) {
            Ok(dfa) => Automaton::Dfa(dfa.minimize()),
            Err(_) => Automaton::Nfa(nfa),
        };
        Ok(Self { regex, automaton })
    }

    /// `dfa` must have the language of `regex`, and be numbered breadth-first.
    #[cfg(feature = "regex")]
    pub(crate) fn with_dfa(regex: Regex, dfa: Dfa) -> Self {
        let automaton = Automaton::Dfa(dfa);
        Self { regex, automaton }
    }

    /// `regex` with `automaton`, if that is the one that [`new`](Self::new) or a reader gives for it.
    #[cfg(all(feature = "json", feature = "regex"))]
    pub(crate) fn for_automaton(regex: Regex, automaton: &Nfa) -> Option<Self> {
        let own = regex.to_nfa().ok()?;
        let Ok(dfa) = Dfa::try_from(automaton.clone()) else {
            let is_same = own == *automaton;
            let automaton = Automaton::Nfa(own);
            return is_same.then_some(Self { regex, automaton });
        };
        let is_same = own.determinize().ok()?.is_equivalent(&dfa);
        is_same.then(|| Self::with_dfa(regex, dfa.renumber()))
    }

    /// The expression.
    pub fn regex(&self) -> &Regex {
        &self.regex
    }

    /// The automaton.
    pub fn as_nfa(&self) -> &Nfa {
        match &self.automaton {
            Automaton::Dfa(dfa) => dfa.as_nfa(),
            Automaton::Nfa(nfa) => nfa,
        }
    }

    /// The automaton, if it is a DFA.
    pub fn as_dfa(&self) -> Option<&Dfa> {
        match &self.automaton {
            Automaton::Dfa(dfa) => Some(dfa),
            Automaton::Nfa(_) => None,
        }
    }

    /// Whether the expression matches the whole of `text`.
    pub fn accepts_str(&self, text: &str) -> bool {
        self.as_nfa().accepts_str(text)
    }
}

impl From<RegexAcceptor> for Nfa {
    fn from(acceptor: RegexAcceptor) -> Self {
        match acceptor.automaton {
            Automaton::Dfa(dfa) => dfa.into(),
            Automaton::Nfa(nfa) => nfa,
        }
    }
}

/// The automaton, one line a state.
impl fmt::Display for RegexAcceptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.automaton {
            Automaton::Dfa(dfa) => dfa.fmt(f),
            Automaton::Nfa(nfa) => nfa.fmt(f),
        }
    }
}
