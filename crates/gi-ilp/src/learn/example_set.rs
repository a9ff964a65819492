//! Sets of examples as rows of bits, with the positives' words before the negatives'.

use super::mdl::Counts;
use super::space::{Id, Space};

const WORD: usize = u64::BITS as usize;

/// A set of examples, in the [`Layout`] of their task.
pub(super) type ExampleSet = Vec<u64>;

/// Where each example has its bit.
#[derive(Debug)]
pub(super) struct Layout {
    /// The words of a set.
    pub words: usize,
    positive_words: usize,
    /// Each example's bit.
    slots: Vec<usize>,
}

impl Layout {
    pub(super) fn new(space: &Space<'_>) -> Self {
        let positive_words = space.task.positive_count().div_ceil(WORD);
        let mut next = [positive_words * WORD, 0];
        let slots = space.examples.iter().map(|example| {
            let next = &mut next[usize::from(example.positive)];
            *next += 1;
            *next - 1
        });
        Self {
            slots: slots.collect(),
            words: next[0].div_ceil(WORD),
            positive_words,
        }
    }

    /// The word that holds `id`, and its bit there.
    pub(super) fn place(&self, id: Id) -> (usize, u64) {
        let slot = self.slots[id as usize];
        (slot / WORD, 1 << (slot % WORD))
    }

    pub(super) fn set_of(&self, ids: impl IntoIterator<Item = Id>) -> ExampleSet {
        let mut set = vec![0; self.words];
        for (word, bit) in ids.into_iter().map(|id| self.place(id)) {
            set[word] |= bit;
        }
        set
    }

    pub(super) fn members(&self, set: &[u64]) -> Vec<Id> {
        let is_member = |&id: &Id| {
            let (word, bit) = self.place(id);
            set[word] & bit != 0
        };
        (0..self.slots.len() as Id).filter(is_member).collect()
    }

    pub(super) fn count(&self, set: &[u64]) -> Counts {
        self.count_both(set, set)
    }

    /// The examples that are in both sets.
    #[inline(always)]
    pub(super) fn count_both(&self, a: &[u64], b: &[u64]) -> Counts {
        let split = self.positive_words;
        Counts {
            positives: common(&a[..split], &b[..split]),
            negatives: common(&a[split..], &b[split..]),
        }
    }

    /// Appends to `counts` what each of the sets in `rows` has in common with `set`.
    pub(super) fn count_each(&self, rows: &[u64], set: &[u64], counts: &mut Vec<Counts>) {
        count_each(self, rows, set, counts);
    }

    /// The examples of `among` that are misclassified if just those of `covered` are called positive.
    pub(super) fn mistakes(&self, covered: &[u64], among: &[u64]) -> ExampleSet {
        let mut wrong = covered.to_vec();
        wrong[..self.positive_words]
            .iter_mut()
            .for_each(|word| *word = !*word);
        both(&wrong, among)
    }
}

#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+popcnt"))
)]
fn count_each(layout: &Layout, rows: &[u64], set: &[u64], counts: &mut Vec<Counts>) {
    // A closure would be compiled without the instructions above.
    for row in rows.chunks_exact(layout.words) {
        counts.push(layout.count_both(row, set));
    }
}

#[inline(always)]
fn common(a: &[u64], b: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones() as usize;
    }
    count
}

pub(super) fn both(a: &[u64], b: &[u64]) -> ExampleSet {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

pub(super) fn without(a: &[u64], b: &[u64]) -> ExampleSet {
    a.iter().zip(b).map(|(a, b)| a & !b).collect()
}
