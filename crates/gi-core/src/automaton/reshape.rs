//! Operations that rename, merge, drop or add states.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;

use super::{Dfa, Nfa, Transition};
use crate::{Alphabet, LimitError, MAX_TRANSITIONS, Partition, PartitionError, StateId};

impl Nfa {
    /// Renames each state, dropping those without a new name.
    pub(super) fn map_states(
        &self,
        state_count: usize,
        rename: impl Fn(StateId) -> Option<StateId>,
    ) -> Self {
        let transitions = self.transitions().filter_map(|old| {
            Some(Transition::new(
                rename(old.from)?,
                old.symbol,
                rename(old.to)?,
            ))
        });
        let initial = self.initial.iter().copied().filter_map(&rename);
        let accepting = self.accepting_states().filter_map(&rename);
        Self::assemble(
            self.alphabet.clone(),
            state_count,
            initial,
            accepting,
            transitions,
        )
    }

    /// Keeps the listed states, numbered as they are listed.
    fn keep_states(&self, states: &[StateId]) -> Self {
        if states.iter().copied().eq(self.states()) {
            return self.clone();
        }
        let mut names = vec![None; self.state_count()];
        for (new, old) in StateId::range(states.len()).zip(states) {
            names[old.index()] = Some(new);
        }
        self.map_states(states.len(), |state| names[state.index()])
    }

    /// The states that can be reached, breadth-first in alphabet order.
    pub fn reachable_states(&self) -> Vec<StateId> {
        let mut seen = FixedBitSet::with_capacity(self.state_count());
        seen.extend(self.initial.iter().map(|state| state.index()));
        let mut order = self.initial.clone();
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            order.extend(
                self.edges(state)
                    .iter()
                    .map(|edge| edge.1)
                    .filter(|to| !seen.put(to.index())),
            );
            done += 1;
        }
        order
    }

    /// The states on some path from an initial state to an accepting one, in the order of
    /// [`reachable_states`](Self::reachable_states). State `i` of [`trim`](Self::trim) is the `i`th.
    pub fn useful_states(&self) -> Vec<StateId> {
        let mut productive = self.accepting.clone();
        // One backward sweep settles a tree, or any automaton whose states all turn out useful.
        for state in self.states().rev() {
            if self
                .edges(state)
                .iter()
                .any(|edge| productive.contains(edge.1.index()))
            {
                productive.insert(state.index());
            }
        }
        if self.transitions().any(|edge| {
            productive.contains(edge.to.index()) && !productive.contains(edge.from.index())
        }) {
            productive.extend(
                self.reverse()
                    .reachable_states()
                    .into_iter()
                    .map(StateId::index),
            );
        }
        let mut useful = self.reachable_states();
        useful.retain(|state| productive.contains(state.index()));
        useful
    }

    /// The same language without useless states, numbered breadth-first. The empty language keeps
    /// one state.
    #[must_use]
    pub fn trim(&self) -> Self {
        let useful = self.useful_states();
        if useful.is_empty() {
            Self::assemble(self.alphabet.clone(), 1, [StateId::new(0)], [], [])
        } else {
            self.keep_states(&useful)
        }
    }

    /// The automaton of the reversed words, on the same states.
    #[must_use]
    pub fn reverse(&self) -> Self {
        let transitions = self
            .transitions()
            .map(|old| Transition::new(old.to, old.symbol, old.from));
        Self::assemble(
            self.alphabet.clone(),
            self.state_count(),
            self.accepting_states(),
            self.initial.clone(),
            transitions,
        )
    }

    /// The quotient A/π, with a state for each block. Its language includes this one's.
    pub fn quotient(&self, partition: &Partition) -> Result<Self, PartitionError> {
        partition.check_size(self.state_count())?;
        Ok(self.map_states(partition.block_count(), |state| partition.block_of(state)))
    }

    /// The same automaton over `alphabet`, less the transitions on symbols that are not in it.
    #[must_use]
    pub fn with_alphabet(&self, alphabet: &Alphabet) -> Self {
        let translation = self.alphabet.translation_to(alphabet);
        let transitions = self.transitions().filter_map(|old| {
            Some(Transition {
                symbol: translation[old.symbol.index()]?,
                ..old
            })
        });
        Self::assemble(
            alphabet.clone(),
            self.state_count(),
            self.initial.clone(),
            self.accepting_states(),
            transitions,
        )
    }
}

impl Dfa {
    /// The same language without useless states, numbered breadth-first. The empty language keeps
    /// one state.
    #[must_use]
    pub fn trim(&self) -> Self {
        Self(self.0.trim())
    }

    /// The words whose every prefix it accepts, trimmed: the largest prefix-closed part of its
    /// language.
    #[must_use]
    pub fn prefix_closed_part(&self) -> Self {
        let keep = |state| self.is_accepting(state).then_some(state);
        Self(self.0.map_states(self.state_count(), keep).trim())
    }

    /// The same automaton numbered breadth-first in alphabet order. States that cannot be reached
    /// come last, in their old order.
    #[must_use]
    pub fn renumber(&self) -> Self {
        let mut order = self.0.reachable_states();
        let reached: FixedBitSet = order.iter().map(|state| state.index()).collect();
        order.extend(
            self.states()
                .filter(|state| !reached.contains(state.index())),
        );
        Self(self.0.keep_states(&order))
    }

    /// The automaton of the reversed words, on the same states.
    pub fn reverse(&self) -> Nfa {
        self.0.reverse()
    }

    /// The quotient A/π, with a state for each block. Its language includes this one's.
    pub fn quotient(&self, partition: &Partition) -> Result<Nfa, PartitionError> {
        self.0.quotient(partition)
    }

    /// The same automaton over `alphabet`, less the transitions on symbols that are not in it.
    #[must_use]
    pub fn with_alphabet(&self, alphabet: &Alphabet) -> Self {
        Self(self.0.with_alphabet(alphabet))
    }

    /// Both automata over the union of their alphabets.
    pub(super) fn aligned<'a>(&'a self, other: &'a Self) -> [Cow<'a, Self>; 2] {
        let alphabet = self.alphabet().union(other.alphabet());
        [self, other].map(|dfa| {
            if *dfa.alphabet() == alphabet {
                Cow::Borrowed(dfa)
            } else {
                Cow::Owned(dfa.with_alphabet(&alphabet))
            }
        })
    }

    /// Whether every state has a transition on every symbol.
    pub fn is_complete(&self) -> bool {
        self.state_count().checked_mul(self.alphabet().len()) == Some(self.transition_count())
    }

    /// The same language with no transition missing: those that were go to a new, last state.
    ///
    /// Fails if that takes more than [`MAX_TRANSITIONS`] transitions.
    pub fn complete(&self) -> Result<Self, LimitError> {
        if self.is_complete() {
            return Ok(self.clone());
        }
        let sink = StateId::from_index(self.state_count());
        let state_count = self.state_count() + 1;
        let size = state_count.saturating_mul(self.alphabet().len());
        LimitError::check(
            "the complete automaton",
            size,
            MAX_TRANSITIONS,
            "transitions",
        )?;
        let transitions = StateId::range(state_count).flat_map(|from| {
            let fill = move |symbol| {
                Transition::new(from, symbol, self.target(from, symbol).unwrap_or(sink))
            };
            self.alphabet().symbols().map(fill)
        });
        let alphabet = self.alphabet().clone();
        let initial = [self.initial_state()];
        Ok(Self(Nfa::assemble(
            alphabet,
            state_count,
            initial,
            self.accepting_states(),
            transitions,
        )))
    }

    /// The words over its alphabet that it rejects. Fails as [`complete`](Self::complete) does.
    pub fn complement(&self) -> Result<Self, LimitError> {
        let mut complement = self.complete()?;
        complement.0.accepting.toggle_range(..);
        Ok(complement)
    }
}
