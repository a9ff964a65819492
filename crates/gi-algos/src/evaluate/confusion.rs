//! The confusion matrix and the rates that follow from it.

use std::iter::Sum;
use std::ops::Add;

use gi_core::{Dfa, Model, Nfa, Sample};

/// A model that accepts or rejects strings.
pub trait Classifier {
    /// For each row of `sample`, whether it is accepted.
    fn classify(&self, sample: &Sample) -> Vec<bool>;
}

macro_rules! classifier {
    ($($model:ty),*) => {$(
        impl Classifier for $model {
            fn classify(&self, sample: &Sample) -> Vec<bool> {
                <$model>::classify(self, sample)
            }
        }
    )*};
}

classifier!(Dfa, Nfa, Model);

/// Labels against verdicts. A row weighs as much as its count, and an unlabelled one nothing. A
/// rate is `None` when there is nothing to take it of.
///
/// ```
/// use gi_algos::{Dfa, Sample, evaluate::Confusion};
///
/// let only_a = Dfa::prefix_tree(&Sample::from_strs(["a"], [])?);
/// let confusion = Confusion::of(&only_a, &Sample::from_strs(["a", "aa"], ["b", "c"])?);
/// assert_eq!((confusion.false_negatives, confusion.accuracy()), (1, Some(0.75)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Positive strings that are accepted.
    pub true_positives: u64,
    /// Positive strings that are rejected.
    pub false_negatives: u64,
    /// Negative strings that are accepted.
    pub false_positives: u64,
    /// Negative strings that are rejected.
    pub true_negatives: u64,
}

fn share(right: u64, wrong: u64) -> Option<f64> {
    (right + wrong > 0).then(|| right as f64 / (right + wrong) as f64)
}

impl Confusion {
    /// How `model` does on the labelled rows of `sample`.
    pub fn of(model: &impl Classifier, sample: &Sample) -> Self {
        let mut confusion = Self::default();
        for (row, accepted) in sample.rows().zip(model.classify(sample)) {
            *match (row.label, accepted) {
                (Some(true), true) => &mut confusion.true_positives,
                (Some(true), false) => &mut confusion.false_negatives,
                (Some(false), true) => &mut confusion.false_positives,
                (Some(false), false) => &mut confusion.true_negatives,
                (None, _) => continue,
            } += u64::from(row.count);
        }
        confusion
    }

    /// The number of strings.
    pub fn total(&self) -> u64 {
        self.true_positives + self.true_negatives + self.errors()
    }

    /// The number of strings that are classified wrongly.
    pub fn errors(&self) -> u64 {
        self.false_positives + self.false_negatives
    }

    /// The share of all strings that are classified rightly.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.total() - self.errors(), self.errors())
    }

    /// The share of positive strings that are accepted.
    pub fn sensitivity(&self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    /// The share of negative strings that are rejected.
    pub fn specificity(&self) -> Option<f64> {
        share(self.true_negatives, self.false_positives)
    }

    /// The balanced classification rate of the StaMinA competition: the harmonic mean of
    /// sensitivity and specificity.
    pub fn bcr(&self) -> Option<f64> {
        let (a, b) = (self.sensitivity()?, self.specificity()?);
        Some(if a + b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 })
    }
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_negatives: self.false_negatives + other.false_negatives,
            false_positives: self.false_positives + other.false_positives,
            true_negatives: self.true_negatives + other.true_negatives,
        }
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
