//! The deterministic automaton.

use std::fmt::Display;

use super::{AutomatonError, Nfa, Transition};
use crate::{Alphabet, StateId, Symbol};

/// A deterministic finite automaton. A missing transition rejects.
///
/// Memory is linear in its states and transitions, whatever the alphabet. `==` compares state
/// numbers too; see also [`is_isomorphic`](Self::is_isomorphic) and
/// [`is_equivalent`](Self::is_equivalent).
///
/// ```
/// use gi_core::{Alphabet, Dfa, StateId, Symbol, Transition};
///
/// let even = StateId::new(0);
/// let odd = StateId::new(1);
/// let tick = Symbol::new(0);
/// let transitions = [Transition::new(even, tick, odd), Transition::new(odd, tick, even)];
/// let dfa = Dfa::new(Alphabet::new(["tick"]), 2, even, [even], transitions)?;
/// assert!(dfa.accepts(["tick", "tick"]));
/// assert!(!dfa.accepts(["tick", "tock"]));
/// # Ok::<(), gi_core::AutomatonError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dfa(pub(super) Nfa);

impl Dfa {
    /// The automaton with the states `0..state_count`. Parts may come in any order, and repeat.
    pub fn new(
        alphabet: Alphabet,
        state_count: usize,
        initial: StateId,
        accepting: impl IntoIterator<Item = StateId>,
        transitions: impl IntoIterator<Item = Transition>,
    ) -> Result<Self, AutomatonError> {
        Nfa::new(alphabet, state_count, [initial], accepting, transitions)?.try_into()
    }

    /// The same automaton seen as an NFA, at no cost.
    pub fn as_nfa(&self) -> &Nfa {
        &self.0
    }

    /// The symbols that it knows. A word with any other is rejected.
    pub fn alphabet(&self) -> &Alphabet {
        &self.0.alphabet
    }

    /// The number of states; at least 1.
    pub fn state_count(&self) -> usize {
        self.0.state_count()
    }

    /// The number of transitions.
    pub fn transition_count(&self) -> usize {
        self.0.transition_count()
    }

    /// The states, in order.
    pub fn states(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
        self.0.states()
    }

    /// The initial state.
    #[inline]
    pub fn initial_state(&self) -> StateId {
        self.0.initial[0]
    }

    /// The accepting states, in order.
    pub fn accepting_states(&self) -> impl Iterator<Item = StateId> {
        self.0.accepting_states()
    }

    /// Whether `state` accepts.
    #[inline]
    pub fn is_accepting(&self, state: StateId) -> bool {
        self.0.is_accepting(state)
    }

    /// The transitions, by source, then symbol.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> + Clone {
        self.0.transitions()
    }

    /// The symbol and target of each transition out of `state`, in alphabet order.
    #[inline]
    pub fn edges(&self, state: StateId) -> &[(Symbol, StateId)] {
        self.0.edges(state)
    }

    /// The position in [`transitions`](Self::transitions) of the one from `state` on `symbol`: an
    /// index for data of your own about each transition.
    #[inline]
    pub fn transition_index(&self, state: StateId, symbol: Symbol) -> Option<usize> {
        let edges = self.edges(state);
        let offset = match edges.get(symbol.index()) {
            Some(edge) if edge.0 == symbol => symbol.index(),
            _ => edges.binary_search_by_key(&symbol, |edge| edge.0).ok()?,
        };
        Some(self.0.offsets[state.index()] as usize + offset)
    }

    /// The state that `state` moves to on `symbol`.
    #[inline]
    pub fn target(&self, state: StateId, symbol: Symbol) -> Option<StateId> {
        self.transition_index(state, symbol)
            .map(|index| self.0.edges[index].1)
    }

    /// The state that `word` leads to from `state`, unless a transition is missing.
    pub fn walk(&self, state: StateId, word: &[Symbol]) -> Option<StateId> {
        word.iter()
            .try_fold(state, |state, &symbol| self.target(state, symbol))
    }

    /// Whether it accepts the word whose symbols have these names.
    pub fn accepts(&self, word: impl IntoIterator<Item: Display>) -> bool {
        self.alphabet()
            .encode(word)
            .is_some_and(|word| self.accepts_symbols(&word))
    }

    /// Whether it accepts the word whose symbols are the characters of `text`.
    pub fn accepts_str(&self, text: &str) -> bool {
        let step = |state, character: char| {
            self.target(
                state,
                self.alphabet().symbol(character.encode_utf8(&mut [0; 4]))?,
            )
        };
        text.chars()
            .try_fold(self.initial_state(), step)
            .is_some_and(|state| self.is_accepting(state))
    }

    /// Whether it accepts a word over its own alphabet.
    pub fn accepts_symbols(&self, word: &[Symbol]) -> bool {
        self.walk(self.initial_state(), word)
            .is_some_and(|state| self.is_accepting(state))
    }
}

impl TryFrom<Nfa> for Dfa {
    type Error = AutomatonError;

    /// Succeeds if the automaton is deterministic as it stands; see also [`Nfa::determinize`].
    fn try_from(nfa: Nfa) -> Result<Self, AutomatonError> {
        match (nfa.initial.len(), nfa.first_choice()) {
            (1, None) => Ok(Self(nfa)),
            (1, Some((state, symbol))) => Err(AutomatonError::Nondeterministic {
                state,
                symbol: nfa.alphabet[symbol].to_owned(),
            }),
            (count, _) => Err(AutomatonError::InitialStates(count)),
        }
    }
}

impl From<Dfa> for Nfa {
    fn from(dfa: Dfa) -> Self {
        dfa.0
    }
}
