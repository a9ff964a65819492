//! Examples of several predicates over one background.

use std::ops::Deref;

use gi_core::Dataset;

use super::{Task, TaskBuilder, TaskError};
use crate::syntax::Literal;

/// A [`Task`] for each predicate that has examples, in the order of their first ones. Each has its
/// own head mode and determinations. The examples are numbered through, one task after another.
///
/// ```
/// use gi_ilp::{AnyLearner, Budget, Task};
///
/// let mut builder = Task::builder();
/// builder.parse_background("milk(dog). gills(cod).")?;
/// builder.parse_examples("mammal(dog). fish(cod).", true)?;
/// builder.parse_examples("mammal(cod). fish(dog).", false)?;
/// let tasks = builder.build_all()?;
/// let theory = AnyLearner::default().run_all(&tasks, &Budget::unlimited())?.theory;
/// assert_eq!(theory.to_string(), "mammal(A) :- milk(A).\nfish(A) :- gills(A).\n");
/// assert_eq!(theory.score_all(&tasks, &Budget::unlimited())?.errors(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tasks(Vec<Task>);

impl TaskBuilder {
    /// As [`build`](Self::build), for examples of any number of predicates.
    pub fn build_all(self) -> Result<Tasks, TaskError> {
        let mut targets = Vec::new();
        for (pred, _) in self
            .examples
            .iter()
            .filter_map(|(own, _)| own.head.as_ref())
        {
            if !targets.contains(pred) {
                targets.push(*pred);
            }
        }
        if targets.len() <= 1 {
            return self.build().map(Tasks::from);
        }
        let task_of = |&target| {
            let mut own = self.clone();
            let is_other = |pred| pred != target && targets.contains(&pred);
            own.examples
                .retain(|(example, _)| example.head.as_ref().is_none_or(|head| !is_other(head.0)));
            own.denials.retain(|(atom, _)| {
                let pred = self
                    .vocabulary
                    .find_predicate(&atom.predicate, atom.args.len());
                !pred.is_some_and(is_other)
            });
            own.build()
        };
        targets
            .iter()
            .map(task_of)
            .collect::<Result<_, _>>()
            .map(Tasks)
    }
}

impl Tasks {
    /// The tasks after `change`, such as [`BiasOverrides::apply`](crate::BiasOverrides::apply).
    #[must_use]
    pub fn map(self, change: impl FnMut(Task) -> Task) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }

    /// The tasks' [warnings](Task::warnings), without repeats.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for warning in self.iter().flat_map(Task::warnings) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }

    /// The files that they were read from.
    pub fn sources(&self) -> &[std::path::PathBuf] {
        self.first().map_or(&[], Task::sources)
    }
}

impl Task {
    pub(crate) fn is_target(&self, literal: &Literal) -> bool {
        (&literal.predicate, literal.args.len()) == self.target()
    }
}

impl From<Task> for Tasks {
    fn from(task: Task) -> Self {
        Self(vec![task])
    }
}

impl Deref for Tasks {
    type Target = [Task];

    fn deref(&self) -> &[Task] {
        &self.0
    }
}

impl Dataset for Tasks {
    fn labelled_examples(&self) -> Vec<(bool, Vec<usize>)> {
        let labels = self.iter().flat_map(Task::labels).enumerate();
        labels.map(|(at, label)| (label, vec![at])).collect()
    }

    fn subset(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        let mut start = 0;
        let subset = |task: &Task| {
            let own = task.filter(|at| keep(start + at));
            start += task.examples.len();
            own
        };
        Self(self.iter().map(subset).collect())
    }
}
