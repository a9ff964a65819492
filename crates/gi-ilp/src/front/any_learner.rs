//! One type for every learner and its options.

use std::str::FromStr;

use gi_core::{Budget, CrossValidation, CrossValidationError, Learned, Learner, Validated};

use super::algorithm::{Algorithm, UnknownAlgorithm};
use super::reports::LearningReport;
use crate::learn::{
    Beam, Contrast, Foil, Genetic, LearnError, Parts, Portfolio, Programs, TheoryLearner,
    TheoryReport,
};
use crate::task::{Task, TaskError, Tasks};
use crate::theory::Theory;

/// Any of the learners, with its options. The default is [`Portfolio`], and a learner's name parses
/// to that learner with its default options.
///
/// With the `serde` feature it is stored as `{"algorithm": "beam", "width": 5}`. An option that is
/// left out has its default, and an unknown one is an error. The budget is not stored.
///
/// ```
/// use gi_ilp::{AnyLearner, Budget, Task};
///
/// let task = Task::parse("col(a,red). col(b,blue).", "ripe(a).", "ripe(b).")?;
/// let learner: AnyLearner = "beam".parse()?;
/// let report = learner.budget(Budget::steps(1_000_000)).run(&task)?;
/// assert_eq!(report.theory.to_string(), "ripe(A) :- col(A,red).\n");
/// assert_eq!(report.training.errors(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "algorithm", rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum AnyLearner {
    /// Greedy information gain.
    Foil(Foil),
    /// Beam search on information gain.
    Beam(Beam),
    /// Genetic search.
    Genetic(Genetic),
    /// Beam search on the numbers of substitutions.
    Contrast(Contrast),
    /// Search by size for an exact program.
    Programs(Programs),
    /// Several searches, judged by one description length.
    Portfolio(Portfolio),
}

impl AnyLearner {
    /// Which learner it is.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Foil(_) => Algorithm::Foil,
            Self::Beam(_) => Algorithm::Beam,
            Self::Genetic(_) => Algorithm::Genetic,
            Self::Contrast(_) => Algorithm::Contrast,
            Self::Programs(_) => Algorithm::Programs,
            Self::Portfolio(_) => Algorithm::Portfolio,
        }
    }

    /// Sets the seed, if the learner makes random choices.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        match self {
            Self::Genetic(genetic) => Self::Genetic(genetic.seed(seed)),
            deterministic => deterministic,
        }
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        match self {
            Self::Foil(foil) => Self::Foil(foil.budget(budget)),
            Self::Beam(beam) => Self::Beam(beam.budget(budget)),
            Self::Genetic(genetic) => Self::Genetic(genetic.budget(budget)),
            Self::Contrast(contrast) => Self::Contrast(contrast.budget(budget)),
            Self::Programs(programs) => Self::Programs(programs.budget(budget)),
            Self::Portfolio(portfolio) => Self::Portfolio(portfolio.budget(budget)),
        }
    }

    /// Learns from `task`, and puts the theory and all that is known about the run in one report.
    pub fn run(&self, task: &Task) -> Result<LearningReport, LearnError> {
        let learned = self.learn(task)?;
        Ok(LearningReport::new(self.algorithm(), task, learned)?)
    }

    /// As [`run`](Self::run), for one target after another. They share `budget`, which takes the
    /// place of the learner's own.
    pub fn run_all(&self, tasks: &Tasks, budget: &Budget) -> Result<LearningReport, LearnError> {
        let mut parts = Parts::new(budget, tasks.len());
        let mut reports = Vec::new();
        for task in tasks.iter() {
            let learned = parts.learn(|budget| self.learn_within(task, budget))?;
            reports.push(LearningReport::new(self.algorithm(), task, learned)?);
        }
        let whole = reports.into_iter().reduce(LearningReport::followed_by);
        Ok(LearningReport {
            stop: parts.stop(),
            ..whole.ok_or(TaskError::NoExamples)?
        })
    }

    /// As [`cross_validate`](TheoryLearner::cross_validate), for several targets.
    pub fn cross_validate_all(
        &self,
        tasks: &Tasks,
        validation: &CrossValidation,
    ) -> Result<Validated<Theory>, CrossValidationError<LearnError, TaskError>> {
        validation.run(tasks, |train, budget| {
            let LearningReport { theory, stop, .. } = self.run_all(train, &budget)?;
            Ok(Learned {
                model: theory,
                report: (),
                stop,
            })
        })
    }

    fn inner(&self) -> &dyn TheoryLearner {
        match self {
            Self::Foil(foil) => foil,
            Self::Beam(beam) => beam,
            Self::Genetic(genetic) => genetic,
            Self::Contrast(contrast) => contrast,
            Self::Programs(programs) => programs,
            Self::Portfolio(portfolio) => portfolio,
        }
    }
}

impl Learner<Task> for AnyLearner {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.inner().learn(task)
    }
}

impl TheoryLearner for AnyLearner {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.inner().learn_within(task, budget)
    }
}

impl Default for AnyLearner {
    fn default() -> Self {
        Algorithm::default().into()
    }
}

impl From<Algorithm> for AnyLearner {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Foil => Self::Foil(Foil::new()),
            Algorithm::Beam => Self::Beam(Beam::new()),
            Algorithm::Genetic => Self::Genetic(Genetic::new()),
            Algorithm::Contrast => Self::Contrast(Contrast::new()),
            Algorithm::Programs => Self::Programs(Programs::new()),
            Algorithm::Portfolio => Self::Portfolio(Portfolio::new()),
        }
    }
}

impl FromStr for AnyLearner {
    type Err = UnknownAlgorithm;

    fn from_str(name: &str) -> Result<Self, UnknownAlgorithm> {
        name.parse::<Algorithm>().map(Self::from)
    }
}

impl Algorithm {
    /// Learns from `task` with the default options. Only [`Genetic`] uses the seed.
    pub fn learn(
        self,
        task: &Task,
        seed: u64,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        AnyLearner::from(self).seed(seed).learn_within(task, budget)
    }
}
