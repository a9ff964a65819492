//! Finding what normal traces score under a model that did not learn from them.

use gi_core::internal::threads;
use gi_core::{AnomalyScore, Budget, Calibration, Learned, Pfa, Sample, Stop, Surprise};

use super::folds::{Folds, window_length};

/// The share of normal traces that may raise an alarm, unless another is chosen.
pub const DEFAULT_FALSE_ALARMS: f64 = 0.01;
/// The share of normal traces that have an event above the usual peak.
const PEAK_SHARE: f64 = 0.01;
/// With so many held-out traces above the threshold, its rate is known to within a fifth.
const WANTED_ALARMS: f64 = 30.0;
const MIN_FOLDS: usize = 5;
const MAX_FOLDS: usize = 20;
/// Keeps a trace that ties with the threshold below it, however its score is rounded.
const MARGIN: f64 = 1e-9;
/// Folds of larger samples are learned one after the other, to keep to the memory of one.
const MAX_PARALLEL_SYMBOLS: usize = 1 << 20;

/// Finds the thresholds of a model, by learning it again without each fold of its traces and scoring that fold.
///
/// **Guarantees.** If new normal traces are drawn as the old ones were, about the chosen share of them
/// score above the threshold. Fewer do where many tie with it. With n traces, no share below 1/(n + 1)
/// can be promised. The order of the rows plays no part, unless they are windows.
///
/// **Costs.** Up to five runs of the learner on four fifths of the sample. Folds are held out only
/// until 30 traces would be above the threshold, so 15,000 traces at 1% take one run.
///
/// **Source.** The rank of the threshold is that of conformal prediction.
#[derive(Clone, Debug)]
pub struct Calibrator {
    false_alarms: f64,
    max_runs: usize,
    seed: u64,
    budget: Budget,
}

impl Default for Calibrator {
    fn default() -> Self {
        Self {
            false_alarms: DEFAULT_FALSE_ALARMS,
            max_runs: MIN_FOLDS,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }
}

/// A held-out trace.
struct Judged {
    /// Under the model that did not see it, and under the final one. The higher score counts: else a
    /// common trace that the final model finds a little stranger would raise an alarm every time.
    surprises: [Surprise; 2],
    copies: u64,
}

impl Calibrator {
    /// A calibrator for 1% of false alarms.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the share of normal traces that may raise an alarm, from 0 to 1.
    #[must_use]
    pub fn false_alarms(mut self, share: f64) -> Self {
        self.false_alarms = share;
        self
    }

    /// Limits the runs of a slow learner. Fewer traces are then held out.
    #[must_use]
    pub fn max_runs(mut self, runs: usize) -> Self {
        self.max_runs = runs.max(1);
        self
    }

    /// Sets the seed that deals the traces, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. The runs share its time, and each gets its step limit.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Calibrates `pfa`, which `learn` made from the positive rows of `sample`. The result is `None` if
    /// there is only one, or if time ran out before any fold was scored.
    pub fn run<R, E: Send>(
        &self,
        pfa: &Pfa,
        sample: &Sample,
        learn: impl Fn(&Sample, Budget) -> Result<Learned<Pfa, R>, E> + Sync,
    ) -> Result<Option<Calibration>, E> {
        let meter = self.budget.start();
        let sample = sample.only_positives();
        let Some((folds, runs)) = self.plan(&sample) else {
            return Ok(None);
        };
        let folds = Folds::new(&sample, folds, self.seed);
        let judge_fold = |fold: usize| {
            let (rest, held_out) = folds.split(fold);
            if meter.check().is_err() || rest.is_empty() {
                return Ok(Vec::new());
            }
            let learned = learn(&rest, meter.remaining())?;
            Ok(match learned.stop {
                Stop::Finished | Stop::StepLimit => judge(&held_out, &learned.model, pfa),
                _ => Vec::new(),
            })
        };
        let judged: Vec<Vec<Judged>> = if sample.symbol_count() <= MAX_PARALLEL_SYMBOLS {
            threads::try_map_with(runs, || (), |(), fold| judge_fold(fold))?
        } else {
            (0..runs).map(judge_fold).collect::<Result<_, E>>()?
        };
        Ok(self.calibration(&Vec::from_iter(judged.into_iter().flatten())))
    }

    /// How many folds there are, and how many of them are held out.
    fn plan(&self, sample: &Sample) -> Option<(usize, usize)> {
        let traces = sample.count_of(&true);
        let overlap = window_length(sample).unwrap_or(1).max(1) as f64;
        let wanted = overlap * WANTED_ALARMS / self.false_alarms.min(PEAK_SHARE);
        let folds = ((traces as f64 / wanted) as usize).clamp(MIN_FOLDS, MAX_FOLDS);
        let folds = traces.min(folds as u64) as usize;
        let runs = (wanted * folds as f64 / traces as f64).ceil() as usize;
        (traces > 1).then(|| (folds, runs.clamp(1, folds.min(self.max_runs))))
    }

    fn calibration(&self, judged: &[Judged]) -> Option<Calibration> {
        let level = |score: AnomalyScore, usual_peak: f64, share: f64| {
            let scores = judged.iter().map(|trace| {
                let [unseen, seen] = trace
                    .surprises
                    .map(|surprise| surprise.score(score, usual_peak));
                (unseen.max(seen), trace.copies)
            });
            Some(upper_quantile(scores.collect(), share)? + MARGIN)
        };
        let usual_peak = level(AnomalyScore::Max, 0.0, PEAK_SHARE)?;
        let threshold = |&score| Some((score, level(score, usual_peak, self.false_alarms)?));
        Some(Calibration {
            usual_peak,
            false_alarms: self.false_alarms,
            traces: judged.iter().map(|trace| trace.copies).sum(),
            thresholds: AnomalyScore::ALL.iter().filter_map(threshold).collect(),
        })
    }
}

fn judge(held_out: &Sample, without: &Pfa, whole: &Pfa) -> Vec<Judged> {
    // What was never seen is stranger to a model that has seen more. An unknown event shows by how much.
    let unknown = |pfa: &Pfa| pfa.walk().read(None);
    let growth = (unknown(whole) / unknown(without)).max(1.0);
    let surprises = without
        .surprises(held_out)
        .into_iter()
        .zip(whole.surprises(held_out));
    let judged = surprises
        .zip(held_out.rows())
        .map(|((unseen, seen), row)| Judged {
            surprises: [unseen.scaled(growth), seen],
            copies: row.count.into(),
        });
    judged.collect()
}

/// The least of the scores that one more draw is above with a chance of at most `share`, or else the highest.
fn upper_quantile(mut scores: Vec<(f64, u64)>, share: f64) -> Option<f64> {
    scores.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let total: u64 = scores.iter().map(|score| score.1).sum();
    let rank = (share * (total + 1) as f64) as u64;
    let mut counted = 0;
    let reached = scores.iter().find(|score| {
        counted += score.1;
        counted >= rank
    });
    reached.or(scores.last()).map(|score| score.0)
}
