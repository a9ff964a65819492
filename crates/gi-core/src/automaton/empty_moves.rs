//! Automata with moves that read nothing, as grammars, expressions and AT&T files describe them.

use super::{Nfa, Transition};
use crate::{Alphabet, LimitError, MAX_TRANSITIONS, StateId, Symbol};

/// An automaton under construction, whose moves may read nothing.
#[derive(Debug, Default)]
pub(crate) struct EmptyMoveNfa {
    pub state_count: usize,
    pub initial: Vec<StateId>,
    pub accepting: Vec<StateId>,
    pub transitions: Vec<Transition>,
    pub empty_moves: Vec<(StateId, StateId)>,
}

impl EmptyMoveNfa {
    pub fn add_state(&mut self) -> StateId {
        self.state_count += 1;
        StateId::from_index(self.state_count - 1)
    }

    pub fn add_move(&mut self, from: StateId, symbol: Option<Symbol>, to: StateId) {
        match symbol {
            Some(symbol) => self.transitions.push(Transition { from, symbol, to }),
            None => self.empty_moves.push((from, to)),
        }
    }

    /// The same language without empty moves. If there were any, useless states are dropped too.
    /// That can square the number of transitions, so it fails past [`MAX_TRANSITIONS`].
    pub fn into_nfa(self, alphabet: Alphabet) -> Result<Nfa, LimitError> {
        let Self {
            state_count,
            initial,
            accepting,
            transitions,
            mut empty_moves,
        } = self;
        let plain = Nfa::assemble(alphabet, state_count, initial, accepting, transitions);
        if empty_moves.is_empty() {
            return Ok(plain);
        }
        empty_moves.sort_unstable();
        let mut is_entered = vec![false; state_count];
        let entered = plain.edges.iter().map(|edge| &edge.1).chain(&plain.initial);
        entered.for_each(|state| is_entered[state.index()] = true);

        let mut accepting = Vec::new();
        let mut transitions = Vec::new();
        let mut work = 0;
        let mut last_seen_from = vec![None; state_count];
        for from in plain.states().filter(|state| is_entered[state.index()]) {
            let mut pending = vec![from];
            while let Some(state) = pending.pop() {
                work += 1;
                if last_seen_from[state.index()].replace(from) == Some(from) {
                    continue;
                }
                if plain.is_accepting(state) {
                    accepting.push(from);
                }
                transitions.extend(plain.edges(state).iter().map(|&(symbol, to)| Transition {
                    from,
                    symbol,
                    to,
                }));
                let onward = &empty_moves[empty_moves.partition_point(|step| step.0 < state)..];
                pending.extend(
                    onward
                        .iter()
                        .take_while(|step| step.0 == state)
                        .map(|step| step.1),
                );
            }
            let size = transitions.len().max(work);
            LimitError::check(
                "the automaton without empty moves",
                size,
                MAX_TRANSITIONS,
                "transitions",
            )?;
        }
        Ok(Nfa::assemble(
            plain.alphabet,
            state_count,
            plain.initial,
            accepting,
            transitions,
        )
        .trim())
    }
}
