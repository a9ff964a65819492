//! Beam search guided by the numbers of substitutions.

use gi_core::{Budget, Learned, Learner};

use super::classes::by_class;
use super::learner::{TheoryLearner, anytime_steps};
use super::space::Space;
use super::widening::widen;
use super::{LearnError, TheoryReport, planted};
use crate::task::Task;
use crate::theory::Theory;

/// Beam search guided by each example's number of substitutions.
///
/// A short clause covers every example, so coverage cannot guide the first steps, and FOIL's sums of
/// substitutions are swamped by a few examples. That is the blind spot of Giordana, Saitta, Sebag and
/// Botta (2000). But a part of the target has slightly more substitutions in nearly every positive
/// example, and a test statistic detects that:
///
/// 1. Clauses are ranked by Welch's t between the classes, on the square roots of their counts.
/// 2. If the negatives show the relations to be independent, clauses are also ranked by a likelihood
///    ratio against chance, which has no noise from the negatives.
/// 3. There is a beam for each number of variables, without duplicates up to renaming. It looks
///    first for one clause that covers all positives, then for several with noise, and widens
///    fourfold until the data is fitted, nothing improves, or the budget ends.
/// 4. Against chance, the clause then loses each literal that is not significant and gains each that
///    is, which recovers the target itself where a part of it would already separate the classes.
///
/// Steps 2 and 4 work on each example's own facts, seen as a graph. Those are its body, or the facts
/// that are reached from the constant in its head. Each relation is judged on its own: its other
/// columns are projected away, and one that does not fit is left to the search of step 1. Up to a
/// tenth of the positives may lack the pattern.
///
/// The theory with the shortest description of the labels is returned, unless it leaves most
/// positives out and FOIL's does far better. No search here is complete,
/// so an exact theory may be missed. A step is about 10 ns of work; without a limit of the
/// caller's, it stops after 700 million, or 20,000 for each example if that is more.
///
/// ```
/// use gi_ilp::{Budget, Contrast, Learner, generate::RandomModel};
///
/// // FOIL guesses at random on this point of the plane.
/// let problem = RandomModel::new(4, 7, 100, 28)?.problem().generate()?;
/// let theory = Contrast::new().learn(&problem.train_task())?.model;
/// assert!(theory.clauses()[0].is_equivalent(&problem.target, &Budget::unlimited()).is_yes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Contrast {
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Contrast {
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

impl Learner<Task> for Contrast {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Contrast {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(anytime_steps(task));
        by_class(task, budget, |task, budget| {
            Space::new(task, &budget)?.report_on(|space, best| {
                if planted::search(space, best)? {
                    return Ok(());
                }
                space.with_recursion(widen, best)
            })
        })
    }
}
