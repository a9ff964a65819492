//! The forward algorithm under [`Smoothing::Edits`](super::Smoothing::Edits).
//!
//! Error rules leave some mass on every state, so a symbol takes a pass over all transitions. A
//! deletion and a substitution both take a transition whatever it reads, so one pass serves both. Only
//! the transitions on the symbol itself are visited again.

use std::ops::Range;

use super::PfaError;
use super::weighted::Weighted;
use crate::{Nfa, StateId, Symbol};

/// A transition, and the probability that it is the next step.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    from: StateId,
    to: StateId,
    chance: f64,
}

/// An automaton without cycles, and its error rules.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Edits {
    initial: StateId,
    deletion: f64,
    /// The probabilities of writing a given symbol: by an insertion, by a transition on that symbol,
    /// and by a transition on another.
    inserted: f64,
    faithful: f64,
    substituted: f64,
    /// The steps into a state come before the steps out of it.
    in_order: Vec<Step>,
    by_symbol: Vec<Step>,
    /// Where the steps on each symbol start in `by_symbol`, and last its length.
    starts: Vec<usize>,
    /// The probability of stopping in each state.
    stops: Vec<f64>,
}

impl Edits {
    pub fn new(
        weighted: &Weighted,
        insertion: f64,
        deletion: f64,
        substitution: f64,
    ) -> Result<Self, PfaError> {
        if !((0.0..1.0).contains(&insertion)
            && deletion >= 0.0
            && substitution >= 0.0
            && deletion + substitution <= 1.0)
        {
            return Err(PfaError::Smoothing(
                "the rates of the error rules are not probabilities",
            ));
        }
        let nfa = weighted.as_nfa();
        let order = topological_order(nfa).ok_or(PfaError::Smoothing(
            "error rules need an automaton without cycles",
        ))?;
        let chance = |state: StateId, weight: f64| {
            (1.0 - insertion) * weight / weighted.total_weight(state).max(f64::MIN_POSITIVE)
        };
        let mut steps = Vec::with_capacity(nfa.transition_count());
        for from in order {
            for (&(symbol, to), &weight) in nfa.edges(from).iter().zip(weighted.edge_weights(from))
            {
                let chance = chance(from, weight);
                steps.push((symbol, Step { from, to, chance }));
            }
        }
        let in_order = steps.iter().map(|step| step.1).collect();
        steps.sort_by_key(|step| step.0);
        let known = nfa.alphabet().len();
        let start = |symbol| steps.partition_point(|step| step.0.index() < symbol);
        let stop = |state| chance(state, weighted.stop_weight(state));
        Ok(Self {
            initial: weighted.initial_state(),
            deletion,
            inserted: insertion / (known + 1) as f64,
            faithful: (1.0 - deletion - substitution).max(0.0),
            substituted: substitution / known.max(1) as f64,
            in_order,
            by_symbol: steps.iter().map(|step| step.1).collect(),
            starts: (0..=known).map(start).collect(),
            stops: nfa.states().map(stop).collect(),
        })
    }

    /// The rate at which every step writes `symbol`, how much higher it is for some, and those steps.
    /// Nothing is subtracted, so what is impossible comes out as exactly 0.
    fn rates(&self, symbol: Option<Symbol>) -> (f64, f64, [&[Step]; 2]) {
        let own: Range<usize> = symbol
            .and_then(|symbol| self.starts.get(symbol.index()..symbol.index() + 2))
            .map_or(0..0, |ends| ends[0]..ends[1]);
        let steps = &self.by_symbol;
        let likelier = if self.faithful >= self.substituted {
            [&steps[own], &[]]
        } else {
            [&steps[..own.start], &steps[own.end..]]
        };
        let excess = (self.faithful - self.substituted).abs();
        (self.faithful.min(self.substituted), excess, likelier)
    }
}

/// A position in a string.
#[derive(Clone)]
pub(super) struct EditedPaths<'a> {
    edits: &'a Edits,
    /// The mass on each state after the last symbol and any deletions.
    mass: Vec<f64>,
    /// The mass that one more step brings to each state.
    arriving: Vec<f64>,
}

impl<'a> EditedPaths<'a> {
    /// It needs a [`restart`](Self::restart).
    pub fn new(edits: &'a Edits) -> Self {
        Self {
            edits,
            mass: vec![0.0; edits.stops.len()],
            arriving: vec![0.0; edits.stops.len()],
        }
    }

    pub fn restart(&mut self) {
        self.mass.fill(0.0);
        self.mass[self.edits.initial.index()] = 1.0;
        self.arriving.fill(0.0);
        self.follow_deletions();
    }

    /// The state that likeliest wrote the last symbol.
    pub fn state(&self) -> Option<StateId> {
        let parts = self.mass.iter().zip(&self.arriving);
        let written = parts.map(|(mass, arriving)| mass - self.edits.deletion * arriving);
        let states = StateId::range(self.mass.len()).zip(written);
        let possible = states.filter(|part| part.1 > 0.0);
        possible
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|part| part.0)
    }

    /// Reads `symbol`, and returns the probability that it had.
    pub fn read(&mut self, symbol: Option<Symbol>) -> f64 {
        let (common, excess, likelier) = self.edits.rates(symbol);
        let inserted = self.edits.inserted;
        let mass = &mut self.mass[..];
        let written = &mut self.arriving[..];
        for (written, mass) in written.iter_mut().zip(&*mass) {
            *written = common * *written + inserted * mass;
        }
        for step in likelier.into_iter().flatten() {
            written[step.to.index()] += excess * step.chance * mass[step.from.index()];
        }
        let total = sum(written);
        let divisor = if total > 0.0 { total } else { 1.0 };
        for (mass, written) in mass.iter_mut().zip(written) {
            *mass = std::mem::take(written) / divisor;
        }
        self.follow_deletions();
        total
    }

    /// The probability that `symbol` comes next.
    pub fn peek(&self, symbol: Option<Symbol>) -> f64 {
        let (common, excess, likelier) = self.edits.rates(symbol);
        let taken = |step: &Step| step.chance * self.mass[step.from.index()];
        self.edits.inserted * sum(&self.mass)
            + common * sum(&self.arriving)
            + excess * likelier.into_iter().flatten().map(taken).sum::<f64>()
    }

    /// The probability that the string ends here.
    pub fn end(&self) -> f64 {
        let parts = self.mass.iter().zip(&self.edits.stops);
        parts.map(|(mass, stop)| mass * stop).sum()
    }

    /// Fills `arriving`, which is all 0, and adds what deletions carry to `mass`.
    fn follow_deletions(&mut self) {
        let deletion = self.edits.deletion;
        let mass = &mut self.mass[..];
        let arriving = &mut self.arriving[..mass.len()];
        for step in &self.edits.in_order {
            let from = step.from.index();
            arriving[step.to.index()] += step.chance * (mass[from] + deletion * arriving[from]);
        }
        for (mass, arriving) in mass.iter_mut().zip(&*arriving) {
            *mass += deletion * arriving;
        }
    }
}

/// Keeps several sums, so that their additions overlap.
fn sum(numbers: &[f64]) -> f64 {
    const LANES: usize = 8;
    let (chunks, rest) = numbers.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in chunks {
        sums = std::array::from_fn(|lane| sums[lane] + chunk[lane]);
    }
    sums.iter().chain(rest).sum()
}

fn topological_order(nfa: &Nfa) -> Option<Vec<StateId>> {
    let mut incoming = vec![0u32; nfa.state_count()];
    nfa.transitions()
        .for_each(|transition| incoming[transition.to.index()] += 1);
    let mut order: Vec<StateId> = nfa
        .states()
        .filter(|state| incoming[state.index()] == 0)
        .collect();
    let mut done = 0;
    while let Some(&state) = order.get(done) {
        for &(_, to) in nfa.edges(state) {
            incoming[to.index()] -= 1;
            if incoming[to.index()] == 0 {
                order.push(to);
            }
        }
        done += 1;
    }
    (order.len() == nfa.state_count()).then_some(order)
}
