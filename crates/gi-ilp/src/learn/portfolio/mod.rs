//! The default learner, which runs several searches under one budget.

mod schedule;

use gi_core::{Budget, Learned, Learner};

use super::classes::by_class;
use super::learner::{TheoryLearner, anytime_steps};
use super::programs;
use super::space::Space;
use super::{LearnError, TheoryReport};
use crate::task::Task;
use crate::theory::Theory;

/// Several searches under one budget, judged by one description length. It is the default learner.
///
/// It runs [`Foil`](crate::Foil), then a local search among whole theories whose clauses join
/// connected features, then the beams of [`Contrast`](crate::Contrast). The price of a mistake follows
/// from the share of mistakes that the best theory makes, so the level of noise is found, not set. If
/// no theory is exact, that price is checked by cross-validation inside the training examples.
///
/// **Guarantees.** The theory keeps to the bias, and under a step limit it is the same on any number of
/// threads. No search here is complete, so an exact theory may be missed.
///
/// **Costs.** Easy tasks end within some millions of steps of about 10 ns. Without a limit of the
/// caller's it stops after 700 million, or 20,000 for each example if that is more.
///
/// **Source.** Description length as the cost of a noisy program follows MaxSynth (Hocquette,
/// Niskanen, Järvisalo and Cropper, 2024).
///
/// ```
/// use gi_ilp::{Learner, Portfolio, Task};
///
/// let task = Task::parse("col(a,red). col(b,blue).", "ripe(a).", "ripe(b).")?;
/// assert_eq!(Portfolio::new().learn(&task)?.model.to_string(), "ripe(A) :- col(A,red).\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Portfolio {
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Portfolio {
    /// The learner with its default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget }
    }
}

impl Learner<Task> for Portfolio {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Portfolio {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(anytime_steps(task));
        by_class(task, budget, |part, budget| {
            // Under a time limit, the classes share the steps that the task would get without one.
            let share = part.positive_count() as f64 / task.positive_count().max(1) as f64;
            let planned = (share * anytime_steps(task) as f64) as u64;
            programs::before(part, budget, planned, |budget| {
                Space::new(part, &budget)?
                    .report_on(|space, best| schedule::run(space, planned, best))
            })
        })
    }
}
