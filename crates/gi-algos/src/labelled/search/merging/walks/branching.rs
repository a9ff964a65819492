//! The prior on the symbols that leave a state, and how well it suits a sample.

use std::collections::BTreeMap;

use crate::labelled::bits::{entropy_bits, log_choose, log_gamma};
use crate::labelled::search::merging::training::Training;

/// The least [`FittedPrior::saving`] at which strings are taken for walks.
const MIN_WALK_SAVING: f64 = 0.02;
/// A node that fewer strings leave cannot show a preference.
const MIN_TELLING_MOVES: u32 = 4;
/// The priors that are tried. A state allows all symbols, which have these weights in all; or about
/// so many symbols, each with one of these weights.
const TOTAL_WEIGHTS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const SPREADS: [f64; 5] = [1.5, 2.0, 3.0, 6.0, 12.0];
const WEIGHTS: [f64; 2] = [1.0, 6.0];
/// A sum of chances ends with a term that is this many bits below it.
const NEGLIGIBLE_BITS: f64 = 12.0;

/// A state allows some symbols, and has a symmetric Dirichlet prior on those (Friedman and Singer, 1998).
#[derive(Clone, Debug)]
pub struct Branching {
    /// The Dirichlet weight of each symbol that is allowed.
    pub weight: f64,
    /// The fewest symbols that a state can allow, and the log chance of each number from there on.
    least_degree: usize,
    degrees: Vec<f64>,
}

impl Branching {
    fn dense(symbols: usize, weight: f64) -> Self {
        Self {
            weight,
            least_degree: symbols,
            degrees: vec![0.0],
        }
    }

    /// The number of symbols is negative binomial, and `spread` is the likeliest.
    fn sparse(symbols: usize, spread: f64, weight: f64) -> Self {
        let decay = (1.0 - 1.0 / spread).log2();
        let odds = (1..=symbols).map(|degree| (degree as f64).log2() + degree as f64 * decay);
        let total = odds.clone().map(f64::exp2).sum::<f64>().log2();
        Self {
            weight,
            least_degree: 1,
            degrees: odds.map(|odds| odds - total).collect(),
        }
    }

    /// The log likelihood of so many moves on `seen` given symbols, less [`of_symbol`](Self::of_symbol)
    /// for each of those.
    pub fn of_state(&self, moves: u32, seen: usize) -> f64 {
        if moves == 0 {
            return 0.0;
        }
        let symbols = self.least_degree + self.degrees.len() - 1;
        let mut sum = f64::NEG_INFINITY;
        for degree in seen.max(self.least_degree)..=symbols {
            let covering = log_choose((symbols - seen) as f64, (degree - seen) as f64)
                - log_choose(symbols as f64, degree as f64);
            let term = self.degrees[degree - self.least_degree] + covering
                - log_rising(degree as f64 * self.weight, moves);
            sum = log_add(sum, term);
            if term < sum - NEGLIGIBLE_BITS {
                break;
            }
        }
        sum
    }

    /// What so many moves on one symbol add to the log likelihood.
    pub fn of_symbol(&self, moves: u32) -> f64 {
        log_rising(self.weight, moves)
    }
}

/// log₂ of `base` (`base` + 1) ... (`base` + `count` − 1).
pub fn log_rising(base: f64, count: u32) -> f64 {
    log_gamma(base + f64::from(count)) - log_gamma(base)
}

/// log₂ (2^`a` + 2^`b`).
pub fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}

/// The prior under which the branching of the prefix tree is likeliest.
#[derive(Clone, Debug)]
pub struct FittedPrior {
    pub branching: Branching,
    /// The bits that it saves, as a share, against one distribution for all nodes.
    saving: f64,
}

impl FittedPrior {
    /// Whether different prefixes are clearly followed by different symbols.
    pub fn looks_like_walks(&self) -> bool {
        self.saving > MIN_WALK_SAVING
    }
}

pub fn fit_prior(training: &Training<'_>) -> FittedPrior {
    let through = training.positives_below();
    let tree = &training.examples.tree;
    let symbols = training.symbol_count().max(1);
    // How many nodes have so many moves on so many symbols, and how many edges so many moves.
    let mut nodes: BTreeMap<(u32, usize), u32> = BTreeMap::new();
    let mut edges: BTreeMap<u32, u32> = BTreeMap::new();
    let mut totals = vec![0; symbols];
    for node in tree
        .nodes()
        .filter(|node| through[node.index()] >= MIN_TELLING_MOVES)
    {
        let taken = || {
            let counts = tree
                .children(node)
                .map(|(symbol, child)| (symbol, through[child.index()]));
            counts.filter(|edge| edge.1 > 0)
        };
        let moves = taken().map(|edge| edge.1).sum();
        if moves < MIN_TELLING_MOVES {
            continue;
        }
        *nodes.entry((moves, taken().count())).or_default() += 1;
        for (symbol, count) in taken() {
            *edges.entry(count).or_default() += 1;
            totals[symbol.index()] += count;
        }
    }
    let bits_with = |prior: &Branching| {
        let of_nodes = nodes
            .iter()
            .map(|(&(moves, seen), &count)| f64::from(count) * prior.of_state(moves, seen));
        let of_edges = edges
            .iter()
            .map(|(&moves, &count)| f64::from(count) * prior.of_symbol(moves));
        -of_nodes.chain(of_edges).sum::<f64>()
    };
    let dense = TOTAL_WEIGHTS.map(|total| Branching::dense(symbols, total / symbols as f64));
    let sparse = SPREADS
        .into_iter()
        .flat_map(|spread| WEIGHTS.map(|weight| Branching::sparse(symbols, spread, weight)));
    let priors = dense
        .into_iter()
        .chain(sparse)
        .map(|prior| (bits_with(&prior), prior));
    let (bits, branching) = priors
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there are priors to try");
    FittedPrior {
        branching,
        saving: 1.0 - bits / entropy_bits(&totals),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_of_all_sequences_add_up_to_one() {
        const SYMBOLS: usize = 4;
        const MOVES: u32 = 5;
        for prior in [
            Branching::dense(SYMBOLS, 0.3),
            Branching::sparse(SYMBOLS, 2.0, 6.0),
        ] {
            let chance = |sequence: usize| {
                let mut counts = [0; SYMBOLS];
                for position in 0..MOVES {
                    counts[sequence / SYMBOLS.pow(position) % SYMBOLS] += 1;
                }
                let seen = counts.iter().filter(|&&count| count > 0).count();
                let of_symbols: f64 = counts.iter().map(|&count| prior.of_symbol(count)).sum();
                (prior.of_state(MOVES, seen) + of_symbols).exp2()
            };
            let total: f64 = (0..SYMBOLS.pow(MOVES)).map(chance).sum();
            assert!((total - 1.0).abs() < 1e-3, "{total}");
        }
    }
}
