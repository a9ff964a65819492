//! The paths by which an automaton accepts a word (definitions 1.7 and 1.8).

use std::iter::FusedIterator;

use gi_core::{LimitError, MAX_TRANSITIONS, Nfa, StateId, Symbol};
use hashbrown::HashSet;

/// The acceptances of a word, from [`acceptances`].
#[derive(Clone, Debug)]
pub struct Acceptances<'a> {
    nfa: &'a Nfa,
    word: &'a [Symbol],
    path: Vec<StateId>,
    /// The states still to be tried, each with its position in the path; the last comes first.
    untried: Vec<(usize, StateId)>,
    /// How many states at the start of `path` lie on an acceptance that was found.
    fruitful: usize,
    dead_ends: HashSet<(usize, StateId)>,
}

/// The acceptances of `word`: the sequences of states that read it from an initial state to an
/// accepting one. They come one at a time, in lexicographic order, and no dead end is entered twice.
///
/// ```
/// use gi_lattice::gi_core::{Nfa, Sample};
///
/// let nfa = Nfa::maximal_canonical(&Sample::from_strs(["a", "ab"], [])?);
/// let word = nfa.alphabet().encode(["a", "b"]).unwrap();
/// let path = gi_lattice::acceptances(&nfa, &word).next().unwrap();
/// assert!(path.iter().map(|state| state.number()).eq([0, 2, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn acceptances<'a>(nfa: &'a Nfa, word: &'a [Symbol]) -> Acceptances<'a> {
    let untried = nfa
        .initial_states()
        .iter()
        .rev()
        .map(|&state| (0, state))
        .collect();
    Acceptances {
        nfa,
        word,
        path: Vec::new(),
        untried,
        fruitful: 0,
        dead_ends: HashSet::new(),
    }
}

impl Iterator for Acceptances<'_> {
    type Item = Vec<StateId>;

    fn next(&mut self) -> Option<Vec<StateId>> {
        while let Some((position, state)) = self.untried.pop() {
            let left = self
                .path
                .iter()
                .copied()
                .enumerate()
                .skip(position.max(self.fruitful));
            self.dead_ends.extend(left);
            self.path.truncate(position);
            self.fruitful = self.fruitful.min(position);
            if self.dead_ends.contains(&(position, state)) {
                continue;
            }
            self.path.push(state);
            if let Some(&symbol) = self.word.get(position) {
                let start = self.untried.len();
                self.untried
                    .extend(self.nfa.targets(state, symbol).map(|to| (position + 1, to)));
                self.untried[start..].reverse();
            } else if self.nfa.is_accepting(state) {
                self.fruitful = self.path.len();
                return Some(self.path.clone());
            }
        }
        None
    }
}

impl FusedIterator for Acceptances<'_> {}

/// A shortest word with two acceptances, or `None` if the automaton is unambiguous.
///
/// It follows pairs of paths, and fails past [`MAX_TRANSITIONS`] pairs of transitions, unless the
/// automaton itself has as many.
pub fn ambiguous_word(nfa: &Nfa) -> Result<Option<Vec<Symbol>>, LimitError> {
    let limit = MAX_TRANSITIONS.max(nfa.transition_count() + 1);
    let mut seen = HashSet::new();
    let mut tried = 0;
    // Two states, whether their paths have differed, and the visit and symbol that led to them.
    let mut visits = Vec::new();
    let mut enter = |visits: &mut Vec<_>, p: StateId, q: StateId, parted: bool, arrival| {
        let pair = (p.min(q), p.max(q), parted || p != q);
        if seen.insert(pair) {
            visits.push((pair, arrival));
        }
        tried += 1;
        LimitError::check(
            "the test for ambiguity",
            tried,
            limit,
            "pairs of transitions",
        )
    };
    for &p in nfa.initial_states() {
        nfa.initial_states()
            .iter()
            .try_for_each(|&q| enter(&mut visits, p, q, false, None))?;
    }
    let mut at = 0;
    while let Some(&((p, q, parted), arrival)) = visits.get(at) {
        if parted && nfa.is_accepting(p) && nfa.is_accepting(q) {
            let steps =
                std::iter::successors(arrival, |&(before, _): &(usize, Symbol)| visits[before].1);
            let mut word: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
            word.reverse();
            return Ok(Some(word));
        }
        for &(symbol, to) in nfa.edges(p) {
            for other in nfa.targets(q, symbol) {
                enter(&mut visits, to, other, parted, Some((at, symbol)))?;
            }
        }
        at += 1;
    }
    Ok(None)
}
