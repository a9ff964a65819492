//! Beam search on information gain.

use gi_core::{Budget, Learned, Learner};

use super::classes::by_class;
use super::cover::{Found, Scope, cover_both_ways};
use super::frontier::{Criterion, Frontier};
use super::learner::{TheoryLearner, runaway_steps};
use super::space::Space;
use super::{LearnError, TheoryReport};
use crate::task::Task;
use crate::theory::Theory;

const DEFAULT_WIDTH: usize = 10;
const MAX_WIDTH: usize = 1_000_000;

/// Top-down beam search, as in SMART+ (Botta and Giordana, 1993).
///
/// It keeps several clauses at each length, and so can recover from a literal that misleads FOIL.
/// Clauses are ranked by information gain on the examples that they cover and, while they all cover
/// everything, on their substitutions. There is a beam for each number of variables. Of all the
/// clauses met, the one that shortens the description of the labels most joins the theory.
///
/// The search is not complete. It costs about the width times what [`Foil`](crate::Foil) does, and
/// a step is about 10 ns of work.
/// Without a limit of the caller's, it stops after 70 billion steps, or two million for each
/// example if that is more.
///
/// ```
/// use gi_ilp::{Beam, Learner, Task};
///
/// let task = Task::parse("col(a,red). col(b,blue).", "ripe(a).", "ripe(b).")?;
/// assert_eq!(Beam::new().width(5).learn(&task)?.model.to_string(), "ripe(A) :- col(A,red).\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Beam {
    width: usize,
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Default for Beam {
    fn default() -> Self {
        Self {
            width: DEFAULT_WIDTH,
            budget: Budget::unlimited(),
        }
    }
}

impl Beam {
    /// The learner with a width of 10 and the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the clauses kept in each beam, from 1 to a million. One with many substitutions counts as several.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }
}

impl Learner<Task> for Beam {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Beam {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let width = self.width.clamp(1, MAX_WIDTH) as f64;
        let budget = budget.or_steps(runaway_steps(task));
        by_class(task, budget, |task, budget| {
            Space::new(task, &budget)?.learn(|space, best| {
                let root = space.root()?;
                let mut search = |scope: &Scope<'_>, found: &mut Option<Found>| {
                    Frontier::new(scope, root.clone(), Criterion::Gain, width, 1).search(found)
                };
                cover_both_ways(space, &mut search, best)
            })
        })
    }
}
