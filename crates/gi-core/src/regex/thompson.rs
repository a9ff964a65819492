//! From an expression to an automaton, by Thompson's construction.

use super::tree::{Kind, Regex};
use crate::automaton::EmptyMoveNfa;
use crate::interner::Interner;
use crate::{LimitError, MAX_STATES, Nfa, StateId};

impl Regex {
    /// An automaton for it, in which each character is a symbol. Fails if that would have more than
    /// [`MAX_STATES`] states and transitions.
    pub fn to_nfa(&self) -> Result<Nfa, LimitError> {
        let mut builder = Builder::default();
        let start = builder.start();
        let end = builder.add(self, start)?;
        builder.nfa.accepting.push(end);
        builder.finish()
    }
}

/// An automaton over characters, under construction.
#[derive(Default)]
pub(crate) struct Builder {
    names: Interner,
    pub nfa: EmptyMoveNfa,
}

impl Builder {
    pub fn start(&mut self) -> StateId {
        let start = self.nfa.add_state();
        self.nfa.initial.push(start);
        start
    }

    /// A new state that `from` moves to on each of `characters`.
    pub fn step(&mut self, from: StateId, characters: impl IntoIterator<Item = char>) -> StateId {
        let to = self.nfa.add_state();
        for character in characters {
            let symbol = self.names.intern(character.encode_utf8(&mut [0; 4]));
            self.nfa.add_move(from, Some(symbol), to);
        }
        to
    }

    /// A new state that each of `sources` moves to without reading.
    fn join(&mut self, sources: impl IntoIterator<Item = StateId>) -> StateId {
        let to = self.nfa.add_state();
        for from in sources {
            self.nfa.add_move(from, None, to);
        }
        to
    }

    /// Adds the paths of `regex` from `from`, never back into it, and returns where they end.
    fn add(&mut self, regex: &Regex, from: StateId) -> Result<StateId, LimitError> {
        let size = self.nfa.state_count + self.nfa.transitions.len() + self.nfa.empty_moves.len();
        Regex::check_size(size)?;
        match &regex.0 {
            Kind::Class(ranges) => Ok(self.step(from, ranges.iter().cloned().flatten())),
            Kind::Sequence(parts) => parts.iter().try_fold(from, |at, part| self.add(part, at)),
            Kind::Choice(branches) => {
                let exits = branches.iter().map(|branch| self.add(branch, from));
                let exits = exits.collect::<Result<Vec<_>, _>>()?;
                Ok(self.join(exits))
            }
            Kind::Repeat(body, min, max) => self.repeat(body, *min, *max, from),
        }
    }

    fn repeat(
        &mut self,
        body: &Regex,
        min: usize,
        max: Option<usize>,
        from: StateId,
    ) -> Result<StateId, LimitError> {
        let mut state = from;
        let mut exits = Vec::new();
        // Without a maximum, the last copy loops.
        for copy in 0..max.unwrap_or(1).max(min) {
            if copy >= min {
                exits.push(state);
            }
            let entry = self.join([state]);
            state = self.add(body, entry)?;
            if max.is_none() && copy + 1 >= min {
                self.nfa.add_move(state, None, entry);
            }
        }
        Ok(self.join(exits.into_iter().chain([state])))
    }

    pub fn finish(mut self) -> Result<Nfa, LimitError> {
        let (alphabet, renumbering) = self.names.finish();
        for edge in &mut self.nfa.transitions {
            edge.symbol = renumbering[edge.symbol.index()];
        }
        self.nfa.into_nfa(alphabet)
    }
}

impl Regex {
    /// Fails if an expression's automaton has too many states and transitions.
    pub(crate) fn check_size(size: usize) -> Result<(), LimitError> {
        let unit = "states and transitions";
        LimitError::check("the expression's automaton", size, MAX_STATES, unit)
    }
}
