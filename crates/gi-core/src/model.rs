//! An automaton of any kind.

use std::borrow::Cow;
use std::fmt;

use crate::{Alphabet, Dfa, LimitError, Nfa, Pfa, Sample};

/// An automaton of any kind, as a file holds it. The [`format`](crate::format) module reads and
/// writes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// A deterministic acceptor.
    Dfa(Dfa),
    /// A nondeterministic acceptor.
    Nfa(Nfa),
    /// A probabilistic automaton. As an acceptor, it takes what is possible without smoothing.
    Pfa(Pfa),
}

impl Model {
    /// The kind's name in a saved file: `dfa`, `nfa` or `pfa`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Dfa(_) => "dfa",
            Self::Nfa(_) => "nfa",
            Self::Pfa(_) => "pfa",
        }
    }

    /// Its states and transitions.
    pub fn as_nfa(&self) -> &Nfa {
        match self {
            Self::Dfa(dfa) => dfa.as_nfa(),
            Self::Nfa(nfa) => nfa,
            Self::Pfa(pfa) => pfa.as_nfa(),
        }
    }

    /// The symbols that it reads.
    pub fn alphabet(&self) -> &Alphabet {
        self.as_nfa().alphabet()
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.as_nfa().state_count()
    }

    /// A DFA for its language. Fails as [`Nfa::determinize`] does.
    pub fn to_dfa(&self) -> Result<Cow<'_, Dfa>, LimitError> {
        match self {
            Self::Dfa(dfa) => Ok(Cow::Borrowed(dfa)),
            _ => self.as_nfa().determinize().map(Cow::Owned),
        }
    }

    /// For each row of `sample`, whether it is accepted. Symbols match by name.
    pub fn classify<L>(&self, sample: &Sample<L>) -> Vec<bool> {
        match self {
            Self::Dfa(dfa) => dfa.classify(sample),
            _ => self.as_nfa().classify(sample),
        }
    }

    /// The model as files hold it: if deterministic, numbered breadth-first.
    pub(crate) fn canonical(&self) -> Cow<'_, Self> {
        match self {
            Self::Dfa(dfa) => Cow::Owned(dfa.renumber().into()),
            Self::Nfa(_) => Cow::Borrowed(self),
            Self::Pfa(pfa) => pfa.renumber().map_or(Cow::Borrowed(self), |pfa| Cow::Owned(pfa.into())),
        }
    }
}

impl From<Dfa> for Model {
    fn from(dfa: Dfa) -> Self {
        Self::Dfa(dfa)
    }
}

impl From<Nfa> for Model {
    fn from(nfa: Nfa) -> Self {
        Self::Nfa(nfa)
    }
}

impl From<Pfa> for Model {
    fn from(pfa: Pfa) -> Self {
        Self::Pfa(pfa)
    }
}

/// One line a state, for a person to read.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pfa(pfa) => pfa.fmt(f),
            _ => self.as_nfa().fmt(f),
        }
    }
}
