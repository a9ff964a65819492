//! Cross-validation, for any number of classes.

use gi_core::Stop;
use gi_core::internal::random;
use rand::seq::SliceRandom;

use super::column::NULL;
use super::error::TableError;
use super::learn::RuleLearner;
use super::problem::Problem;
use super::rules::{RuleList, Scores};

/// The result of [`RuleLearner::cross_validate`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// Each fold that was run, in order; at least one.
    pub folds: Vec<Fold>,
    /// [`Stop::Finished`], unless the time ran out or the run was cancelled before the last fold began.
    pub stop: Stop,
}

/// One fold of a [`Validation`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fold {
    /// What was learned from the other rows.
    pub rules: RuleList,
    /// How it does on the fold.
    pub held_out: Scores,
    /// Why learning ended.
    pub stop: Stop,
}

impl Validation {
    /// The folds added up.
    pub fn total(&self) -> Scores {
        let mut total = Scores::default();
        for (actual, predicted, count) in self.folds.iter().flat_map(|fold| fold.held_out.counts())
        {
            total.add(actual, predicted, count);
        }
        total
    }
}

impl RuleLearner {
    /// Deals the rows that have a class into `count` random folds, with about the same share of each
    /// class, and scores each fold by the rules that the others give. The folds share the budget's
    /// time equally, and each gets its step limit.
    pub fn cross_validate(
        &self,
        problem: &Problem,
        count: usize,
    ) -> Result<Validation, TableError> {
        let mut rows =
            Vec::from_iter((0..problem.labels.len()).filter(|&row| problem.labels[row] != NULL));
        if !(2..=rows.len()).contains(&count) {
            let cause = format!(
                "has {} rows with a class, which cannot be split into {count} folds",
                rows.len()
            );
            return Err(TableError::Target {
                target: problem.target(),
                cause,
            });
        }
        rows.shuffle(&mut random::stream(self.seed, 1));
        rows.sort_by_key(|&row| problem.labels[row]);
        let meter = self.budget.start();
        let mut folds = Vec::new();
        for fold in 0..count {
            if let (Err(stop), true) = (meter.check(), fold > 0) {
                return Ok(Validation { folds, stop });
            }
            let mut training = problem.clone();
            rows.iter()
                .skip(fold)
                .step_by(count)
                .for_each(|&row| training.labels[row] = NULL);
            let mut share = meter.remaining();
            if let Some(time) = share.time_limit() {
                share = share.with_time(time.div_f64((count - fold) as f64));
            }
            let (rules, stop) = self.clone().budget(share).find(&training)?;
            let held_out =
                problem.score(&rules, |row| training.labels[row] != problem.labels[row])?;
            folds.push(Fold {
                rules,
                held_out,
                stop,
            });
            meter.report("folds", folds.len() as u64, Some(count as u64));
        }
        Ok(Validation {
            folds,
            stop: Stop::Finished,
        })
    }
}
