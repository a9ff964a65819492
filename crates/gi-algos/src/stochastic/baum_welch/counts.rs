//! An automaton as expected counts, and the changes to its states that the search tries.

use gi_core::Symbol;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The share of a state's visits that softening spreads over all moves.
const SOFTNESS: f32 = 0.1;
/// That share goes to the state's own symbols, and this much as well to all, by their frequencies.
const NOVELTY: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub from: usize,
    pub symbol: Symbol,
    pub to: usize,
    pub count: f32,
}

/// How often strings start and stop in each state, and take each move.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    pub symbols: usize,
    pub starts: Vec<f32>,
    pub stops: Vec<f32>,
    /// A move may be listed more than once.
    pub moves: Vec<Move>,
}

impl Counts {
    /// One state, in which every event is as likely.
    pub fn uniform(symbols: usize) -> Self {
        let repeat = |symbol| Move {
            from: 0,
            symbol,
            to: 0,
            count: 1.0,
        };
        Self {
            symbols,
            starts: vec![1.0],
            stops: vec![1.0],
            moves: Symbol::range(symbols).map(repeat).collect(),
        }
    }

    pub fn states(&self) -> usize {
        self.stops.len()
    }

    pub fn visits(&self) -> Vec<f32> {
        let mut visits = self.stops.clone();
        for step in &self.moves {
            visits[step.from] += step.count;
        }
        visits
    }

    /// For each state, how many of its probabilities are estimated. A count below 1 is part of one.
    pub fn parameters(&self) -> Vec<f32> {
        let mut parameters = Vec::from_iter(self.stops.iter().map(|count| count.min(1.0)));
        for step in &self.moves {
            parameters[step.from] += step.count.min(1.0);
        }
        parameters
    }

    /// Gives every move a little weight, so that training can bring back one that it dropped.
    pub fn softened(&self) -> Self {
        let visits = self.visits();
        let events: f32 = visits.iter().sum();
        let mut shares = vec![0.0; self.symbols];
        for step in &self.moves {
            shares[step.symbol.index()] += step.count / events;
        }
        let novel = |visits: f32| shares.iter().map(move |share| NOVELTY * share * visits);
        let mut emitted = Vec::from_iter(visits.iter().copied().flat_map(novel));
        for step in &self.moves {
            emitted[step.from * self.symbols + step.symbol.index()] += step.count;
        }
        let mut softened = self.clone();
        let strings: f32 = self.starts.iter().sum();
        for (state, visits) in visits.iter().enumerate() {
            softened.starts[state] += SOFTNESS * strings / self.states() as f32;
            softened.stops[state] += SOFTNESS * NOVELTY * visits * strings / events;
        }
        for (index, &count) in emitted.iter().enumerate() {
            softened.moves.extend((0..self.states()).map(|to| Move {
                from: index / self.symbols,
                symbol: Symbol::from_index(index % self.symbols),
                to,
                count: SOFTNESS * count / self.states() as f32,
            }));
        }
        softened
    }

    /// The same distribution with `states` states, at least as many as now. Copies of a state share
    /// each move into it at random, so that training finds out whether its past matters. Where not all
    /// can have as many copies, busy states are likelier to get one more.
    pub fn split(&self, states: usize, rng: &mut ChaCha8Rng) -> Self {
        let mut claims = self.visits();
        for claim in &mut claims {
            *claim = claim.sqrt().sqrt() * rng.random::<f32>();
        }
        let mut order = Vec::from_iter(0..self.states());
        order.sort_by(|&a, &b| claims[b].total_cmp(&claims[a]));
        let mut copies = vec![Vec::new(); self.states()];
        let mut stops = Vec::new();
        for (copy, &state) in order.iter().cycle().take(states).enumerate() {
            copies[state].push(copy);
            stops.push(self.stops[state]);
        }
        let mut starts = vec![0.0; states];
        for (copies, count) in copies.iter().zip(&self.starts) {
            let shares = perturbed(&vec![1.0; copies.len()], rng);
            for (&copy, share) in copies.iter().zip(shares) {
                starts[copy] = count * share;
            }
        }
        let mut moves = Vec::new();
        for step in &self.moves {
            let targets = &copies[step.to];
            let usual = perturbed(&vec![1.0; targets.len()], rng);
            for &from in &copies[step.from] {
                let shares = targets.iter().zip(perturbed(&usual, rng));
                moves.extend(shares.map(|(&to, share)| Move {
                    from,
                    to,
                    count: step.count * share,
                    ..*step
                }));
            }
        }
        Self {
            symbols: self.symbols,
            starts,
            stops,
            moves,
        }
    }

    /// The same over an alphabet of so many `symbols`, less the moves whose symbols it lacks.
    pub fn translated(&self, translation: &[Option<Symbol>], symbols: usize) -> Self {
        let moves = self.moves.iter().filter_map(|step| {
            let symbol = translation[step.symbol.index()]?;
            Some(Move { symbol, ..*step })
        });
        Self {
            symbols,
            starts: self.starts.clone(),
            stops: self.stops.clone(),
            moves: moves.collect(),
        }
    }

    /// Adds up the states that get the same number, and drops those that get none.
    pub fn renumbered(&self, numbers: &[Option<usize>]) -> Self {
        let states = numbers.iter().flatten().max().map_or(1, |last| last + 1);
        let gather = |counts: &[f32]| {
            let mut sums = vec![0.0; states];
            for (number, count) in numbers.iter().zip(counts) {
                if let Some(number) = *number {
                    sums[number] += count;
                }
            }
            sums
        };
        let moves = self.moves.iter().filter_map(|step| {
            Some(Move {
                from: numbers[step.from]?,
                to: numbers[step.to]?,
                ..*step
            })
        });
        Self {
            symbols: self.symbols,
            starts: gather(&self.starts),
            stops: gather(&self.stops),
            moves: moves.collect(),
        }
    }
}

/// The weights, each times a random factor, as shares of their sum.
fn perturbed(weights: &[f32], rng: &mut ChaCha8Rng) -> Vec<f32> {
    const LEAST_FACTOR: f32 = 0.02;
    let mut shares = weights.to_vec();
    for share in &mut shares {
        let draw = rng.random::<f32>();
        *share *= LEAST_FACTOR + draw * draw;
    }
    let total: f32 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}
