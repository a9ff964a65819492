//! The states and transitions of ECGI's automaton, which has no cycle.

use gi_core::{StateId, Symbol};

pub const ROOT: StateId = StateId::new(0);

#[derive(Clone, Debug, Default)]
pub struct State {
    /// What every transition into it reads.
    pub symbol: Symbol,
    /// Where it leads, oldest first, and how many strings went there.
    pub targets: Vec<(StateId, u64)>,
    /// How many strings ended in it.
    pub stops: u64,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub states: Vec<State>,
    pub transition_count: usize,
    /// The state after each, in an order in which every transition goes forward.
    later: Vec<Option<StateId>>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            states: vec![State::default()],
            transition_count: 0,
            later: vec![None],
        }
    }
}

impl Graph {
    /// A new state that comes before every state that `state` comes before.
    pub fn add_state_after(&mut self, state: StateId, symbol: Symbol) -> StateId {
        let new = StateId::from_index(self.states.len());
        self.states.push(State {
            symbol,
            ..State::default()
        });
        let later = self.later[state.index()].replace(new);
        self.later.push(later);
        new
    }

    /// Counts uses of a transition, which is made if it is new.
    pub fn count_transition(&mut self, from: StateId, to: StateId, count: u64) {
        let targets = &mut self.states[from.index()].targets;
        match targets.binary_search_by_key(&to, |target| target.0) {
            Ok(at) => targets[at].1 += count,
            Err(at) => {
                targets.insert(at, (to, count));
                self.transition_count += 1;
            }
        }
    }

    /// The states, in an order in which every transition goes forward.
    pub fn topological_order(&self) -> Vec<StateId> {
        std::iter::successors(Some(ROOT), |state| self.later[state.index()]).collect()
    }

    #[inline]
    pub fn targets(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> {
        self.states[state.index()]
            .targets
            .iter()
            .map(|target| target.0)
    }

    #[inline]
    pub fn symbol(&self, state: StateId) -> Symbol {
        self.states[state.index()].symbol
    }
}
