//! The likeliest next event, without a look at every symbol.

use hashbrown::HashMap;

use super::Pfa;
use super::forward::Forward;
use super::smoothing::Smoother;
use crate::{Sample, StateId, Symbol};

/// An event, where `None` is the end, and its probability.
type Guess = (Option<Symbol>, f64);

impl Pfa {
    /// For each row of `sample`, the likeliest event after it and its probability, as
    /// [`next_symbol`](Self::next_symbol) gives them. The event `None` is the end, and an impossible
    /// row has no answer. In a deterministic automaton, a row's cost does not grow with the alphabet.
    pub fn likeliest_next<L>(&self, sample: &Sample<L>) -> Vec<Option<(Option<Symbol>, f64)>> {
        let backoff = match &self.smoother {
            Smoother::Backoff(backoff) => Some(backoff.of(&self.weighted)),
            _ => None,
        };
        let favourites = backoff.map(|backoff| (backoff, backoff.favourites()));
        let mut by_state: HashMap<StateId, Guess> = HashMap::new();
        let translation = sample.alphabet().translation_to(self.alphabet());
        let words = sample.rows().map(|row| row.word);
        self.map_words(words, &translation, |position, word| {
            word.iter().for_each(|&symbol| _ = position.read(symbol));
            let state = position.state()?;
            if !position.has_one_path() {
                return Some(best(position, self.alphabet().symbols()));
            }
            // Symbols without a transition rank as in the state's pool, so only its favourite can win.
            let favourite = favourites
                .as_ref()
                .and_then(|(backoff, favourites)| favourites[backoff.pool(state)]);
            let own = self.as_nfa().edges(state).iter().map(|edge| edge.0);
            let guess = by_state.entry(state);
            Some(*guess.or_insert_with(|| best(position, own.chain(favourite))))
        })
    }
}

/// The likeliest of the end and the `candidates`. Ties go to the end, and then to the first symbol.
fn best(position: &Forward<'_>, candidates: impl Iterator<Item = Symbol>) -> Guess {
    let guesses = candidates.map(|symbol| (Some(symbol), position.peek(Some(symbol))));
    guesses.fold((None, position.end()), likelier)
}

/// Of two guesses that tie, the lesser event.
fn likelier(first: Guess, second: Guess) -> Guess {
    if second.1 > first.1 || (second.1 == first.1 && second.0 < first.0) {
        second
    } else {
        first
    }
}
