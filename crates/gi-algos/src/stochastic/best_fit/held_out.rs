//! Scoring candidates on strings that they did not learn from.

use gi_core::{Budget, Pfa, Sample, Smoothing, Stop};

use super::candidate::{Candidate, Trial};
use crate::LearnError;
use crate::anomaly::folds::Folds;
use crate::stochastic::baum_welch::Ensemble;

/// A fold has a fifth of the strings, or less if it still has [`ENOUGH_STRINGS`].
const MIN_FOLDS: u64 = 5;
const MAX_FOLDS: u64 = 10;
/// Folds are held out until they have so many strings or so many symbols.
const ENOUGH_STRINGS: u64 = 2000;
const ENOUGH_SYMBOLS: usize = 50_000;
/// The choice is made on a part of a sample that has more symbols than this.
const MAX_SYMBOLS: usize = 1 << 21;
/// The strengths of smoothing, from the usual one downward, and upward.
const WEAKER: [f64; 4] = [1.0, 0.3, 0.1, 0.03];
const STRONGER: [f64; 2] = [3.0, 10.0];
/// The standard errors of a clear gain.
const CLEAR: f64 = 2.0;

/// A row's cost in bits, and its copies.
type Cost = (f64, f64);

/// A candidate with its scores.
pub struct Entry {
    pub trial: Trial,
    pub ensemble: Option<Ensemble>,
    pub stop: Stop,
    /// The held-out rows, fold by fold.
    costs: Vec<Cost>,
}

impl Entry {
    pub fn bits(&self) -> f64 {
        total(&self.costs)
    }

    pub fn is_better(&self, other: &Self) -> bool {
        is_better(&self.costs, &other.costs, 0.0)
    }

    pub fn is_clearly_better(&self, other: &Self) -> bool {
        is_better(&self.costs, &other.costs, CLEAR)
    }
}

/// Whether `ours` save more than so many standard errors, on the rows that both have.
fn is_better(ours: &[Cost], theirs: &[Cost], errors: f64) -> bool {
    let pairs = ours.iter().zip(theirs);
    let gains = Vec::from_iter(pairs.map(|(ours, theirs)| (theirs.0 - ours.0, ours.1)));
    let mean = total(&gains) / gains.iter().map(|gain| gain.1).sum::<f64>();
    let square = |&(gain, copies): &Cost| copies * (gain - mean) * (gain - mean);
    total(&gains) > errors * gains.iter().map(square).sum::<f64>().sqrt()
}

fn total(costs: &[Cost]) -> f64 {
    costs.iter().map(|(bits, copies)| bits * copies).sum()
}

pub struct HeldOut {
    /// For each fold, the rows outside it and those in it.
    splits: Vec<(Sample, Sample)>,
    seed: u64,
}

impl HeldOut {
    /// Deals the rows of `sample`, which are positive. Gives `None` if there are too few.
    pub fn new(sample: &Sample, seed: u64) -> Option<Self> {
        let parts = sample.symbol_count().div_ceil(MAX_SYMBOLS);
        let part = (parts > 1).then(|| Folds::new(sample, parts, seed).split(0).1);
        let sample = part.as_ref().unwrap_or(sample);
        let strings = sample.count_of(&true);
        let count = (strings / ENOUGH_STRINGS).clamp(MIN_FOLDS, MAX_FOLDS) as usize;
        let folds = Folds::new(sample, count, seed);
        let mut splits = Vec::new();
        let mut held_strings = 0;
        let mut held_symbols = 0;
        for fold in 0..count {
            let (rest, held_out) = folds.split(fold);
            held_strings += held_out.count_of(&true);
            held_symbols += held_out.symbol_count();
            if !rest.is_empty() && !held_out.is_empty() {
                splits.push((rest, held_out));
            }
            if held_strings >= ENOUGH_STRINGS || held_symbols >= ENOUGH_SYMBOLS {
                break;
            }
        }
        (!splits.is_empty()).then_some(Self { splits, seed })
    }

    /// The symbols that a candidate reads.
    pub fn symbol_count(&self) -> u64 {
        let symbols = self.splits.iter().map(|split| split.0.symbol_count());
        symbols.sum::<usize>() as u64
    }

    /// Scores `candidate` at the smoothing that suits it. Baum-Welch is slow: it gets one fold, and
    /// gives up if it stays far behind one of the `rivals` there.
    pub fn try_out(
        &self,
        candidate: Candidate,
        rivals: &[Entry],
        budget: Budget,
    ) -> Result<Entry, LearnError> {
        let meter = budget.start();
        let rows = self.splits[0].1.len();
        let bits = rivals.iter().map(|rival| total(&rival.costs[..rows]));
        let least = bits.fold(f64::INFINITY, f64::min);
        let shortfall = |model: Pfa| {
            let smoothed = self.best_smoothing(&[model]);
            smoothed.map_or(0.0, |(_, costs)| total(&costs) / least - 1.0)
        };
        let learn = |rest, budget| candidate.learn(rest, self.seed, budget, &shortfall);
        let first = learn(&self.splits[0].0, budget)?;
        let states = first.model.state_count();
        let mut models = vec![first.model];
        for (rest, _) in self.splits[1..].iter().filter(|_| first.report.is_none()) {
            models.push(learn(rest, meter.remaining())?.model);
        }
        let (smoothing, costs) = self.best_smoothing(&models)?;
        let fold = &self.splits[0].1;
        let events = fold
            .rows()
            .map(|row| f64::from(row.count) * (row.word.len() + 1) as f64);
        let perplexity = (total(&costs[..fold.len()]) / events.sum::<f64>()).exp2();
        Ok(Entry {
            trial: Trial {
                candidate,
                smoothing,
                states,
                perplexity,
            },
            ensemble: first.report,
            stop: first.stop,
            costs,
        })
    }

    /// The strength of smoothing that suits `models`, which are those of the first folds, and its costs.
    fn best_smoothing(&self, models: &[Pfa]) -> Result<(f64, Vec<Cost>), LearnError> {
        let mut best = (WEAKER[0], self.costs(models, WEAKER[0])?);
        // Strong smoothing distorts common strings, and a few strange ones can make it look good.
        for (strengths, errors) in [(&WEAKER[1..], 0.0), (&STRONGER[..], CLEAR)] {
            for &strength in strengths {
                let costs = self.costs(models, strength)?;
                if !is_better(&costs, &best.1, errors) {
                    break;
                }
                best = (strength, costs);
            }
        }
        Ok(best)
    }

    fn costs(&self, models: &[Pfa], strength: f64) -> Result<Vec<Cost>, LearnError> {
        let mut costs = Vec::new();
        for (model, (_, fold)) in models.iter().zip(&self.splits) {
            let model = model
                .clone()
                .with_smoothing(Smoothing::Backoff { strength })?;
            let rows = model.log2_probabilities(fold).into_iter().zip(fold.rows());
            costs.extend(rows.map(|(log2, row)| (-log2, f64::from(row.count))));
        }
        Ok(costs)
    }
}
