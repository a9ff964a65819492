//! The learner of small exact programs.
//!
//! Three searches share one language and one memoised way to call the background: `flat` for programs
//! without recursion, `recursive` for recursions from sparse examples, and `functions` for recursive
//! functions from complete ones.

mod atoms;
mod body;
mod flat;
mod functions;
mod index;
mod invention;
mod language;
mod oracle;
mod program;
mod recursive;
mod sample;
mod schedule;
mod set_cover;

use std::sync::Arc;

use gi_core::{Budget, Learned, Learner, Stop};

pub(super) use self::program::{Found, Program};
pub(super) use self::schedule::search;
use super::learner::{TheoryLearner, anytime_steps};
use super::{LearnError, Shortfall, TheoryReport};
use crate::task::Task;
use crate::theory::Theory;

/// Learns small programs that fit every example.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Programs {
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Programs {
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

impl Learner<Task> for Programs {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Programs {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(anytime_steps(task));
        let meter = Arc::new(budget.start());
        let mut found = Found::default();
        let steps = budget.step_limit().unwrap_or(u64::MAX / 4);
        let outcome = meter.check().and_then(|()| search(task, &meter, steps, &mut found));
        let program = found.exact.or(found.inexact);
        let clauses = program.map(|program| program.clauses).unwrap_or_default();
        let model = Theory::for_task(task, clauses);
        let report = TheoryReport { training: Default::default(), uncovered: vec![], shortfall: None::<Shortfall>, bits_saved: 0.0, steps: meter.spent() };
        Ok(Learned { model, report, stop: Stop::of(outcome) })
    }
}
