//! The moves of a nondeterministic automaton, worked out once with their smoothing.

use std::sync::OnceLock;

use super::Pfa;
use crate::{StateId, Symbol};

/// The most states in a table. Reading a symbol looks at each.
const MAX_STATES: usize = 1 << 10;
/// The most pairs of a state and a symbol.
const MAX_CELLS: usize = 1 << 20;

/// It is built at its first use, and follows from the rest of the automaton.
#[derive(Clone, Debug, Default)]
pub(super) struct LazyMoves(OnceLock<Option<Box<MoveTable>>>);

impl LazyMoves {
    pub fn of(&self, pfa: &Pfa) -> Option<&MoveTable> {
        let build = || MoveTable::new(pfa).map(Box::new);
        self.0.get_or_init(build).as_deref()
    }
}

impl PartialEq for LazyMoves {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug)]
pub(super) struct MoveTable {
    states: usize,
    /// Where the moves start, by symbol and then by state. The unknown symbol is first.
    starts: Vec<usize>,
    moves: Vec<(StateId, f64)>,
}

impl MoveTable {
    fn new(pfa: &Pfa) -> Option<Self> {
        let states = pfa.state_count();
        if states > MAX_STATES || pfa.alphabet().len() >= MAX_CELLS / states {
            return None;
        }
        let mut starts = vec![0];
        let mut moves = Vec::new();
        for symbol in [None].into_iter().chain(pfa.alphabet().symbols().map(Some)) {
            for state in StateId::range(states) {
                pfa.moves(state, symbol, |to, chance| moves.push((to, chance)));
                starts.push(moves.len());
            }
        }
        Some(Self {
            states,
            starts,
            moves,
        })
    }

    /// Each way to write `symbol` from `state`: its target and its probability.
    #[inline]
    pub fn moves(&self, state: StateId, symbol: Option<Symbol>) -> &[(StateId, f64)] {
        let cell = symbol.map_or(0, |symbol| symbol.index() + 1) * self.states + state.index();
        &self.moves[self.starts[cell]..self.starts[cell + 1]]
    }
}
