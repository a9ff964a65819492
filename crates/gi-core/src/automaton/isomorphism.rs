//! Equality up to the numbering of states.

use std::convert::Infallible;

use super::{Dfa, Nfa, Transition};
use crate::{Budget, Partition, StateId, Stop};

/// Colours only prune the search, so a long chain need not be refined to its end.
const MAX_REFINEMENT_ROUNDS: usize = 32;

/// An automaton with its edges in both directions.
type Sides = [Nfa; 2];

impl Dfa {
    /// Whether the two differ only in how their states are numbered, and in symbols that no
    /// transition uses. Takes linear time if every state can be reached.
    pub fn is_isomorphic(&self, other: &Self) -> bool {
        let [left, right] = self.aligned(other);
        if left.0.reachable_states().len() == left.state_count() {
            left.renumber() == right.renumber()
        } else {
            left.0.is_isomorphic(&right.0)
        }
    }
}

impl Nfa {
    /// Whether the two differ only in how their states are numbered, and in symbols that no
    /// transition uses. This is graph isomorphism: colour refinement makes it quick in practice,
    /// but highly symmetric automata can take exponential time, which
    /// [`is_isomorphic_within`](Self::is_isomorphic_within) bounds.
    pub fn is_isomorphic(&self, other: &Self) -> bool {
        let Ok(verdict) = self.search_isomorphism(other, || Ok::<_, Infallible>(()));
        verdict
    }

    /// [`is_isomorphic`](Self::is_isomorphic) within a budget, of which a step is one try to match a state.
    pub fn is_isomorphic_within(&self, other: &Self, budget: &Budget) -> Result<bool, Stop> {
        let meter = budget.start();
        self.search_isomorphism(other, || meter.spend(1))
    }

    fn search_isomorphism<E>(
        &self,
        other: &Self,
        step: impl Fn() -> Result<(), E>,
    ) -> Result<bool, E> {
        if self.state_count() != other.state_count()
            || self.transition_count() != other.transition_count()
        {
            return Ok(false);
        }
        let alphabet = self.alphabet.union(&other.alphabet);
        let both = [self, other]
            .map(|nfa| nfa.with_alphabet(&alphabet))
            .map(|nfa| [nfa.reverse(), nfa]);
        let colours = colour(&both);
        let (left, right) = colours.as_slice().split_at(self.state_count());
        let mut balance = vec![0i64; colours.block_count()];
        for (a, b) in left.iter().zip(right) {
            balance[a.index()] += 1;
            balance[b.index()] -= 1;
        }
        Ok(balance.iter().all(|&excess| excess == 0) && has_bijection(&both, [left, right], step)?)
    }
}

/// Colours the states of both automata, the first's first, so that an isomorphism keeps colours.
fn colour(both: &[Sides; 2]) -> Partition {
    let count = both[0][0].state_count();
    let states = || {
        [0, 1]
            .into_iter()
            .flat_map(|which| StateId::range(count).map(move |state| (which, state)))
    };
    // The reversed automaton's accepting states are the initial ones.
    let mut colours = Partition::from_keys(
        states().map(|(which, state)| both[which].each_ref().map(|nfa| nfa.is_accepting(state))),
    );
    for _ in 0..MAX_REFINEMENT_ROUNDS {
        let of = |which: usize, state: StateId| colours.as_slice()[which * count + state.index()];
        let refined = Partition::from_keys(states().map(|(which, state)| {
            let neighbours = both[which].each_ref().map(|nfa| {
                let mut edges: Vec<_> = nfa
                    .edges(state)
                    .iter()
                    .map(|&(symbol, to)| (symbol, of(which, to)))
                    .collect();
                edges.sort_unstable();
                edges
            });
            (of(which, state), neighbours)
        }));
        if refined == colours {
            break;
        }
        colours = refined;
    }
    colours
}

/// Orders the states so that each, where possible, comes with an edge from an earlier one: the
/// side that the edge is on, and the edge.
fn connected_order(sides: &Sides) -> Vec<(StateId, Option<(usize, Transition)>)> {
    let mut seen = vec![false; sides[1].state_count()];
    let mut order = Vec::new();
    let mut done = 0;
    for root in sides[1].initial.iter().copied().chain(sides[1].states()) {
        if !std::mem::replace(&mut seen[root.index()], true) {
            order.push((root, None));
        }
        while let Some(&(from, _)) = order.get(done) {
            for (side, nfa) in sides.iter().enumerate() {
                for &(symbol, to) in nfa.edges(from) {
                    if !std::mem::replace(&mut seen[to.index()], true) {
                        order.push((to, Some((side, Transition { from, symbol, to }))));
                    }
                }
            }
            done += 1;
        }
    }
    order
}

/// Backtracks over colour-keeping bijections. Edge counts are equal, so one that maps every edge
/// to an edge is an isomorphism.
fn has_bijection<E>(
    [left, right]: &[Sides; 2],
    colours: [&[StateId]; 2],
    step: impl Fn() -> Result<(), E>,
) -> Result<bool, E> {
    let order = connected_order(left);
    let mut image: Vec<Option<StateId>> = vec![None; order.len()];
    let mut taken = vec![false; order.len()];
    let mut depth = 0;
    while let Some(&(state, link)) = order.get(depth) {
        step()?;
        let last_tried = image[state.index()].take();
        if let Some(old) = last_tried {
            taken[old.index()] = false;
        }
        let fits = |&candidate: &StateId| {
            let keeps_edges = |(left, right): (&Nfa, &Nfa)| {
                left.edges(state).iter().all(|&(symbol, to)| {
                    let mapped = if to == state {
                        Some(candidate)
                    } else {
                        image[to.index()]
                    };
                    mapped.is_none_or(|to| {
                        right.edges(candidate).binary_search(&(symbol, to)).is_ok()
                    })
                })
            };
            Some(candidate) > last_tried
                && !taken[candidate.index()]
                && colours[0][state.index()] == colours[1][candidate.index()]
                && left.iter().zip(right).all(keeps_edges)
        };
        let found = match link
            .and_then(|(side, edge)| Some((side, image[edge.from.index()]?, edge.symbol)))
        {
            Some((side, from, symbol)) => right[side].targets(from, symbol).find(fits),
            None => right[1].states().find(fits),
        };
        image[state.index()] = found;
        match found {
            Some(candidate) => {
                taken[candidate.index()] = true;
                depth += 1;
            }
            None if depth == 0 => return Ok(false),
            None => depth -= 1,
        }
    }
    Ok(true)
}
