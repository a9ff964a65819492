//! What can be wrong with the parts of an automaton.

use crate::{LimitError, StateId, Symbol};

/// Why some parts do not make an automaton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AutomatonError {
    /// A state's number is not below the number of states.
    #[error("state {state} is out of range: there are {state_count} states, numbered from 0")]
    StateOutOfRange {
        /// The state.
        state: StateId,
        /// The number of states.
        state_count: usize,
    },
    /// A transition reads a symbol from outside the alphabet.
    #[error("symbol {} is not in the alphabet", .0.number())]
    UnknownSymbol(Symbol),
    /// A state of a DFA has two transitions on one symbol.
    #[error("state {state} has two transitions on {symbol:?}, which a DFA cannot have")]
    Nondeterministic {
        /// The state.
        state: StateId,
        /// The symbol's name.
        symbol: String,
    },
    /// A DFA has no initial state, or several.
    #[error("a DFA has one initial state, not {0}")]
    InitialStates(usize),
    /// States or transitions cannot be numbered in 32 bits.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
}
