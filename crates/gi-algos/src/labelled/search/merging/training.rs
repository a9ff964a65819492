//! Positive and negative words as the beams see them.

use gi_core::Sample;

use crate::labelled::examples::{Class, Examples, Word};

#[derive(Clone, Debug)]
pub struct Training<'a> {
    pub sample: &'a Sample,
    pub examples: &'a Examples<'a>,
    /// The label of each word; `None` while it is set aside as noise.
    labels: Vec<Option<bool>>,
}

impl<'a> Training<'a> {
    /// `examples` are those of `sample`, which has no unlabelled row.
    pub fn new(sample: &'a Sample, examples: &'a Examples<'a>) -> Self {
        let labels = examples
            .words
            .iter()
            .map(|word| Some(word.class == Class::POSITIVE))
            .collect();
        Self {
            sample,
            examples,
            labels,
        }
    }

    pub fn symbol_count(&self) -> usize {
        self.examples.symbol_count()
    }

    pub fn words(&self) -> impl Iterator<Item = (&Word<'a>, Option<bool>)> {
        self.examples.words.iter().zip(self.labels.iter().copied())
    }

    /// The label of each node of the tree.
    pub fn labels(&self) -> Vec<Option<bool>> {
        let mut labels = vec![None; self.examples.tree.node_count()];
        for (word, label) in self.words() {
            labels[word.end.index()] = label;
        }
        labels
    }

    /// The summed length of the positive words.
    pub fn positive_length(&self) -> usize {
        let positives = self.words().filter(|word| word.1 == Some(true));
        positives.map(|word| word.0.symbols.len()).sum()
    }

    /// For each node, how many positive words start with its prefix.
    pub fn positives_below(&self) -> Vec<u32> {
        self.examples
            .sum_below(|index| (self.labels[index] == Some(true)).into())
    }

    /// For each node, how many labelled words start with its prefix.
    pub fn labelled_below(&self) -> Vec<u32> {
        self.examples
            .sum_below(|index| self.labels[index].is_some().into())
    }

    /// What a negative label, and a positive one, costs to write down without a model.
    pub fn class_bits(&self) -> [f64; 2] {
        let bits = self.examples.class_bits();
        [bits[0], bits[1]]
    }

    /// Sets aside the words that are `wrong`, as far as the allowance goes.
    pub fn without(&self, wrong: Vec<usize>) -> Self {
        let mut rest = self.clone();
        for index in self.examples.excuse(wrong).0 {
            rest.labels[index] = None;
        }
        rest
    }
}
