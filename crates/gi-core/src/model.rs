//! An automaton of any kind.

use std::borrow::Cow;
use std::fmt;

use crate::{
    Alphabet, Dfa, LimitError, MealyMachine, MooreMachine, Nfa, Pfa, RegexAcceptor, Sample,
};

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
    /// A machine with outputs on its transitions. As an acceptor, it takes the inputs that it can read.
    Mealy(MealyMachine),
    /// A machine with outputs in its states. As an acceptor, it takes the inputs that it can read.
    Moore(MooreMachine),
    /// An acceptor with its regular expression. It is saved as a DFA or an NFA with one more field.
    Regex(RegexAcceptor),
}

impl Model {
    /// The kind's name in a saved file: `dfa`, `nfa`, `pfa`, `mealy` or `moore`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Dfa(_) => "dfa",
            Self::Nfa(_) => "nfa",
            Self::Pfa(_) => "pfa",
            Self::Mealy(_) => "mealy",
            Self::Moore(_) => "moore",
            Self::Regex(acceptor) if acceptor.as_dfa().is_some() => "dfa",
            Self::Regex(_) => "nfa",
        }
    }

    /// Whether it is a Mealy or a Moore machine, whose meaning is not a language.
    pub fn has_outputs(&self) -> bool {
        matches!(self, Self::Mealy(_) | Self::Moore(_))
    }

    /// Its states and transitions.
    pub fn as_nfa(&self) -> &Nfa {
        match self {
            Self::Dfa(dfa) => dfa.as_nfa(),
            Self::Nfa(nfa) => nfa,
            Self::Pfa(pfa) => pfa.as_nfa(),
            Self::Mealy(machine) => machine.as_dfa().as_nfa(),
            Self::Moore(machine) => machine.as_dfa().as_nfa(),
            Self::Regex(acceptor) => acceptor.as_nfa(),
        }
    }

    fn as_dfa(&self) -> Option<&Dfa> {
        match self {
            Self::Dfa(dfa) => Some(dfa),
            Self::Nfa(_) => None,
            Self::Pfa(pfa) => pfa.as_dfa(),
            Self::Mealy(machine) => Some(machine.as_dfa()),
            Self::Moore(machine) => Some(machine.as_dfa()),
            Self::Regex(acceptor) => acceptor.as_dfa(),
        }
    }

    /// An acceptor: a DFA if `nfa` is deterministic as it stands.
    pub fn acceptor(nfa: Nfa) -> Self {
        Dfa::try_from(nfa.clone()).map_or(Self::Nfa(nfa), Self::Dfa)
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
        self.as_dfa().map_or_else(
            || self.as_nfa().determinize().map(Cow::Owned),
            |dfa| Ok(Cow::Borrowed(dfa)),
        )
    }

    /// For each row of `sample`, whether it is accepted. Symbols match by name.
    pub fn classify<L>(&self, sample: &Sample<L>) -> Vec<bool> {
        self.as_dfa().map_or_else(
            || self.as_nfa().classify(sample),
            |dfa| dfa.classify(sample),
        )
    }

    /// The model as files hold it: if deterministic, numbered breadth-first.
    pub(crate) fn canonical(&self) -> Cow<'_, Self> {
        let is_breadth_first =
            |dfa: &Dfa| dfa.as_nfa().reachable_states().into_iter().eq(dfa.states());
        let renumbered = match self {
            _ if self.as_dfa().is_some_and(is_breadth_first) => None,
            Self::Dfa(dfa) => Some(dfa.renumber().into()),
            Self::Nfa(_) | Self::Regex(_) => None,
            Self::Pfa(pfa) => pfa.renumber().map(Self::Pfa),
            Self::Mealy(machine) => Some(machine.renumber().into()),
            Self::Moore(machine) => Some(machine.renumber().into()),
        };
        renumbered.map_or(Cow::Borrowed(self), Cow::Owned)
    }
}

macro_rules! kinds {
    ($($variant:ident($kind:ty)),*) => {
        $(impl From<$kind> for Model {
            fn from(model: $kind) -> Self {
                Self::$variant(model)
            }
        })*

        /// One line a state, for a person to read.
        impl fmt::Display for Model {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant(model) => fmt::Display::fmt(model, f),)*
                }
            }
        }
    };
}

kinds!(
    Dfa(Dfa),
    Nfa(Nfa),
    Pfa(Pfa),
    Mealy(MealyMachine),
    Moore(MooreMachine),
    Regex(RegexAcceptor)
);
