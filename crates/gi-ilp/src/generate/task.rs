//! A problem as tasks to learn from and to test on.

use std::sync::Arc;

use super::problem::{Problem, Split};
use crate::store::Database;
use crate::task::{Example, Task};

impl Problem {
    /// The training examples as a task.
    pub fn train_task(&self) -> Task {
        self.task(&self.train)
    }

    /// The held-out examples as a task.
    pub fn test_task(&self) -> Task {
        self.task(&self.test)
    }

    fn task(&self, split: &Split) -> Task {
        let mut vocabulary = self.vocabulary.clone();
        let target = vocabulary.predicate_of(&self.target.head);
        let example = |example: &Database, positive| {
            let with_background = || {
                let mut facts = example.clone();
                facts.absorb(&self.background);
                Arc::new(facts)
            };
            Example {
                head: example.head.clone().map(|head| head.1).unwrap_or_default(),
                facts: (!example.is_empty()).then(with_background),
                positive,
            }
        };
        let positives = split.positives.iter().map(|facts| example(facts, true));
        let negatives = split.negatives.iter().map(|facts| example(facts, false));
        let examples = positives.chain(negatives).collect();
        Task::from_interned(vocabulary, target, Arc::clone(&self.background), examples)
    }
}
