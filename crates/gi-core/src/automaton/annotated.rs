//! What machines that keep data beside an automaton's states and transitions need of its storage.

use std::ops::Range;

use super::{Dfa, Nfa};
use crate::StateId;

/// The old position of each state and of each transition, after renumbering.
pub(crate) struct Reordering {
    pub states: Vec<usize>,
    pub transitions: Vec<usize>,
}

impl Nfa {
    /// The target of the transition at this position in [`transitions`](Self::transitions).
    #[inline]
    pub(crate) fn target_at(&self, index: usize) -> StateId {
        self.edges[index].1
    }

    /// The positions in [`transitions`](Self::transitions) of those that leave `state`.
    #[inline]
    pub(crate) fn transition_range(&self, state: StateId) -> Range<usize> {
        self.offsets[state.index()] as usize..self.offsets[state.index() + 1] as usize
    }
}

impl Dfa {
    /// [`renumber`](Self::renumber), with where everything came from.
    pub(crate) fn renumber_tracked(&self) -> (Self, Reordering) {
        let mut order = self.0.reachable_states();
        let mut reached = vec![false; self.state_count()];
        order.iter().for_each(|state| reached[state.index()] = true);
        order.extend(self.states().filter(|state| !reached[state.index()]));
        let transitions = order
            .iter()
            .flat_map(|&state| self.0.transition_range(state))
            .collect();
        (
            self.renumber(),
            Reordering {
                states: order.into_iter().map(StateId::index).collect(),
                transitions,
            },
        )
    }
}
