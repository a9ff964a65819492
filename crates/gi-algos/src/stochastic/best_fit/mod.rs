//! Choosing a probabilistic model by how well it predicts held-out strings.

mod candidate;
mod held_out;

use gi_core::internal::threads;
use gi_core::{Budget, Learned, Learner, Meter, Pfa, Sample, Stop};

pub use self::candidate::{BestFitReport, Candidate, Trial};
use self::held_out::{Entry, HeldOut};
use super::baum_welch::BaumWelch;
use super::with_time_to_spare;
use crate::LearnError;

/// The significances that ALERGIA is tried at, the usual one first. Higher ones memorise rare traces.
const ALPHAS: [f64; 3] = [0.05, 0.001, 0.000_01];
/// The n of n-grams rises until so many in a row are no better, or to the most.
const PATIENCE: usize = 2;
const MAX_K: usize = 12;
/// With fewer symbols, Baum-Welch could hardly show that it is better.
const MIN_HIDDEN_SYMBOLS: u64 = 2000;

/// Learn the probabilistic automaton that predicts held-out strings best: an n-gram model, one by
/// [`Alergia`](crate::Alergia) or one by [`BaumWelch`], with its parameter and its smoothing.
///
/// ALERGIA at its usual significance is kept, unless another deterministic model is clearly better,
/// by two standard errors, or is no worse with fewer states. Baum-Welch, whose model is hard to read,
/// must be clearly better than all of them, or better with half the states. The winner is then
/// estimated from the whole sample.
///
/// **Guarantees.** Every string has a positive probability. Negative and unlabelled rows play no part.
/// The same sample and seed give the same model on any number of threads, unless time runs out.
///
/// **Costs.** About ten quick learners on up to ten folds, and [`BaumWelch`] on one, which takes most
/// of the time unless it stays far behind and gives up.
/// They see at most some two million symbols. Each gets the steps that are left, less one
/// for each symbol that earlier ones read. When the budget runs out, the best so far wins, and
/// estimating it is not cut short.
///
/// **Source.** Cross-validation, with paired differences for the standard error.
///
/// ```
/// use gi_algos::{BestFit, Learner, Sample};
///
/// let sessions = ["oc", "orc", "oc", "orrc", "oc", "orc", "oc", "orrrc"].repeat(10);
/// let learned = BestFit::new().learn(&Sample::from_strs(sessions, [])?)?;
/// assert!(learned.model.as_dfa().is_some());
/// assert!((learned.model.probability("oc".chars()) - 0.5).abs() < 0.1);
/// println!("{}", learned.report);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BestFit {
    seed: u64,
    budget: Budget,
}

impl BestFit {
    /// The learner, in which each candidate has its own default limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of the folds and of Baum-Welch, which is 0 by default.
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
}

impl Learner<Sample> for BestFit {
    type Model = Pfa;
    type Report = BestFitReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Pfa, BestFitReport>, LearnError> {
        let meter = with_time_to_spare(self.budget.clone()).start();
        let sample = sample.only_positives();
        if sample.is_empty() {
            return Err(LearnError::NoPositives);
        }
        let mut entries = Vec::new();
        let mut stop = Stop::Finished;
        if let Some(held_out) = HeldOut::new(&sample, self.seed) {
            stop = try_deterministic(&held_out, &meter, &mut entries)?;
            if stop.is_finished()
                && held_out.symbol_count() >= MIN_HIDDEN_SYMBOLS
                && sample.alphabet().len() <= BaumWelch::MAX_SYMBOLS
            {
                meter.report("candidates", entries.len() as u64, None);
                let hidden = held_out.try_out(Candidate::BaumWelch, &entries, meter.remaining())?;
                entries.push(hidden);
            }
        }
        let winner = winner(&entries);
        // A loser that reached its own default limit is no reason to say that the run was cut short.
        let is_limited = self.budget.step_limit().is_some();
        for entry in &entries {
            let has_won = winner.is_some_and(|winner| winner.trial == entry.trial);
            if stop.is_finished() && (has_won || is_limited || entry.stop != Stop::StepLimit) {
                stop = entry.stop;
            }
        }
        let report = BestFitReport {
            chosen: winner.map(|entry| entry.trial),
            trials: entries.iter().map(|entry| entry.trial).collect(),
            ensemble: winner.and_then(|entry| entry.ensemble.clone()),
        };
        Ok(Learned {
            model: report.refit(&sample, Budget::unlimited())?.model,
            report,
            stop,
        })
    }
}

/// Adds the entries of n-grams and ALERGIA, one at least.
fn try_deterministic(
    held_out: &HeldOut,
    meter: &Meter,
    entries: &mut Vec<Entry>,
) -> Result<Stop, LearnError> {
    for k in 1..=MAX_K {
        entries.push(held_out.try_out(Candidate::KTestable { k }, &[], meter.remaining())?);
        meter.report("candidates", entries.len() as u64, None);
        if let Err(stop) = meter.spend(held_out.symbol_count()) {
            return Ok(stop);
        }
        let (earlier, latest) = entries.split_at(k.saturating_sub(PATIENCE));
        let least = |entries: &[Entry]| entries.iter().map(Entry::bits).fold(f64::MAX, f64::min);
        if least(earlier) <= least(latest) {
            break;
        }
    }
    let mut candidates = ALPHAS.map(|alpha| Candidate::Alergia { alpha });
    let try_out = |candidate: &mut Candidate| held_out.try_out(*candidate, &[], meter.remaining());
    for entry in threads::map(&mut candidates, try_out) {
        entries.push(entry?);
    }
    let steps = ALPHAS.len() as u64 * held_out.symbol_count();
    Ok(Stop::of(meter.spend(steps)))
}

fn winner(entries: &[Entry]) -> Option<&Entry> {
    let deterministic = || entries.iter().filter(|entry| entry.ensemble.is_none());
    let best = deterministic().min_by(|a, b| a.bits().total_cmp(&b.bits()))?;
    let usual = Candidate::Alergia { alpha: ALPHAS[0] };
    let usual = deterministic().find(|entry| entry.trial.candidate == usual);
    let standard = usual
        .filter(|usual| !best.is_clearly_better(usual))
        .unwrap_or(best);
    let as_good = deterministic().filter(|entry| entry.bits() <= standard.bits());
    let simplest = as_good.min_by_key(|entry| entry.trial.states)?;
    let hidden = entries.iter().find(|entry| {
        entry.ensemble.as_ref().is_some_and(|ensemble| {
            let is_small = 2 * ensemble.member_states()[0] <= simplest.trial.states;
            entry.is_clearly_better(best) || (is_small && entry.is_better(best))
        })
    });
    hidden.or(Some(simplest))
}
