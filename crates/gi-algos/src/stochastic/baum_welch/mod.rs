//! Learning a nondeterministic probabilistic automaton by expectation-maximisation.

mod corpus;
mod counts;
mod ensemble;
mod kernels;
mod race;
mod search;
#[cfg(test)]
mod tests;
mod training;

use gi_core::internal::{random, threads};
use gi_core::{Budget, Learned, Learner, Pfa, Sample, Stop};

use self::corpus::Corpus;
use self::counts::Counts;
pub use self::ensemble::Ensemble;
use self::race::Race;
pub(super) use self::race::Shortfall;
use self::search::Search;
use self::training::{Allowance, Course, MAX_ENTRIES, SETTLE, Trained, WIDTHS, check, train};
use super::with_time_to_spare;
use crate::LearnError;

/// The range of the default limit. Its top is some twenty seconds on two cores.
const MIN_DEFAULT_STEPS: u64 = 30_000_000;
const MAX_DEFAULT_STEPS: u64 = 1_400_000_000;
/// The searches, which run side by side.
const SEARCHES: u64 = 2;
/// How many automata each may add to the ensemble.
const FINALISTS: usize = 2;
/// What a finalist goes through before it settles.
const TRIM: Course = Course {
    passes: 12,
    discount: 0.5,
    pressure: 0.15,
};
/// A member's score is below the best by at most so many nats for each parameter.
const TOLERANCE: f64 = 0.5;
/// Automata of one size whose log likelihoods are within so many nats are taken for the same.
const SAME: f64 = 1.0;

/// Baum-Welch: learn a probabilistic automaton whose state is hidden, as in a hidden Markov model,
/// from positive strings. It finds the number of states itself, up to 128.
///
/// Two searches run from different seeds. A round splits states, trains by expectation-maximisation,
/// and merges the states that the sample does not tell apart. The model is the mean of up to four of the
/// best automata, laid side by side in one [`Pfa`].
///
/// **Guarantees.** Training finds a local optimum only. The weights are expected counts, with
/// [`Smoothing::BACKOFF`](crate::Smoothing::BACKOFF), so every string has a positive probability; a rare
/// row may owe that to the smoothing alone. Negative and unlabelled rows, and the order of the rows,
/// play no part. The same seed gives the same model on any number of threads, unless time runs out.
///
/// **Costs.** A pass visits each node of the prefix tree, in time linear in the states and in those that
/// are likely there. Of a tree of over a million nodes, it reads an even part of that size. A step of
/// the budget is about 400 multiplications, and unless time or steps are limited, the limit grows with
/// the tree from 30 to 1,400 million. When the budget runs out, the best automata so far get one more pass. More than 128 symbols
/// leave room for fewer states, and more than [`MAX_SYMBOLS`](Self::MAX_SYMBOLS) are refused.
///
/// **Source.** Baum, Petrie, Soules and Weiss (1970). Splitting and merging follow Petrov, Barrett,
/// Thibaux and Klein, "Learning accurate, compact, and interpretable tree annotation" (2006).
///
/// ```
/// use gi_algos::{BaumWelch, Learner, Sample};
///
/// let sessions = ["oc", "orc", "oc", "orrc", "oc", "orc", "oc", "orrrc"].repeat(100);
/// let pfa = BaumWelch::new().learn(&Sample::from_strs(sessions, [])?)?.model;
/// assert!((pfa.probability("oc".chars()) - 0.5).abs() < 0.02);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BaumWelch {
    seed: u64,
    budget: Budget,
}

impl BaumWelch {
    /// The widest alphabet: 8,192 symbols.
    pub const MAX_SYMBOLS: usize = training::MAX_SYMBOLS;

    /// The learner, with its default limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Learns, but a search gives up if it will not make up its `shortfall`.
    pub(super) fn race(
        &self,
        sample: &Sample,
        shortfall: Shortfall<'_>,
    ) -> Result<Learned<Pfa, Ensemble>, LearnError> {
        let meter = self.budget.start();
        let search_meter = with_time_to_spare(self.budget.clone()).start();
        let sample = sample.only_positives();
        check(&sample)?;
        let corpus = Corpus::new(&sample);
        let symbols = sample.alphabet().len();
        let fits = |width: &usize| symbols * width * width <= MAX_ENTRIES;
        let max_states = WIDTHS.into_iter().rfind(fits).unwrap_or(WIDTHS[0]);
        let budget = self.budget.clone().or_steps(default_steps(&corpus));
        let limit = budget.step_limit().unwrap_or(u64::MAX) / SEARCHES;
        let results = threads::map(&mut Vec::from_iter(0..SEARCHES), |&mut stream| {
            let mut search = Search {
                corpus: &corpus,
                max_states,
                rng: random::stream(self.seed, stream),
                // The last quarter is for the finalists.
                allowance: Allowance::new(&search_meter, limit / 4 * 3),
            };
            let mut race = Race::new(
                shortfall,
                sample.alphabet(),
                default_steps(&corpus) / SEARCHES,
            );
            let (found, stop) = search.run(symbols, &mut race);
            let left = if race.is_lost {
                0
            } else {
                limit.saturating_sub(search.allowance.spent)
            };
            let finalists = finish(&found, &corpus, Allowance::new(&meter, left));
            (finalists, stop)
        });
        let mut stops = results.iter().map(|result| result.1);
        let stop = stops.find(|stop| !stop.is_finished());
        let members = members(results.into_iter().flat_map(|result| result.0).collect());
        let alphabet = sample.alphabet().clone();
        Ok(Learned {
            model: ensemble::average(&members, &alphabet)?,
            report: Ensemble { alphabet, members },
            stop: stop.unwrap_or(Stop::of(meter.check())),
        })
    }
}

impl Learner<Sample> for BaumWelch {
    type Model = Pfa;
    type Report = Ensemble;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Pfa, Ensemble>, LearnError> {
        self.race(sample, &|_| 0.0)
    }
}

/// A larger corpus both takes longer to read and supports more states.
fn default_steps(corpus: &Corpus<'_>) -> u64 {
    let half = corpus.size as u64 / 2;
    (half * half).clamp(MIN_DEFAULT_STEPS, MAX_DEFAULT_STEPS)
}

/// Trains the first of `found` on the whole corpus, and more while they can be paid for.
fn finish(found: &[Counts], corpus: &Corpus<'_>, mut allowance: Allowance<'_>) -> Vec<Trained> {
    let mut finalists = Vec::new();
    for counts in found.iter().take(FINALISTS) {
        let trimmed = train(counts, corpus, TRIM, &mut allowance);
        finalists.push(train(&trimmed.counts, corpus, SETTLE, &mut allowance));
        if allowance.check().is_err() || allowance.left() < allowance.spent {
            break;
        }
    }
    finalists
}

/// The distinct finalists that are near the best, which is first.
fn members(mut finalists: Vec<Trained>) -> Vec<Counts> {
    finalists.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let least = finalists[0].score() - TOLERANCE * finalists[0].parameters();
    finalists.retain(|finalist| finalist.score() >= least);
    finalists.dedup_by(|a, b| {
        a.counts.states() == b.counts.states() && (a.log_likelihood - b.log_likelihood).abs() < SAME
    });
    finalists
        .into_iter()
        .map(|finalist| finalist.counts)
        .collect()
}
