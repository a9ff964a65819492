//! The fast passes against their definitions.

use gi_core::internal::random;
use gi_core::strategies::seeded;
use gi_core::{Alphabet, Budget, Sample, Symbol};
use proptest::prelude::*;

use super::corpus::Corpus;
use super::counts::Counts;
use super::ensemble::average;
use super::training::{Allowance, Course, Trained, merge_losses, train};

const SYMBOLS: usize = 3;

fn sample_of(words: &[Vec<usize>]) -> Sample {
    let mut sample = Sample::new(Alphabet::new(["a", "b", "c"]));
    for word in words {
        let word = Vec::from_iter(word.iter().copied().map(Symbol::from_index));
        sample.push(&word, true).unwrap();
    }
    sample
}

fn words() -> impl Strategy<Value = Vec<Vec<usize>>> {
    prop::collection::vec(prop::collection::vec(0..SYMBOLS, 0..6), 1..30)
}

/// Counts large enough that rounding and smoothing change little.
fn random_counts(states: usize, seed: u64) -> Counts {
    let mut counts = Counts::uniform(SYMBOLS).split(states, &mut random::stream(seed, 0));
    for (state, stop) in counts.stops.iter_mut().enumerate() {
        *stop = 1e6 * (1 + state % 4) as f32;
    }
    counts.starts.iter_mut().for_each(|start| *start *= 1e6);
    counts.moves.iter_mut().for_each(|step| step.count *= 1e6);
    counts
}

fn one_pass(counts: &Counts, sample: &Sample) -> Trained {
    let course = Course {
        passes: 1,
        discount: 0.0,
        pressure: 0.0,
    };
    let meter = Budget::unlimited().start();
    train(
        counts,
        &Corpus::new(sample),
        course,
        &mut Allowance::new(&meter, u64::MAX),
    )
}

/// By `Pfa`'s own forward algorithm, string by string.
fn log_likelihood(members: &[Counts], sample: &Sample) -> f64 {
    let pfa = average(members, sample.alphabet()).unwrap();
    pfa.log2_probabilities(sample).iter().sum::<f64>() * std::f64::consts::LN_2
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_pass_gives_the_likelihood(words in words(), states in 1..40usize, seed: u64) {
        let sample = sample_of(&words);
        let counts = random_counts(states, seed);
        let fast = one_pass(&counts, &sample).log_likelihood;
        prop_assert!((fast / log_likelihood(&[counts], &sample) - 1.0).abs() < 2e-3);
    }

    /// A move's expected count, less its share of its state's visits, is the slope of the log
    /// likelihood in the logarithm of its weight.
    #[test]
    fn a_pass_gives_the_expected_counts(words in words(), seed: u64, index in 0..27usize) {
        const NUDGE: f32 = 0.02;
        let sample = sample_of(&vec![words; 50].concat());
        let counts = random_counts(3, seed);
        let step = counts.moves[index];
        let expected = one_pass(&counts, &sample).counts;
        prop_assume!(expected.states() == 3);
        let mut same = expected.moves.iter();
        let same = same.find(|other| (other.from, other.symbol, other.to) == (step.from, step.symbol, step.to));
        let share = expected.visits()[step.from] * step.count / counts.visits()[step.from];
        let fast = f64::from(same.map_or(0.0, |same| same.count) - share);
        let [low, high] = [-NUDGE, NUDGE].map(|nudge| {
            let mut nudged = counts.clone();
            nudged.moves[index].count *= nudge.exp();
            log_likelihood(&[nudged], &sample)
        });
        let slope = (high - low) / f64::from(2.0 * NUDGE);
        prop_assert!((fast - slope).abs() < 0.2 + 0.01 * slope.abs(), "{fast}, {slope}");
    }

    #[test]
    fn a_split_changes_nothing_and_costs_nothing_to_undo(words in words(), seed: u64) {
        let sample = sample_of(&words);
        let counts = random_counts(3, seed);
        let split = counts.split(4, &mut random::stream(seed, 1));
        let meter = Budget::unlimited().start();
        let losses = merge_losses(&split, &Corpus::new(&sample), &mut Allowance::new(&meter, u64::MAX));
        // The last state is the copy of the first.
        prop_assert!(losses.iter().any(|&(a, b, loss)| (a, b) == (0, 3) && loss.abs() < 0.01));
        let [before, after] = [counts, split].map(|counts| log_likelihood(&[counts], &sample));
        prop_assert!((before / after - 1.0).abs() < 1e-4);
    }

    #[test]
    fn an_ensemble_is_the_mean_of_its_members(word in prop::collection::vec(0..SYMBOLS, 0..6), seed: u64) {
        let sample = sample_of(&[word]);
        let members = [random_counts(2, seed), random_counts(5, !seed)];
        let [first, second] = members.clone().map(|member| log_likelihood(&[member], &sample).exp());
        let mean = log_likelihood(&members, &sample).exp();
        prop_assert!((2.0 * mean / (first + second) - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_long_string_starts_and_stops_once() {
    let sample = sample_of(&[Vec::from_iter((0..5000).map(|place| place % SYMBOLS))]);
    let counts = one_pass(&Counts::uniform(SYMBOLS), &sample).counts;
    for (count, expected) in [
        (counts.starts[0], 1.0),
        (counts.stops[0], 1.0),
        (counts.visits()[0], 5001.0),
    ] {
        assert!((count / expected - 1.0).abs() < 1e-3, "{count}");
    }
}
