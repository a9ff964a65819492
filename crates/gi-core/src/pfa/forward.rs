//! Reading a string one symbol at a time: the forward algorithm, on which every score is built.

use super::Pfa;
use super::backoff::Outcome;
use super::moves::MoveTable;
use super::smoothing::{Edits, Smoother};
use crate::{Dfa, StateId, Symbol};

/// Mass on states. Clearing it takes time linear in the states that have some.
#[derive(Clone, Default)]
struct Belief {
    mass: Vec<f64>,
    states: Vec<StateId>,
}

impl Belief {
    #[inline]
    fn add(&mut self, state: StateId, mass: f64) {
        if mass > 0.0 {
            if self.mass[state.index()] == 0.0 {
                self.states.push(state);
            }
            self.mass[state.index()] += mass;
        }
    }

    /// Takes the mass that `symbol` carries on from `before`, while it has none. One look at every
    /// state at the end costs less than a test at each move.
    fn gather(&mut self, table: &MoveTable, symbol: Option<Symbol>, before: &Self) {
        for (state, mass) in before.iter() {
            for &(to, probability) in table.moves(state, symbol) {
                self.mass[to.index()] += mass * probability;
            }
        }
        let states = StateId::range(self.mass.len());
        self.states
            .extend(states.filter(|state| self.mass[state.index()] > 0.0));
    }

    fn iter(&self) -> impl Iterator<Item = (StateId, f64)> {
        self.states
            .iter()
            .map(|&state| (state, self.mass[state.index()]))
    }

    fn clear(&mut self) {
        self.states
            .drain(..)
            .for_each(|state| self.mass[state.index()] = 0.0);
    }
}

/// A position in a string. A symbol of `None` is an unknown one.
#[derive(Clone)]
pub(super) struct Forward<'a> {
    pfa: &'a Pfa,
    /// The automaton, if a string has only one path. The beliefs are then unused.
    single_path: Option<&'a Dfa>,
    /// Its moves, if there are several paths and they fit in a table.
    table: Option<&'a MoveTable>,
    /// The likeliest state, until something impossible is read.
    state: Option<StateId>,
    belief: Belief,
    next: Belief,
}

impl<'a> Forward<'a> {
    pub fn new(pfa: &'a Pfa) -> Self {
        let single_path = pfa
            .as_dfa()
            .filter(|_| !matches!(pfa.smoother, Smoother::Edits(_)));
        let size = if single_path.is_some() {
            0
        } else {
            pfa.state_count()
        };
        let belief = Belief {
            mass: vec![0.0; size],
            states: Vec::new(),
        };
        let mut position = Self {
            pfa,
            single_path,
            table: single_path.map_or_else(|| pfa.move_table.of(pfa), |_| None),
            state: None,
            next: belief.clone(),
            belief,
        };
        position.restart();
        position
    }

    pub fn restart(&mut self) {
        self.state = Some(self.pfa.initial_state());
        if self.single_path.is_none() {
            self.belief.clear();
            self.belief.add(self.pfa.initial_state(), 1.0);
            self.follow_deletions();
        }
    }

    pub fn has_one_path(&self) -> bool {
        self.single_path.is_some()
    }

    pub fn state(&self) -> Option<StateId> {
        self.state
    }

    /// Reads `symbol`, and returns the probability that it had.
    #[inline]
    pub fn read(&mut self, symbol: Option<Symbol>) -> f64 {
        let Some(dfa) = self.single_path else {
            return self.read_on_all_paths(symbol);
        };
        let step = self
            .state
            .and_then(|state| self.pfa.only_move(dfa, state, symbol));
        self.state = step.map(|step| step.0);
        step.map_or(0.0, |step| step.1)
    }

    fn read_on_all_paths(&mut self, symbol: Option<Symbol>) -> f64 {
        match self.table {
            Some(table) => self.next.gather(table, symbol, &self.belief),
            None => {
                for (state, mass) in self.belief.iter() {
                    self.pfa.moves(state, symbol, |to, probability| {
                        self.next.add(to, mass * probability)
                    });
                }
            }
        }
        self.belief.clear();
        let total: f64 = self.next.iter().map(|part| part.1).sum();
        self.next
            .iter()
            .for_each(|(state, mass)| self.belief.add(state, mass / total));
        self.next.clear();
        self.state = self
            .belief
            .iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|part| part.0);
        self.follow_deletions();
        total
    }

    /// The probability that `symbol` comes next.
    pub fn peek(&self, symbol: Option<Symbol>) -> f64 {
        self.expectation(|state| {
            if let Some(table) = self.table {
                return table.moves(state, symbol).iter().map(|step| step.1).sum();
            }
            let mut total = 0.0;
            self.pfa
                .moves(state, symbol, |_, probability| total += probability);
            total
        })
    }

    /// The probability that the string ends here.
    pub fn end(&self) -> f64 {
        self.expectation(|state| self.pfa.stop_probability(state))
    }

    fn expectation(&self, of: impl Fn(StateId) -> f64) -> f64 {
        match self.single_path {
            Some(_) => self.state.map_or(0.0, of),
            None => self
                .belief
                .iter()
                .fold(0.0, |sum, (state, mass)| sum + mass * of(state)),
        }
    }

    /// Adds the states that are reached by transitions which write nothing.
    fn follow_deletions(&mut self) {
        let Smoother::Edits(edits) = &self.pfa.smoother else {
            return;
        };
        for &state in &edits.order {
            let mass = self.belief.mass[state.index()] * (1.0 - edits.insertion) * edits.deletion;
            if mass > 0.0 {
                let scale = mass / self.pfa.weighted.totals[state.index()];
                for (edge, weight) in self
                    .pfa
                    .as_nfa()
                    .edges(state)
                    .iter()
                    .zip(self.pfa.edge_weights(state))
                {
                    self.belief.add(edge.1, scale * weight);
                }
            }
        }
    }
}

impl Pfa {
    /// Under backoff or no smoothing: the probability of `symbol` if its transitions from `state`
    /// weigh `weight`, and where it leads if there are none.
    fn symbol_probability(
        &self,
        state: StateId,
        symbol: Option<Symbol>,
        weight: f64,
    ) -> (f64, Option<StateId>) {
        let Smoother::Backoff(backoff) = &self.smoother else {
            return (weight / self.weighted.totals[state.index()], None);
        };
        let backoff = backoff.of(&self.weighted);
        (
            backoff.probability(&self.weighted, state, symbol.into(), weight),
            Some(backoff.fallback(state, symbol)),
        )
    }

    /// [`moves`](Self::moves) where there is at most one.
    #[inline]
    fn only_move(
        &self,
        dfa: &Dfa,
        state: StateId,
        symbol: Option<Symbol>,
    ) -> Option<(StateId, f64)> {
        let Some(index) = symbol.and_then(|symbol| dfa.transition_index(state, symbol)) else {
            let (probability, fallback) = self.symbol_probability(state, symbol, 0.0);
            return Some((fallback?, probability));
        };
        let probability = match &self.smoother {
            Smoother::Backoff(backoff) => backoff.of(&self.weighted).by_transition[index],
            _ => self.weighted.weights[index] / self.weighted.totals[state.index()],
        };
        Some((dfa.as_nfa().target_at(index), probability))
    }

    /// Tells `visit` each way to write `symbol` from `state`: its target and its probability.
    #[inline]
    pub(super) fn moves(
        &self,
        state: StateId,
        symbol: Option<Symbol>,
        mut visit: impl FnMut(StateId, f64),
    ) {
        if let Smoother::Edits(edits) = &self.smoother {
            return self.edited_moves(edits, state, symbol, visit);
        }
        let edges = self.as_nfa().edges(state);
        let matching = edges.partition_point(|edge| Some(edge.0) < symbol)
            ..edges.partition_point(|edge| Some(edge.0) <= symbol);
        let weights = &self.edge_weights(state)[matching.clone()];
        let weight: f64 = weights.iter().sum();
        match self.symbol_probability(state, symbol, weight) {
            (probability, Some(fallback)) if weights.is_empty() => visit(fallback, probability),
            (probability, _) => {
                edges[matching]
                    .iter()
                    .zip(weights)
                    .for_each(|(edge, own)| visit(edge.1, probability * own / weight));
            }
        }
    }

    #[inline]
    fn edited_moves(
        &self,
        edits: &Edits,
        state: StateId,
        symbol: Option<Symbol>,
        mut visit: impl FnMut(StateId, f64),
    ) {
        let known = self.alphabet().len() as f64;
        visit(state, edits.insertion / (known + 1.0));
        let scale = (1.0 - edits.insertion) / self.weighted.totals[state.index()];
        let faithful = (1.0 - edits.deletion - edits.substitution).max(0.0);
        let substituted = edits.substitution / known;
        for (&(own, to), weight) in self
            .as_nfa()
            .edges(state)
            .iter()
            .zip(self.edge_weights(state))
        {
            let rate = if Some(own) == symbol {
                faithful
            } else {
                substituted
            };
            visit(to, scale * weight * rate);
        }
    }

    fn stop_probability(&self, state: StateId) -> f64 {
        let weight = self.weighted.stop_weights[state.index()];
        let total = self.weighted.totals[state.index()];
        match &self.smoother {
            Smoother::Backoff(backoff) => {
                backoff
                    .of(&self.weighted)
                    .probability(&self.weighted, state, Outcome::End, weight)
            }
            _ if weight == 0.0 => 0.0,
            Smoother::Edits(edits) => (1.0 - edits.insertion) * weight / total,
            Smoother::None => weight / total,
        }
    }
}
