//! Estimating how a learner does on examples that it has not seen.

use std::convert::Infallible;

use rand::seq::SliceRandom;

use super::{Classifier, Confusion, Dataset};
use crate::internal::{random, threads};
use crate::{Budget, Learned, Stop};

/// Holds out each fold in turn, learns from the other examples, and scores the model on the fold.
///
/// ```
/// use gi_core::{CrossValidation, Dfa, Learned, Sample, Stop};
///
/// let sample = Sample::from_strs(["a", "aa", "aaa"], ["b", "bb", "bbb"])?;
/// let memorise = |train: &Sample, _budget| {
///     Ok::<_, std::convert::Infallible>(Learned { model: Dfa::prefix_tree(train), report: (), stop: Stop::Finished })
/// };
/// let validated = CrossValidation::new(3).run(&sample, memorise)?;
/// assert_eq!(validated.total().sensitivity(), Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CrossValidation {
    folds: Folds,
    seed: u64,
    budget: Budget,
}

#[derive(Clone, Debug)]
enum Folds {
    Stratified(usize),
    Given(Vec<Vec<usize>>),
}

impl Folds {
    fn count(&self) -> usize {
        match self {
            Self::Stratified(count) => *count,
            Self::Given(given) => given.len(),
        }
    }
}

/// The result of a [`CrossValidation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validated<Model> {
    /// Each fold that was run, in order; at least one.
    pub folds: Vec<FoldResult<Model>>,
    /// [`Stop::Finished`], unless the time ran out or the run was cancelled before the last fold began.
    pub stop: Stop,
}

/// One fold of a [`CrossValidation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoldResult<Model> {
    /// What was learned from the other examples.
    pub model: Model,
    /// How it does on the fold.
    pub held_out: Confusion,
    /// Why learning ended.
    pub stop: Stop,
}

impl<Model> Validated<Model> {
    /// The folds added up.
    pub fn total(&self) -> Confusion {
        self.folds.iter().map(|fold| fold.held_out).sum()
    }
}

/// Why a [`CrossValidation`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CrossValidationError<Learning, Scoring = Infallible> {
    /// There must be at least two folds, and an example for each.
    #[error(
        "cannot split {examples} distinct labelled examples into {folds} folds, none of them empty"
    )]
    Folds {
        /// The number of folds.
        folds: usize,
        /// The number of distinct labelled examples.
        examples: usize,
    },
    /// A fold that was given has a position that is in another fold too, or is no labelled example's.
    #[error("position {0} is in two folds, or is not that of a labelled example")]
    Position(usize),
    /// The learner failed.
    #[error("{0:#}")]
    Learner(Learning),
    /// A model could not be scored.
    #[error("{0}")]
    Score(Scoring),
}

impl CrossValidation {
    /// This many random folds, each with about the same share of positives. Copies of a string share
    /// a fold, so that none is tested on after it was trained on.
    pub fn new(folds: usize) -> Self {
        Self {
            folds: Folds::Stratified(folds),
            seed: 0,
            budget: Budget::unlimited(),
        }
    }

    /// These folds, each a set of positions in the data. An example that is in none is always trained on.
    pub fn with_folds(folds: Vec<Vec<usize>>) -> Self {
        Self {
            folds: Folds::Given(folds),
            ..Self::new(0)
        }
    }

    /// Sets the seed that deals the examples, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. The folds share its time equally, and each gets its step limit. It
    /// limits learning only: a fold that was learned is always scored.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The fold of each position that has one.
    fn deal<L, S>(
        &self,
        mut examples: Vec<(bool, Vec<usize>)>,
    ) -> Result<Vec<Option<usize>>, CrossValidationError<L, S>> {
        let positions = examples.iter().flat_map(|example| &example.1);
        let mut fold_of = vec![None; positions.clone().max().map_or(0, |last| last + 1)];
        let folds = self.folds.count();
        let are_filled = match &self.folds {
            Folds::Stratified(_) => folds <= examples.len(),
            Folds::Given(given) => !given.iter().any(Vec::is_empty),
        };
        if folds < 2 || !are_filled {
            return Err(CrossValidationError::Folds {
                folds,
                examples: examples.len(),
            });
        }
        if let Folds::Given(given) = &self.folds {
            let mut is_free = vec![false; fold_of.len()];
            positions.for_each(|&at| is_free[at] = true);
            for (fold, &at) in given
                .iter()
                .enumerate()
                .flat_map(|(fold, all)| all.iter().map(move |at| (fold, at)))
            {
                if !is_free.get_mut(at).is_some_and(std::mem::take) {
                    return Err(CrossValidationError::Position(at));
                }
                fold_of[at] = Some(fold);
            }
        } else {
            examples.shuffle(&mut random::stream(self.seed, 0));
            examples.sort_by_key(|example| example.0);
            for ((_, copies), fold) in examples.iter().zip((0..folds).cycle()) {
                copies.iter().for_each(|&at| fold_of[at] = Some(fold));
            }
        }
        Ok(fold_of)
    }

    /// Calls `learn` for each fold, with the rest of the data and that fold's part of the budget.
    /// Folds run on all threads.
    pub fn run<Data: Dataset, Model: Classifier<Data> + Send, Report, E: Send>(
        &self,
        data: &Data,
        learn: impl Fn(&Data, Budget) -> Result<Learned<Model, Report>, E> + Sync,
    ) -> Result<Validated<Model>, CrossValidationError<E, Model::Error>> {
        let meter = self.budget.start();
        let threads = threads::count();
        let fold_of = self.deal(data.labelled_examples())?;
        let count = self.folds.count();
        let run_fold = |fold, share: Budget| {
            let part =
                |held_out| data.subset(|at| (fold_of.get(at) == Some(&Some(fold))) == held_out);
            let Learned { model, stop, .. } =
                learn(&part(false), share).map_err(CrossValidationError::Learner)?;
            let held_out = model
                .confusion(&part(true))
                .map_err(CrossValidationError::Score)?;
            Ok(FoldResult {
                model,
                held_out,
                stop,
            })
        };
        let mut folds = Vec::with_capacity(count);
        while folds.len() < count {
            let done = folds.len();
            let mut share = meter.remaining();
            if let Some(time) = share.time_limit() {
                share = share.with_time(time.div_f64((count - done).div_ceil(threads) as f64));
            }
            let wave = threads.min(count - done);
            folds.extend(threads::try_map_with(
                wave,
                || (),
                |(), at| run_fold(done + at, share.clone()),
            )?);
            meter.report("folds", folds.len() as u64, Some(count as u64));
            if folds.len() < count
                && let Err(stop) = meter.check()
            {
                return Ok(Validated { folds, stop });
            }
        }
        Ok(Validated {
            folds,
            stop: Stop::Finished,
        })
    }
}
