//! Confusion matrices and cross-validation.

use std::iter::Sum;

use gi_core::{Budget, Learned, Stop};
use rand::seq::SliceRandom;

use crate::task::{Task, TaskError};
use crate::theory::Theory;
use crate::{parallel, random};

/// How predictions compare with labels. It collects from `(label, prediction)` pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Confusion {
    /// Positive examples that are derived.
    pub true_positives: usize,
    /// Negative examples that are derived.
    pub false_positives: usize,
    /// Positive examples that are not.
    pub false_negatives: usize,
    /// Negative examples that are not.
    pub true_negatives: usize,
}

impl Confusion {
    /// The number of examples.
    pub fn total(self) -> usize {
        self.true_positives + self.true_negatives + self.errors()
    }

    /// The number of wrong predictions.
    pub fn errors(self) -> usize {
        self.false_positives + self.false_negatives
    }

    /// The share of right predictions, or 0 if there are no examples.
    pub fn accuracy(self) -> f64 {
        (self.total() - self.errors()) as f64 / self.total().max(1) as f64
    }
}

impl FromIterator<(bool, bool)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        let mut confusion = Self::default();
        for pair in pairs {
            *match pair {
                (true, true) => &mut confusion.true_positives,
                (false, true) => &mut confusion.false_positives,
                (true, false) => &mut confusion.false_negatives,
                (false, false) => &mut confusion.true_negatives,
            } += 1;
        }
        confusion
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            true_positives: a.true_positives + b.true_positives,
            false_positives: a.false_positives + b.false_positives,
            false_negatives: a.false_negatives + b.false_negatives,
            true_negatives: a.true_negatives + b.true_negatives,
        })
    }
}

/// Disjoint sets of a task's examples, each to be held out in turn.
///
/// ```
/// use gi_ilp::{Algorithm, Budget, Confusion, Folds, Task};
///
/// let facts = "big(a). big(b). big(c). small(d). small(e). small(f).";
/// let task = Task::parse(facts, "t(a). t(b). t(c).", "t(d). t(e). t(f).")?;
/// let learn = |train: &Task, budget| Algorithm::default().learn(train, 0, budget);
/// let results = Folds::stratified(&task, 3, 0)?.cross_validate(&task, &Budget::unlimited(), learn)?;
/// assert_eq!(results.iter().map(|fold| fold.held_out).sum::<Confusion>().accuracy(), 1.0);
/// # Ok::<(), gi_ilp::LearnError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds(Vec<Vec<usize>>);

/// One fold of a cross-validation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoldResult {
    /// What was learned from the other examples.
    pub theory: Theory,
    /// How it does on the fold.
    pub held_out: Confusion,
    /// Why learning ended.
    pub stop: Stop,
}

impl Folds {
    /// These sets of positions in `task`. There must be two or more, none empty, and no overlap.
    pub fn new(task: &Task, mut folds: Vec<Vec<usize>>) -> Result<Self, TaskError> {
        if folds.len() < 2 || folds.iter().any(Vec::is_empty) {
            return Err(TaskError::Folds(
                "cross-validation needs two folds or more, none of them empty".into(),
            ));
        }
        let mut taken = vec![false; task.examples.len()];
        if let Some(&bad) = folds
            .iter()
            .flatten()
            .find(|&&index| taken.get_mut(index).is_none_or(|taken| std::mem::replace(taken, true)))
        {
            let cause = task
                .atom(bad)
                .map_or(format!("there is no example {bad}"), |atom| format!("`{atom}` is in two folds"));
            return Err(TaskError::Folds(cause));
        }
        folds.iter_mut().for_each(|fold| fold.sort_unstable());
        Ok(Self(folds))
    }

    /// `count` random folds, each with about the task's share of positives.
    pub fn stratified(task: &Task, count: usize, seed: u64) -> Result<Self, TaskError> {
        let mut order: Vec<usize> = (0..task.examples.len()).collect();
        if count > order.len() {
            return Err(TaskError::Folds(format!("{} examples cannot fill {count} folds", order.len())));
        }
        order.shuffle(&mut random::stream(seed, 0));
        order.sort_by_key(|&index| task.examples[index].positive);
        Self::new(
            task,
            (0..count).map(|fold| order[fold..].iter().step_by(count).copied().collect()).collect(),
        )
    }

    /// The positions of each fold's examples.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// For each fold, learns from the other examples and scores on the fold. Folds run on all
    /// threads. They share the budget's time equally, and each gets its step limit.
    pub fn cross_validate<Report, E: Send + From<TaskError>>(
        &self,
        task: &Task,
        budget: &Budget,
        learn: impl Fn(&Task, Budget) -> Result<Learned<Theory, Report>, E> + Sync,
    ) -> Result<Vec<FoldResult>, E> {
        let (meter, threads) = (budget.start(), parallel::threads());
        let mut results = Vec::new();
        for wave in self.0.chunks(threads) {
            let mut share = meter.remaining();
            if let Some(time) = share.time_limit() {
                share = share.with_time(time / (self.0.len() - results.len()).div_ceil(threads) as u32);
            }
            results.extend(parallel::try_map_with(
                wave.len(),
                || (),
                |(), at| {
                    let is_held_out = |index| wave[at].binary_search(&index).is_ok();
                    let Learned { model, stop, .. } =
                        learn(&task.subset(|index| !is_held_out(index)), share.clone())?;
                    let held_out = model.score(&task.subset(is_held_out), &Budget::unlimited())?;
                    Ok::<_, E>(FoldResult { theory: model, held_out, stop })
                },
            )?);
            meter.report("folds", results.len() as u64, Some(self.0.len() as u64));
        }
        Ok(results)
    }
}
