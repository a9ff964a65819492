//! The tables of [`Smoothing::Backoff`](super::Smoothing::Backoff).

use std::cmp::Reverse;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::weighted::Weighted;
use crate::{StateId, Symbol};

/// How many observations an unknown symbol is worth, where each known outcome starts from one. It
/// makes an event that was never seen stranger than a known event out of its place.
const UNKNOWN_WEIGHT: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Outcome {
    Symbol(Symbol),
    Unknown,
    End,
}

impl From<Option<Symbol>> for Outcome {
    fn from(symbol: Option<Symbol>) -> Self {
        symbol.map_or(Self::Unknown, Self::Symbol)
    }
}

/// Observations of outcomes: how many, and of how many kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    total: f64,
    kinds: usize,
}

/// The tables take longer than learning a large model, and saving it does not need them.
#[derive(Clone, Debug)]
pub(super) struct LazyBackoff {
    strength: f64,
    tables: OnceLock<Box<Backoff>>,
}

impl LazyBackoff {
    pub fn new(strength: f64) -> Self {
        Self {
            strength,
            tables: OnceLock::new(),
        }
    }

    #[inline]
    pub fn of(&self, weighted: &Weighted) -> &Backoff {
        self.tables
            .get_or_init(|| Box::new(Backoff::new(weighted, self.strength)))
    }
}

impl PartialEq for LazyBackoff {
    fn eq(&self, other: &Self) -> bool {
        self.strength == other.strength
    }
}

#[derive(Clone, Debug)]
pub(super) struct Backoff {
    strength: f64,
    /// The pool of each state: the symbol that most often leads to it. The last is the initial state's.
    pools: Vec<u32>,
    pool_tallies: Vec<Tally>,
    pool_weights: HashMap<(u32, Outcome), f64>,
    /// The weight of each symbol in the whole automaton, then that of the end, and their sum.
    overall: Vec<f64>,
    overall_total: f64,
    /// Where each symbol leads from a state that lacks it.
    fallbacks: Vec<Option<StateId>>,
    /// The probability of each transition, if the automaton is deterministic.
    pub by_transition: Vec<f64>,
}

/// What can happen in `state`, with its weight.
fn outcomes(weighted: &Weighted, state: StateId) -> impl Iterator<Item = (Outcome, f64)> {
    let edges = weighted
        .as_nfa()
        .edges(state)
        .iter()
        .zip(weighted.edge_weights(state));
    let end = weighted
        .as_nfa()
        .is_accepting(state)
        .then(|| (Outcome::End, weighted.stop_weight(state)));
    edges
        .map(|(edge, &weight)| (Outcome::Symbol(edge.0), weight))
        .chain(end)
}

/// For each of `0..count`, the value that is paired with it by most weight; ties go to the first.
fn heaviest<V: Copy + Eq + std::hash::Hash>(
    count: usize,
    pairs: impl Iterator<Item = (usize, V, f64)>,
) -> impl Iterator<Item = Option<V>> {
    let mut sums = HashMap::new();
    let mut best = vec![(0.0, None); count];
    for (key, value, weight) in pairs {
        let sum = sums.entry((key as u32, value)).or_insert(0.0);
        *sum += weight;
        if *sum > best[key].0 {
            best[key] = (*sum, Some(value));
        }
    }
    best.into_iter().map(|best| best.1)
}

impl Backoff {
    fn new(weighted: &Weighted, strength: f64) -> Self {
        let nfa = weighted.as_nfa();
        let symbol_count = weighted.as_nfa().alphabet().len();
        // In this order, ties and rounding do not depend on how the states are numbered.
        let states = nfa.reachable_states();
        let edges = || {
            states
                .iter()
                .flat_map(|&state| nfa.edges(state).iter().zip(weighted.edge_weights(state)))
        };
        let entries = heaviest(
            nfa.state_count(),
            edges().map(|(edge, &weight)| (edge.1.index(), edge.0, weight)),
        );
        let mut pools: Vec<u32> = entries
            .map(|symbol| symbol.map_or(symbol_count as u32, Symbol::number))
            .collect();
        pools[weighted.initial_state().index()] = symbol_count as u32;
        let mut backoff = Self {
            strength,
            pools,
            pool_tallies: vec![Tally::default(); symbol_count + 1],
            pool_weights: HashMap::new(),
            overall: vec![1.0; symbol_count + 1],
            overall_total: 0.0,
            fallbacks: heaviest(
                symbol_count,
                edges().map(|(edge, &weight)| (edge.0.index(), edge.1, weight)),
            )
            .collect(),
            by_transition: Vec::new(),
        };
        for &state in &states {
            outcomes(weighted, state)
                .for_each(|(outcome, weight)| backoff.observe(state, outcome, weight));
        }
        backoff.overall_total = backoff.overall.iter().sum::<f64>() + UNKNOWN_WEIGHT;
        if weighted.as_dfa().is_some() {
            let transitions = weighted.transitions();
            backoff.by_transition = transitions
                .map(|(edge, weight)| {
                    backoff.probability(weighted, edge.from, Outcome::Symbol(edge.symbol), weight)
                })
                .collect();
        }
        backoff
    }

    fn overall_slot(&self, outcome: Outcome) -> Option<usize> {
        match outcome {
            Outcome::Symbol(symbol) => Some(symbol.index()),
            Outcome::End => Some(self.overall.len() - 1),
            Outcome::Unknown => None,
        }
    }

    fn observe(&mut self, state: StateId, outcome: Outcome, weight: f64) {
        let pool = self.pools[state.index()];
        let tally = &mut self.pool_tallies[pool as usize];
        let pooled = self.pool_weights.entry((pool, outcome)).or_default();
        tally.kinds += usize::from(*pooled == 0.0);
        tally.total += weight;
        *pooled += weight;
        if let Some(slot) = self.overall_slot(outcome) {
            self.overall[slot] += weight;
        }
    }

    /// The probability of `outcome` in `state`, where it has `weight`.
    pub fn probability(
        &self,
        weighted: &Weighted,
        state: StateId,
        outcome: Outcome,
        weight: f64,
    ) -> f64 {
        let nfa = weighted.as_nfa();
        let tally = Tally {
            total: weighted.total_weight(state),
            kinds: nfa.edges(state).len() + usize::from(nfa.is_accepting(state)),
        };
        self.interpolate(
            weight,
            tally,
            self.prior(self.pools[state.index()], outcome),
        )
    }

    /// The probability of `outcome` in `pool`.
    fn prior(&self, pool: u32, outcome: Outcome) -> f64 {
        let overall = self
            .overall_slot(outcome)
            .map_or(UNKNOWN_WEIGHT, |slot| self.overall[slot])
            / self.overall_total;
        let pooled = self
            .pool_weights
            .get(&(pool, outcome))
            .copied()
            .unwrap_or(0.0);
        self.interpolate(pooled, self.pool_tallies[pool as usize], overall)
    }

    fn interpolate(&self, weight: f64, tally: Tally, prior: f64) -> f64 {
        let extra = self.strength * tally.kinds.max(1) as f64;
        (weight + extra * prior) / (tally.total + extra)
    }

    pub fn pool(&self, state: StateId) -> usize {
        self.pools[state.index()] as usize
    }

    /// The likeliest symbol of each pool. Ties go to the first.
    pub fn favourites(&self) -> Vec<Option<Symbol>> {
        let symbols = Symbol::range(self.overall.len() - 1);
        let weight = |symbol: &Symbol| self.overall[symbol.index()];
        let commonest = symbols.rev().max_by(|a, b| weight(a).total_cmp(&weight(b)));
        let mut favourites = vec![commonest; self.pool_tallies.len()];
        for &(pool, outcome) in self.pool_weights.keys() {
            let rank = |symbol| (self.prior(pool, Outcome::Symbol(symbol)), Reverse(symbol));
            if let (Outcome::Symbol(symbol), Some(best)) = (outcome, &mut favourites[pool as usize])
                && rank(symbol) > rank(*best)
            {
                *best = symbol;
            }
        }
        favourites
    }

    /// Where `symbol` leads from `state` without a transition.
    pub fn fallback(&self, state: StateId, symbol: Option<Symbol>) -> StateId {
        symbol
            .and_then(|symbol| self.fallbacks[symbol.index()])
            .unwrap_or(state)
    }
}
