//! A problem as tasks to learn from and to test on.

use std::sync::Arc;

use super::problem::{Problem, Split};
use crate::store::{Database, Tuple};
use crate::task::{Bias, Example, Task};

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
        let example = |facts: &Database, positive| Example {
            head: Tuple::new(),
            facts: Some(Arc::new(facts.clone())),
            positive,
        };
        let positives = split.positives.iter().map(|facts| example(facts, true));
        Task {
            target: vocabulary.predicate("h", 0),
            vocabulary: Arc::new(vocabulary),
            background: Arc::default(),
            examples: positives
                .chain(split.negatives.iter().map(|facts| example(facts, false)))
                .collect(),
            bias: Bias::default(),
            program: Arc::default(),
            stored: Vec::new(),
            computed: Vec::new(),
            inputs: Vec::new(),
            filled: Default::default(),
            tests: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
