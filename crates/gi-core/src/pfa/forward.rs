//! Reading a string one symbol at a time: the forward algorithm, on which every score is built.

use super::Pfa;
use super::backoff::Outcome;
use super::edits::EditedPaths;
use super::moves::MoveTable;
use super::smoothing::Smoother;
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

/// The paths of a nondeterministic automaton, under backoff or no smoothing.
#[derive(Clone)]
struct ManyPaths<'a> {
    /// Its moves, if they fit in a table.
    table: Option<&'a MoveTable>,
    belief: Belief,
    next: Belief,
}

impl<'a> ManyPaths<'a> {
    fn new(pfa: &'a Pfa) -> Self {
        let belief = Belief {
            mass: vec![0.0; pfa.state_count()],
            states: Vec::new(),
        };
        Self {
            table: pfa.move_table.of(pfa),
            next: belief.clone(),
            belief,
        }
    }

    fn read(&mut self, pfa: &Pfa, symbol: Option<Symbol>) -> f64 {
        match self.table {
            Some(table) => self.next.gather(table, symbol, &self.belief),
            None => {
                for (state, mass) in self.belief.iter() {
                    pfa.moves(state, symbol, |to, probability| {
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
        total
    }

    fn expectation(&self, of: impl Fn(StateId) -> f64) -> f64 {
        let parts = self.belief.iter();
        parts.fold(0.0, |sum, (state, mass)| sum + mass * of(state))
    }
}

#[derive(Clone)]
enum Paths<'a> {
    /// The state, until something impossible is read.
    One(&'a Dfa, Option<StateId>),
    Many(Box<ManyPaths<'a>>),
    Edited(Box<EditedPaths<'a>>),
}

/// A position in a string. A symbol of `None` is an unknown one.
#[derive(Clone)]
pub(super) struct Forward<'a> {
    pfa: &'a Pfa,
    paths: Paths<'a>,
}

impl<'a> Forward<'a> {
    pub fn new(pfa: &'a Pfa) -> Self {
        let paths = match (&pfa.smoother, pfa.as_dfa()) {
            (Smoother::Edits(edits), _) => Paths::Edited(Box::new(EditedPaths::new(edits))),
            (_, Some(dfa)) => Paths::One(dfa, None),
            (_, None) => Paths::Many(Box::new(ManyPaths::new(pfa))),
        };
        let mut position = Self { pfa, paths };
        position.restart();
        position
    }

    pub fn restart(&mut self) {
        let initial = self.pfa.initial_state();
        match &mut self.paths {
            Paths::One(_, state) => *state = Some(initial),
            Paths::Many(paths) => {
                paths.belief.clear();
                paths.belief.add(initial, 1.0);
            }
            Paths::Edited(paths) => paths.restart(),
        }
    }

    pub fn has_one_path(&self) -> bool {
        matches!(self.paths, Paths::One(..))
    }

    /// The likeliest state, until something impossible is read.
    pub fn state(&self) -> Option<StateId> {
        match &self.paths {
            Paths::One(_, state) => *state,
            Paths::Many(paths) => {
                let likeliest = paths.belief.iter().max_by(|a, b| a.1.total_cmp(&b.1));
                likeliest.map(|part| part.0)
            }
            Paths::Edited(paths) => paths.state(),
        }
    }

    /// Reads `symbol`, and returns the probability that it had.
    #[inline]
    pub fn read(&mut self, symbol: Option<Symbol>) -> f64 {
        match &mut self.paths {
            Paths::One(dfa, state) => {
                let step = state.and_then(|state| self.pfa.only_move(dfa, state, symbol));
                *state = step.map(|step| step.0);
                step.map_or(0.0, |step| step.1)
            }
            Paths::Many(paths) => paths.read(self.pfa, symbol),
            Paths::Edited(paths) => paths.read(symbol),
        }
    }

    /// The probability that `symbol` comes next.
    pub fn peek(&self, symbol: Option<Symbol>) -> f64 {
        let from = |state| {
            let mut total = 0.0;
            self.pfa
                .moves(state, symbol, |_, probability| total += probability);
            total
        };
        match &self.paths {
            Paths::One(_, state) => state.map_or(0.0, from),
            Paths::Many(paths) => paths.expectation(|state| match paths.table {
                Some(table) => table.moves(state, symbol).iter().map(|step| step.1).sum(),
                None => from(state),
            }),
            Paths::Edited(paths) => paths.peek(symbol),
        }
    }

    /// The probability that the string ends here.
    pub fn end(&self) -> f64 {
        let stop = |state| self.pfa.stop_probability(state);
        match &self.paths {
            Paths::One(_, state) => state.map_or(0.0, stop),
            Paths::Many(paths) => paths.expectation(stop),
            Paths::Edited(paths) => paths.end(),
        }
    }
}

/// These are for backoff or no smoothing.
impl Pfa {
    /// The probability of `symbol` if its transitions from `state`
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
            _ => weight / total,
        }
    }
}
