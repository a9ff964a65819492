//! The confusion matrix and the rates that follow from it.

use std::iter::Sum;
use std::ops::Add;

/// Labels against verdicts, as the `score` of an automaton or a theory gives them. A rate is `None`
/// when there is nothing to take it of. It collects from `(label, verdict)` pairs.
///
/// ```
/// use gi_core::{Dfa, Sample};
///
/// let only_a = Dfa::prefix_tree(&Sample::from_strs(["a"], [])?);
/// let confusion = only_a.score(&Sample::from_strs(["a", "aa"], ["b", "c"])?);
/// assert_eq!((confusion.false_negatives, confusion.accuracy()), (1, Some(0.75)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Confusion {
    /// Positive examples that are accepted.
    pub true_positives: u64,
    /// Positive examples that are rejected.
    pub false_negatives: u64,
    /// Negative examples that are accepted.
    pub false_positives: u64,
    /// Negative examples that are rejected.
    pub true_negatives: u64,
}

fn share(right: u64, wrong: u64) -> Option<f64> {
    (right + wrong > 0).then(|| right as f64 / (right + wrong) as f64)
}

impl Confusion {
    pub(super) fn record(&mut self, label: bool, verdict: bool, count: u64) {
        let cell = match (label, verdict) {
            (true, true) => &mut self.true_positives,
            (true, false) => &mut self.false_negatives,
            (false, true) => &mut self.false_positives,
            (false, false) => &mut self.true_negatives,
        };
        *cell += count;
    }

    /// The number of examples.
    pub fn total(&self) -> u64 {
        self.true_positives + self.true_negatives + self.errors()
    }

    /// The number of examples that are classified wrongly.
    pub fn errors(&self) -> u64 {
        self.false_positives + self.false_negatives
    }

    /// The share of all examples that are classified rightly.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.total() - self.errors(), self.errors())
    }

    /// The share of positive examples that are accepted.
    pub fn sensitivity(&self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    /// The share of negative examples that are rejected.
    pub fn specificity(&self) -> Option<f64> {
        share(self.true_negatives, self.false_positives)
    }

    /// The balanced classification rate of the StaMinA competition: the harmonic mean of
    /// sensitivity and specificity.
    pub fn bcr(&self) -> Option<f64> {
        let a = self.sensitivity()?;
        let b = self.specificity()?;
        Some(if a + b > 0.0 {
            2.0 * a * b / (a + b)
        } else {
            0.0
        })
    }
}

impl FromIterator<(bool, bool)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        let mut confusion = Self::default();
        pairs
            .into_iter()
            .for_each(|(label, verdict)| confusion.record(label, verdict, 1));
        confusion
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
