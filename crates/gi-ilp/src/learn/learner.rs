//! What the learners have in common.

use gi_core::{Budget, CrossValidation, CrossValidationError, Learned, Learner, Validated};

use super::error::LearnError;
use super::report::TheoryReport;
use crate::task::{Task, TaskError};
use crate::theory::Theory;

const LEAST_DEFAULT_STEPS: u64 = 700_000_000;
/// Enough for some hundreds of passes over a large task.
const DEFAULT_STEPS_PER_EXAMPLE: u64 = 20_000;
/// How much longer a search may run if it normally ends by itself.
const RUNAWAY_FACTOR: u64 = 100;

/// The default limit of a search that uses all the steps that it gets.
pub(crate) fn anytime_steps(task: &Task) -> u64 {
    LEAST_DEFAULT_STEPS.max(DEFAULT_STEPS_PER_EXAMPLE * task.examples.len() as u64)
}

/// The default limit of a search that normally ends by itself.
pub(crate) fn runaway_steps(task: &Task) -> u64 {
    RUNAWAY_FACTOR * anytime_steps(task)
}

/// A learner of theories that generic code can give a budget. Learners of different types share a
/// list as `&dyn TheoryLearner`, your own among them.
///
/// ```
/// use gi_ilp::{Beam, Budget, Foil, Task, TheoryLearner};
///
/// let task = Task::parse("col(a,red). col(b,blue).", "ripe(a).", "ripe(b).")?;
/// let learners: [&dyn TheoryLearner; 2] = [&Foil::new(), &Beam::new().width(5)];
/// for learner in learners {
///     let learned = learner.learn_within(&task, Budget::steps(1_000_000))?;
///     assert_eq!(learned.report.training.errors(), 0);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait TheoryLearner:
    Learner<Task, Model = Theory, Report = TheoryReport, Error = LearnError> + Sync
{
    /// Learns from `task`, with `budget` in place of the learner's own.
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError>;

    /// Learns once for each fold. The budget of `validation` takes the place of the learner's own.
    fn cross_validate(
        &self,
        task: &Task,
        validation: &CrossValidation,
    ) -> Result<Validated<Theory>, CrossValidationError<LearnError, TaskError>> {
        validation.run(task, |train, budget| self.learn_within(train, budget))
    }
}
