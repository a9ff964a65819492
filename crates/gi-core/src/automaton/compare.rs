//! Inclusion and equivalence of languages, with counter-examples.

use std::convert::Infallible;

use hashbrown::HashSet;

use super::Dfa;
use super::product::{Pair, SideBySide};
use crate::{LimitError, StateId, UnionFind};

/// Searches breadth-first, through the pairs that `enter` lets in, for one that is `wanted`.
/// Returns the names of the symbols that lead to it.
fn search<E>(
    both: SideBySide<'_>,
    mut wanted: impl FnMut(Pair) -> bool,
    mut enter: impl FnMut(Pair) -> Result<bool, E>,
) -> Result<Option<Vec<String>>, E> {
    enter(both.initial())?;
    let mut visits = vec![(both.initial(), None)];
    let mut at = 0;
    while let Some(&(pair, arrival)) = visits.get(at) {
        if wanted(pair) {
            let steps =
                std::iter::successors(arrival, |&(before, _): &(usize, _)| visits[before].1);
            let mut word: Vec<_> = steps.map(|(_, symbol)| symbol).collect();
            word.reverse();
            return Ok(Some(both.0[0].alphabet().decode(&word)));
        }
        for (symbol, next) in both.moves(pair) {
            if enter(next)? {
                visits.push((next, Some((at, symbol))));
            }
        }
        at += 1;
    }
    Ok(None)
}

/// Symbols match by name, and counter-examples are lists of names, since they may come from either
/// alphabet. A counter-example is a shortest one, and the first of those in alphabet order.
impl Dfa {
    /// Whether both accept the same words.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.distinguishing_word(other).is_none()
    }

    /// A word that exactly one of them accepts. By Hopcroft and Karp's method, it visits at most
    /// n + m pairs of states.
    pub fn distinguishing_word(&self, other: &Self) -> Option<Vec<String>> {
        self.shortest_word_to(other, |pair| {
            let [a, b] = SideBySide([self, other]).verdicts(pair);
            a != b
        })
    }

    /// A word that leads to a pair of states that `differ`, in whatever they show.
    pub(crate) fn shortest_word_to(
        &self,
        other: &Self,
        differ: impl FnMut(Pair) -> bool,
    ) -> Option<Vec<String>> {
        let [left, right] = self.aligned(other);
        let dead = left.state_count() + right.state_count();
        let mut alike = UnionFind::new(dead + 1);
        let number = |state: Option<StateId>, base| {
            StateId::from_index(state.map_or(dead, |state| base + state.index()))
        };
        let enter = |[a, b]: Pair| {
            Ok::<_, Infallible>(
                alike
                    .union(number(a, 0), number(b, left.state_count()))
                    .is_some(),
            )
        };
        let Ok(word) = search(SideBySide([&left, &right]), differ, enter);
        word
    }

    /// Whether `other` accepts every word that this does. Fails as
    /// [`word_outside`](Self::word_outside) does.
    pub fn is_subset(&self, other: &Self) -> Result<bool, LimitError> {
        Ok(self.word_outside(other)?.is_none())
    }

    /// A word that this accepts and `other` rejects. It may visit n × m pairs of states, and fails
    /// past [`MAX_STATES`](crate::MAX_STATES).
    pub fn word_outside(&self, other: &Self) -> Result<Option<Vec<String>>, LimitError> {
        let [left, right] = self.aligned(other);
        let both = SideBySide([&left, &right]);
        let mut seen = HashSet::new();
        search(
            both,
            |pair| both.verdicts(pair) == [true, false],
            |pair| {
                let is_new = pair[0].is_some() && seen.insert(pair);
                both.check_states(seen.len()).map(|()| is_new)
            },
        )
    }
}
