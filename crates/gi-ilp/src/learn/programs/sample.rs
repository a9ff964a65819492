//! The examples that a search looks at. It starts with a few, and takes in those that its programs
//! get wrong.

use gi_core::internal::random;
use rand::seq::SliceRandom;

use super::body::Row;
use crate::task::Task;

#[derive(Clone, Debug)]
pub(super) struct Sample {
    /// Positions in the task.
    pub positives: Vec<u32>,
    pub negatives: Vec<u32>,
    /// The other examples, in an order that has nothing to do with the files'.
    pub rest: Vec<u32>,
}

impl Sample {
    /// At most `size` examples of each class.
    pub(super) fn new(task: &Task, size: usize) -> Self {
        let mut order: Vec<u32> = (0..task.examples.len() as u32).collect();
        order.shuffle(&mut random::stream(0, 0));
        let mut sample = Self {
            positives: Vec::new(),
            negatives: Vec::new(),
            rest: Vec::new(),
        };
        for id in order {
            match task.examples[id as usize].positive {
                true if sample.positives.len() < size => sample.positives.push(id),
                false if sample.negatives.len() < size => sample.negatives.push(id),
                _ => sample.rest.push(id),
            }
        }
        sample
    }

    /// Takes in `mistakes`, which are in the order of `rest`.
    pub(super) fn add(&mut self, task: &Task, mistakes: &[u32]) {
        for &id in mistakes {
            match task.examples[id as usize].positive {
                true => self.positives.push(id),
                false => self.negatives.push(id),
            }
        }
        let mut taken = mistakes.iter().peekable();
        self.rest.retain(|id| taken.next_if_eq(&id).is_none());
    }

    /// A row for each example, positives first.
    pub(super) fn rows(&self, task: &Task) -> Vec<Row> {
        let ids = self.positives.iter().chain(&self.negatives);
        let row = |(slot, &id): (usize, &u32)| Row::new(&task.examples[id as usize].head, id, slot);
        ids.enumerate().map(row).collect()
    }
}
