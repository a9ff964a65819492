//! The statistics that rank clauses in a beam.

use super::mdl::Counts;
use super::refine::{Statistic, Sums, Tally};

/// The weight in gain of the substitutions, beside that of the examples.
const PURITY_WEIGHT: f64 = 0.05;
/// The logarithm of the chance that a positive example lacks the pattern: about one in twenty.
const OUTLIER_NATS: f64 = -3.0;

/// `purity` is the positives' share of the substitutions. It decides while a clause covers everything.
pub(super) fn gain(all: Counts, covered: Counts, purity: f64) -> f64 {
    covered.positives as f64
        * ((covered.precision() / all.precision()).log2()
            + PURITY_WEIGHT * (purity / all.precision()).log2())
}

/// The mean root of a class's counts, and the variance of those roots.
fn moments(sums: &Sums, examples: usize, child: usize) -> (f64, f64) {
    /// Keeps a statistic finite where every example of a class has the same count.
    const LEAST_VARIANCE: f64 = 0.01;
    let examples = examples.max(1) as f64;
    let mean = f64::from(sums.transformed[child]) / examples;
    (
        mean,
        (sums.bindings[child] / examples - mean * mean).max(0.0) + LEAST_VARIANCE,
    )
}

pub(super) fn welch(all: Counts, tally: &Tally, child: usize) -> f64 {
    let positive = moments(&tally.positive, all.positives, child);
    let negative = moments(&tally.negative, all.negatives, child);
    (positive.0 - negative.0)
        / (positive.1 / all.positives as f64 + negative.1 / all.negatives.max(1) as f64).sqrt()
}

/// The log-likelihood ratio of the positives against chance. `tally` is over `tallied` of them, and
/// `expected` is the logarithm of the count by chance.
pub(super) fn surprise(
    all: Counts,
    tally: &Tally,
    child: usize,
    tallied: usize,
    expected: f64,
) -> f64 {
    let covered = tally.covered(child).positives;
    let zeros = (tallied - covered) as f64 * f64::from(Statistic::Logarithms.of(0.0));
    let observed = f64::from(tally.positive.transformed[child]) - zeros;
    observed - covered as f64 * expected + (all.positives - covered) as f64 * OUTLIER_NATS
}

/// Either class may carry the signal, so each counts only in its own direction. `expected` has
/// the mean count by chance in the positives, and in the negatives.
pub(super) fn departure(all: Counts, tally: &Tally, child: usize, expected: [f64; 2]) -> f64 {
    let variance = (moments(&tally.positive, all.positives, child).1
        + moments(&tally.negative, all.negatives, child).1)
        / 2.0;
    let excess = |sums: &Sums, examples: usize, expected: f64| {
        ((sums.bindings[child] / examples as f64).sqrt() - expected.sqrt())
            * (examples as f64 / variance).sqrt()
    };
    let above = excess(&tally.positive, all.positives, expected[0]);
    let below = -excess(&tally.negative, all.negatives, expected[1]);
    if above.max(below) < 0.0 {
        above.max(below)
    } else {
        (above.max(0.0).powi(2) + below.max(0.0).powi(2)).sqrt()
    }
}
