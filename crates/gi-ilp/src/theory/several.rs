//! One theory on the tasks of several targets.

use std::borrow::Cow;

use gi_core::{Budget, Classifier, Confusion};

use super::Theory;
use crate::task::{Task, TaskError, Tasks};

impl Theory {
    /// [`score`](Self::score), summed. A target without a clause is false, provided that another has one.
    pub fn score_all(&self, tasks: &Tasks, budget: &Budget) -> Result<Confusion, TaskError> {
        let score = |task| self.about(task, tasks).score(task, budget);
        tasks.iter().map(score).sum()
    }

    /// Itself, or the empty theory if it speaks only of `tasks` other than `task`.
    pub(super) fn about(&self, task: &Task, tasks: &[Task]) -> Cow<'_, Self> {
        let defines = |task: &Task| {
            self.defined()
                .contains(task.vocabulary.signature(task.target))
        };
        if !defines(task) && tasks.iter().any(defines) {
            Cow::Owned(Self::default())
        } else {
            Cow::Borrowed(self)
        }
    }

    /// Adds the theory of another target.
    pub(crate) fn append(&mut self, other: Self) {
        self.clauses.extend(other.clauses);
        self.targets.extend(other.targets);
    }
}

impl Classifier<Tasks> for Theory {
    type Error = TaskError;

    fn confusion(&self, tasks: &Tasks) -> Result<Confusion, TaskError> {
        self.score_all(tasks, &Budget::unlimited())
    }
}
