//! The subset construction.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Dfa, Nfa, Transition};
use crate::{LimitError, MAX_STATES, MAX_TRANSITIONS, StateId};

const OPERATION: &str = "the deterministic automaton";

/// Sets of states, numbered as they arrive and stored end to end.
#[derive(Default)]
struct Subsets {
    members: Vec<StateId>,
    bounds: Vec<(usize, usize)>,
    numbers: HashTable<StateId>,
    hasher: DefaultHashBuilder,
}

impl Subsets {
    fn get(&self, subset: StateId) -> Option<&[StateId]> {
        self.bounds
            .get(subset.index())
            .map(|&(start, end)| &self.members[start..end])
    }

    fn number(&mut self, sorted: impl Iterator<Item = StateId>) -> StateId {
        let Self {
            members,
            bounds,
            numbers,
            hasher,
        } = self;
        let start = members.len();
        let fresh = StateId::from_index(bounds.len());
        members.extend(sorted);
        bounds.push((start, members.len()));
        let of = |subset: &StateId| &members[bounds[subset.index()].0..bounds[subset.index()].1];
        let hash = |subset: &StateId| hasher.hash_one(of(subset));
        let number = *numbers
            .entry(hash(&fresh), |old| of(old) == of(&fresh), hash)
            .or_insert(fresh)
            .get();
        if number != fresh {
            members.truncate(start);
            bounds.pop();
        }
        number
    }
}

impl Nfa {
    /// A DFA for the same language, numbered breadth-first.
    ///
    /// It can be exponentially larger, so this fails past [`MAX_STATES`] or [`MAX_TRANSITIONS`].
    #[doc(alias = "determinise")]
    pub fn determinize(&self) -> Result<Dfa, LimitError> {
        self.determinize_within(MAX_STATES.max(self.state_count()))
    }

    /// [`determinize`](Self::determinize), with your own limit on states.
    pub fn determinize_within(&self, max_states: usize) -> Result<Dfa, LimitError> {
        let max_size = MAX_TRANSITIONS.max(self.transition_count() + self.state_count());
        let mut subsets = Subsets::default();
        let initial = subsets.number(self.initial.iter().copied());
        let mut accepting = Vec::new();
        let mut transitions = Vec::new();
        let mut edges = Vec::new();
        let mut from = initial;
        while let Some(members) = subsets.get(from) {
            if members.iter().any(|&state| self.is_accepting(state)) {
                accepting.push(from);
            }
            edges.clear();
            members
                .iter()
                .for_each(|&state| edges.extend_from_slice(self.edges(state)));
            edges.sort_unstable();
            edges.dedup();
            for group in edges.chunk_by(|a, b| a.0 == b.0) {
                transitions.push(Transition::new(
                    from,
                    group[0].0,
                    subsets.number(group.iter().map(|edge| edge.1)),
                ));
            }
            LimitError::check(OPERATION, subsets.bounds.len(), max_states, "states")?;
            LimitError::check(OPERATION, transitions.len(), max_size, "transitions")?;
            LimitError::check(
                OPERATION,
                subsets.members.len(),
                max_size,
                "members of state sets",
            )?;
            from = StateId::from_index(from.index() + 1);
        }
        Ok(Dfa(Self::assemble(
            self.alphabet.clone(),
            from.index(),
            [initial],
            accepting,
            transitions,
        )))
    }
}
