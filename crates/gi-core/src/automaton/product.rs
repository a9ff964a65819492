//! Boolean operations, by running two automata side by side.

use hashbrown::HashMap;

use super::{Dfa, Nfa, Transition};
use crate::{LimitError, MAX_STATES, MAX_TRANSITIONS, StateId, Symbol};

/// A state of each automaton; `None` once it has met a missing transition.
pub(super) type Pair = [Option<StateId>; 2];

/// Two automata over one alphabet.
#[derive(Clone, Copy)]
pub(super) struct SideBySide<'a>(pub [&'a Dfa; 2]);

impl<'a> SideBySide<'a> {
    pub fn initial(self) -> Pair {
        self.0.map(|dfa| Some(dfa.initial_state()))
    }

    pub fn verdicts(self, pair: Pair) -> [bool; 2] {
        [0, 1].map(|side| pair[side].is_some_and(|state| self.0[side].is_accepting(state)))
    }

    /// The moves on each symbol that either side can read, in alphabet order.
    pub fn moves(self, pair: Pair) -> impl Iterator<Item = (Symbol, Pair)> + use<'a> {
        let mut rows =
            [0, 1].map(|side| pair[side].map_or(&[][..], |state| self.0[side].edges(state)));
        std::iter::from_fn(move || {
            let symbol = rows.iter().filter_map(|row| Some(row.first()?.0)).min()?;
            let take = |row: &mut &[(Symbol, StateId)]| {
                let (&(_, to), rest) = row.split_first().filter(|(edge, _)| edge.0 == symbol)?;
                *row = rest;
                Some(to)
            };
            Some((symbol, rows.each_mut().map(take)))
        })
    }

    /// Fails if a product has outgrown both the limit and its inputs.
    pub fn check_states(self, state_count: usize) -> Result<(), LimitError> {
        let inputs = self.0[0].state_count() + self.0[1].state_count();
        LimitError::check(
            "the product automaton",
            state_count,
            MAX_STATES.max(inputs),
            "states",
        )
    }
}

/// Each operation works over the union of the two alphabets, and gives a trimmed automaton of at
/// most n × m states. It fails past [`MAX_STATES`] or [`MAX_TRANSITIONS`].
impl Dfa {
    /// The words that either accepts.
    pub fn union(&self, other: &Self) -> Result<Self, LimitError> {
        self.product(other, |[a, b]| a || b)
    }

    /// The words that both accept.
    pub fn intersection(&self, other: &Self) -> Result<Self, LimitError> {
        self.product(other, |[a, b]| a && b)
    }

    /// The words that this accepts and `other` rejects.
    pub fn difference(&self, other: &Self) -> Result<Self, LimitError> {
        self.product(other, |[a, b]| a && !b)
    }

    /// The words that exactly one accepts.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self, LimitError> {
        self.product(other, |[a, b]| a != b)
    }

    fn product(&self, other: &Self, accepts: fn([bool; 2]) -> bool) -> Result<Self, LimitError> {
        let [left, right] = self.aligned(other);
        let both = SideBySide([&left, &right]);
        let max_transitions =
            MAX_TRANSITIONS.max(left.transition_count() + right.transition_count());
        let can_accept = |pair: Pair| {
            let [a, b] = pair.map(|state| state.is_some());
            accepts([a, b]) || accepts([a, false]) || accepts([false, b])
        };
        let initial = StateId::new(0);
        let mut pairs = vec![both.initial()];
        let mut numbers: HashMap<Pair, StateId> = HashMap::from([(both.initial(), initial)]);
        let mut transitions = Vec::new();
        let mut from = initial;
        while let Some(&pair) = pairs.get(from.index()) {
            for (symbol, next) in both.moves(pair).filter(|&(_, next)| can_accept(next)) {
                let to = *numbers.entry(next).or_insert_with(|| {
                    pairs.push(next);
                    StateId::from_index(pairs.len() - 1)
                });
                transitions.push(Transition { from, symbol, to });
            }
            both.check_states(pairs.len())?;
            LimitError::check(
                "the product automaton",
                transitions.len(),
                max_transitions,
                "transitions",
            )?;
            from = StateId::from_index(from.index() + 1);
        }
        let accepting = StateId::range(pairs.len())
            .filter(|state| accepts(both.verdicts(pairs[state.index()])));
        Ok(Self(Nfa::assemble(
            left.alphabet().clone(),
            pairs.len(),
            [initial],
            accepting,
            transitions,
        ))
        .trim())
    }
}
