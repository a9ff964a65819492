//! Listing a language in standard (shortlex) order.

use std::iter::FusedIterator;

use super::{Dfa, Nfa};
use crate::{StateId, Symbol};

/// The words that a [`Dfa`] accepts, from [`Dfa::words`].
#[derive(Clone, Debug)]
pub struct Words {
    dfa: Dfa,
    reversed: Nfa,
    /// Entry `k` lists, in order, the states that accept some word of exactly `k` symbols. With it
    /// the search never enters a branch without a word.
    finishing: Vec<Vec<StateId>>,
    /// The states along `word`, each with the number of its edges that have been tried.
    path: Vec<(StateId, usize)>,
    word: Vec<Symbol>,
}

impl Dfa {
    /// The words that it accepts, shortest first, and in alphabet order within a length. They are
    /// found one at a time, and the iterator ends if the language is finite.
    ///
    /// ```
    /// use gi_core::{Alphabet, Dfa};
    ///
    /// let all = Dfa::universal(Alphabet::new(["a", "b"]));
    /// let first: Vec<String> = all.words().take(5).map(|word| all.alphabet().spell(&word)).collect();
    /// assert_eq!(first, ["", "a", "b", "aa", "ab"]);
    /// ```
    #[doc(alias = "shortlex")]
    pub fn words(&self) -> Words {
        let dfa = self.trim();
        Words {
            reversed: dfa.reverse(),
            dfa,
            finishing: Vec::new(),
            path: Vec::new(),
            word: Vec::new(),
        }
    }
}

impl Words {
    /// Moves on to the next length, unless no longer word is accepted.
    fn lengthen(&mut self) -> Option<()> {
        let mut states: Vec<StateId> = match self.finishing.last() {
            None => self.dfa.accepting_states().collect(),
            Some(last) => last
                .iter()
                .flat_map(|&state| self.reversed.edges(state))
                .map(|edge| edge.1)
                .collect(),
        };
        states.sort_unstable();
        states.dedup();
        // Trimming made the initial state the least.
        if *states.first()? == self.dfa.initial_state() {
            self.path.push((self.dfa.initial_state(), 0));
        }
        self.finishing.push(states);
        Some(())
    }
}

impl Iterator for Words {
    type Item = Vec<Symbol>;

    fn next(&mut self) -> Option<Vec<Symbol>> {
        loop {
            let Some((state, tried)) = self.path.pop() else {
                self.lengthen()?;
                continue;
            };
            self.word.truncate(self.path.len());
            let Some(after_next) = (self.finishing.len() - 1 - self.word.len()).checked_sub(1)
            else {
                return Some(self.word.clone());
            };
            let mut untried = self.dfa.edges(state).iter().enumerate().skip(tried);
            if let Some((at, &(symbol, to))) =
                untried.find(|(_, edge)| self.finishing[after_next].binary_search(&edge.1).is_ok())
            {
                self.path.extend([(state, at + 1), (to, 0)]);
                self.word.push(symbol);
            }
        }
    }
}

impl FusedIterator for Words {}
