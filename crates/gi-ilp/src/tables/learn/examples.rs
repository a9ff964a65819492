//! The rows that are learned from, with their classes and features.

use fixedbitset::FixedBitSet;
use gi_core::internal::random;
use rand::seq::SliceRandom;

use super::feature::Feature;
use super::gain::{Entropy, Tally};
use crate::tables::column::NULL;
use crate::tables::problem::Problem;

/// A sample has this many rows of each class beyond its size, so that rare classes are seen.
const LEAST_OF_A_CLASS: usize = 100;

#[derive(Debug)]
pub(super) struct Examples {
    /// Rows of the target's table, in random order.
    pub rows: Vec<u32>,
    /// For each class, the positions in `rows` that have it.
    pub classes: Vec<FixedBitSet>,
    pub features: Vec<Feature>,
    pub entropy: Entropy,
}

impl Examples {
    /// About `size` of the rows that have a class, with no features yet.
    pub fn draw(problem: &Problem, size: usize, seed: u64) -> Self {
        let label = |row: u32| problem.labels[row as usize];
        let mut rows =
            Vec::from_iter((0..problem.labels.len() as u32).filter(|&row| label(row) != NULL));
        rows.shuffle(&mut random::stream(seed, 0));
        let mut seen = vec![0; problem.classes.len()];
        let mut position = 0;
        rows.retain(|&row| {
            let of_class = &mut seen[label(row) as usize];
            *of_class += 1;
            position += 1;
            position <= size || *of_class <= LEAST_OF_A_CLASS
        });
        let mut classes = vec![FixedBitSet::with_capacity(rows.len()); problem.classes.len()];
        for (at, &row) in rows.iter().enumerate() {
            classes[label(row) as usize].insert(at);
        }
        Self {
            entropy: Entropy::up_to(rows.len()),
            rows,
            classes,
            features: Vec::new(),
        }
    }

    pub fn all(&self) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.rows.len());
        all.insert_range(..);
        all
    }

    /// The classes that occur in `examples`, the most frequent first.
    pub fn classes_in(&self, examples: &FixedBitSet) -> Vec<usize> {
        let count = |class: usize| self.classes[class].intersection_count(examples);
        let mut classes = Vec::from_iter((0..self.classes.len()).filter(|&class| count(class) > 0));
        classes.sort_by_cached_key(|&class| std::cmp::Reverse(count(class)));
        classes
    }

    /// The bits that say which examples a list gets wrong, and their true classes.
    pub fn error_bits(&self, errors: usize) -> f64 {
        let size = self.rows.len();
        let others = self.classes.len() - 1;
        // Past the errors of a blind guess the entropy falls again, but the list is no better.
        let coded = errors.min(size * others / (others + 1));
        let tally = Tally {
            positive: coded as u32,
            negative: (size - coded) as u32,
        };
        self.entropy.of(tally) + coded as f64 * (others as f64).log2() + (errors - coded) as f64
    }
}
