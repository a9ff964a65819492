//! Expectation-maximisation with momentum, on dense tables of the least width that fits.

use gi_core::{LimitError, Meter, Sample, Stop, Symbol};

use super::corpus::Corpus;
use super::counts::{Counts, Move};
use super::kernels::{self, Tables};
use crate::LearnError;
use crate::passes::{Matrix, Vector, update};

/// The widths of the tables.
pub const WIDTHS: [usize; 5] = [16, 32, 64, 96, 128];
/// The most entries in the tables of all symbols. Each takes 16 bytes.
pub const MAX_ENTRIES: usize = 1 << 21;
pub const MAX_SYMBOLS: usize = MAX_ENTRIES / (WIDTHS[0] * WIDTHS[0]);
/// The log likelihood that a parameter must add to be worth having, in nats.
pub const PARAMETER_COST: f32 = 2.0;
/// Every move has at least this count while training, so that no string is impossible.
const FLOOR: f32 = 1e-7;
/// A move with a smaller count is dropped after training.
const MIN_COUNT: f32 = 0.02;
/// So is a state with fewer visits.
const MIN_VISITS: f32 = 0.25;
/// Momentum is t / (t + this) in pass t, as in Nesterov's method.
const MOMENTUM_DELAY: f32 = 2.0;
/// What updating a row of a table costs, in rows that a pass reads.
const ROWS_PER_UPDATE: u64 = 24;

/// Calls a function that is generic in its width with the least that holds `$states`.
macro_rules! with_width {
    ($states:expr, $function:ident($($argument:expr),*)) => {
        match $states {
            ..=16 => $function::<16>($($argument),*),
            17..=32 => $function::<32>($($argument),*),
            33..=64 => $function::<64>($($argument),*),
            65..=96 => $function::<96>($($argument),*),
            _ => $function::<128>($($argument),*),
        }
    };
}

/// One thread's part of a budget. Its steps are its own, so no result depends on timing.
pub struct Allowance<'a> {
    meter: &'a Meter,
    limit: u64,
    pub spent: u64,
}

impl<'a> Allowance<'a> {
    pub fn new(meter: &'a Meter, limit: u64) -> Self {
        Self {
            meter,
            limit,
            spent: 0,
        }
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub fn check(&self) -> Result<(), Stop> {
        self.meter.check()?;
        if self.left() > 0 {
            Ok(())
        } else {
            Err(Stop::StepLimit)
        }
    }

    fn spend(&mut self, rows: u64, width: usize) {
        /// What finding a row costs, in numbers.
        const OVERHEAD: u64 = 32;
        const NUMBERS_PER_STEP: u64 = 512;
        self.spent += rows * (width as u64 + OVERHEAD) / NUMBERS_PER_STEP;
    }
}

/// A run of training.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub passes: usize,
    /// About how much is taken off each count. Moves that explain little then fade away.
    pub discount: f32,
    /// How many standard deviations are taken off as well. Of the many automata that give nearly one
    /// distribution, this leads to one with few moves.
    pub pressure: f32,
}

/// The last course of an automaton.
pub const SETTLE: Course = Course {
    passes: 12,
    discount: 1.0,
    pressure: 0.0,
};

/// Refuses a sample of positive rows that cannot be trained on.
pub fn check(sample: &Sample) -> Result<(), LearnError> {
    if sample.is_empty() {
        return Err(LearnError::NoPositives);
    }
    let symbols = sample.alphabet().len();
    Ok(LimitError::check(
        "the alphabet",
        symbols,
        MAX_SYMBOLS,
        "symbols",
    )?)
}

#[derive(Clone, Debug)]
pub struct Trained {
    pub counts: Counts,
    /// In nats, before the last update.
    pub log_likelihood: f64,
}

impl Trained {
    pub fn parameters(&self) -> f64 {
        self.counts.parameters().into_iter().map(f64::from).sum()
    }

    /// The log likelihood, less the cost of the parameters.
    pub fn score(&self) -> f64 {
        self.log_likelihood - f64::from(PARAMETER_COST) * self.parameters()
    }
}

/// Trains until the course or the allowance ends, and for one pass at least.
pub fn train(
    counts: &Counts,
    corpus: &Corpus<'_>,
    course: Course,
    allowance: &mut Allowance<'_>,
) -> Trained {
    with_width!(counts.states(), train_at(counts, corpus, course, allowance))
}

/// For each pair of states, the lesser first, about how much log likelihood their merge would lose.
pub fn merge_losses(
    counts: &Counts,
    corpus: &Corpus<'_>,
    allowance: &mut Allowance<'_>,
) -> Vec<(usize, usize, f32)> {
    with_width!(counts.states(), merge_losses_at(counts, corpus, allowance))
}

fn train_at<const N: usize>(
    counts: &Counts,
    corpus: &Corpus<'_>,
    course: Course,
    allowance: &mut Allowance<'_>,
) -> Trained {
    let mut dense = Dense::<N>::new(counts);
    let mut previous = vec![[FLOOR; N]; counts.symbols * dense.states + 2];
    let mut pass = 0;
    loop {
        dense.normalise();
        let (log_likelihood, rows) = kernels::expect(&mut dense.tables, corpus);
        allowance.spend(rows + ROWS_PER_UPDATE * previous.len() as u64, N);
        for (chances, gradient) in dense.rows() {
            update(chances, gradient, |chance, slope| chance * slope);
        }
        if pass + 1 >= course.passes || allowance.check().is_err() {
            return Trained {
                counts: dense.to_counts(),
                log_likelihood,
            };
        }
        let momentum = pass as f32 / (pass as f32 + MOMENTUM_DELAY);
        for ((counts, _), previous) in dense.rows().zip(&mut previous) {
            extrapolate(counts, previous, course, momentum);
        }
        pass += 1;
    }
}

/// Discounts `counts`, and carries on their change since `previous`, which they then replace.
fn extrapolate<const N: usize>(
    counts: &mut Vector<N>,
    previous: &mut Vector<N>,
    course: Course,
    momentum: f32,
) {
    for (count, previous) in counts.iter_mut().zip(previous) {
        let old = *previous;
        let discount = course.discount + course.pressure * count.sqrt();
        let new = FLOOR + *count * (count.max(FLOOR) / (*count + discount + FLOOR));
        // This is near (new / old) to the power of the momentum, but bounded.
        let change = momentum * (new - old);
        *count = new * ((new + old + change) / (new + old - change));
        *previous = new;
    }
}

fn merge_losses_at<const N: usize>(
    counts: &Counts,
    corpus: &Corpus<'_>,
    allowance: &mut Allowance<'_>,
) -> Vec<(usize, usize, f32)> {
    let mut dense = Dense::<N>::new(counts);
    let visits = dense.normalise();
    let shares = Vec::from_iter(visits.map(|ours| visits.map(|theirs| ours / (ours + theirs))));
    let mut gains = vec![[0.0; N]; N];
    let rows = kernels::judge_merges(&dense.tables, corpus, &shares, &mut gains);
    allowance.spend(rows, N);
    let pairs = (0..dense.states).flat_map(|later| (0..later).map(move |first| (first, later)));
    pairs
        .map(|(a, b)| (a, b, -gains[a][b] - gains[b][a]))
        .collect()
}

/// Tables that hold counts and probabilities by turns.
struct Dense<const N: usize> {
    tables: Tables<N>,
    states: usize,
}

impl<const N: usize> Dense<N> {
    fn new(counts: &Counts) -> Self {
        let states = counts.states();
        let mut tables = Tables {
            matrices: vec![Matrix::ZERO; counts.symbols],
            starts: [0.0; N],
            stops: [FLOOR; N],
            anywhere: [0.0; N],
            start_gradient: [0.0; N],
            stop_gradient: [0.0; N],
        };
        update(&mut tables.starts, &counts.starts, |_, count| FLOOR + count);
        update(&mut tables.stops, &counts.stops, |_, count| FLOOR + count);
        for matrix in &mut tables.matrices {
            matrix.by_target[..states].fill([FLOOR; N]);
        }
        for step in &counts.moves {
            tables.matrices[step.symbol.index()].by_target[step.to][step.from] += step.count;
        }
        Self { tables, states }
    }

    /// Each vector of parameters, with its gradient.
    fn rows(&mut self) -> impl Iterator<Item = (&mut Vector<N>, &Vector<N>)> {
        let Self { tables, states } = self;
        let matrices = tables.matrices.iter_mut();
        let moves = matrices
            .flat_map(|matrix| matrix.by_target[..*states].iter_mut().zip(&matrix.gradient));
        moves.chain([
            (&mut tables.starts, &tables.start_gradient),
            (&mut tables.stops, &tables.stop_gradient),
        ])
    }

    /// Turns counts into probabilities, with no gradient yet. Returns the visits to each state.
    fn normalise(&mut self) -> Vector<N> {
        let Self { tables, states } = self;
        let mut visits = tables.stops;
        for matrix in &tables.matrices {
            for counts in &matrix.by_target[..*states] {
                update(&mut visits, counts, |sum, count| sum + count);
            }
        }
        let scales = visits.map(f32::recip);
        for matrix in &mut tables.matrices {
            for counts in &mut matrix.by_target[..*states] {
                update(counts, &scales, |count, scale| count * scale);
            }
            matrix.prepare(*states);
        }
        update(&mut tables.stops, &scales, |count, scale| count * scale);
        tables.anywhere = visits;
        for counts in [&mut tables.starts, &mut tables.anywhere] {
            counts[*states..].fill(0.0);
            let total: f32 = counts.iter().sum();
            counts.iter_mut().for_each(|count| *count /= total);
        }
        tables.start_gradient = [0.0; N];
        tables.stop_gradient = [0.0; N];
        visits
    }

    fn to_counts(&self) -> Counts {
        let Self { tables, states } = self;
        let mut moves = Vec::new();
        for (symbol, matrix) in Symbol::range(tables.matrices.len()).zip(&tables.matrices) {
            for (to, counts) in matrix.by_target[..*states].iter().enumerate() {
                let kept = counts
                    .iter()
                    .enumerate()
                    .filter(|part| *part.1 >= MIN_COUNT);
                moves.extend(kept.map(|(from, &count)| Move {
                    from,
                    symbol,
                    to,
                    count,
                }));
            }
        }
        let kept = |counts: &Vector<N>| {
            let keep = |&count: &f32| if count >= MIN_COUNT { count } else { 0.0 };
            counts[..*states].iter().map(keep).collect()
        };
        let counts = Counts {
            symbols: tables.matrices.len(),
            starts: kept(&tables.starts),
            stops: kept(&tables.stops),
            moves,
        };
        let mut numbers = 0..;
        let number = |visits| (visits >= MIN_VISITS).then(|| numbers.next()).flatten();
        counts.renumbered(&Vec::from_iter(counts.visits().into_iter().map(number)))
    }
}
