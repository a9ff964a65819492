//! An automaton over words, as one over their characters.

use crate::regex::Builder;
use crate::{Dfa, LimitError, StateId};

impl Dfa {
    /// An automaton for its words as [`Alphabet::spell`](crate::Alphabet::spell) writes them, with each character as a
    /// symbol. That is the language of its regular expression. Fails as [`Nfa::determinize`](crate::Nfa::determinize) does.
    pub fn spelled(&self) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        builder.nfa.state_count = self.state_count();
        builder.nfa.accepting.extend(self.accepting_states());
        // Each state has a twin after the separator, and the start is the initial state's.
        let twins: Vec<StateId> = self
            .states()
            .map(|state| text(&mut builder, state, self.alphabet().separator()))
            .collect();
        let start = builder.start();
        builder
            .nfa
            .add_move(start, None, twins[self.initial_state().index()]);
        if self.is_accepting(self.initial_state()) {
            builder.nfa.accepting.push(start);
        }
        for edge in self.transitions() {
            let end = text(
                &mut builder,
                twins[edge.from.index()],
                &self.alphabet()[edge.symbol],
            );
            builder.nfa.add_move(end, None, edge.to);
        }
        builder.finish()?.determinize()
    }
}

/// Adds a path that reads `text` from `from`, and returns its end.
fn text(builder: &mut Builder, from: StateId, text: &str) -> StateId {
    text.chars()
        .fold(from, |state, character| builder.step(state, [character]))
}
