//! Judging acceptors on samples.

use std::convert::Infallible;

use super::steps::reproduces;
use super::{Classifier, Confusion, Dataset};
use crate::{Dfa, Model, Nfa, Sample};

impl Dataset for Sample {
    fn labelled_examples(&self) -> Vec<(bool, Vec<usize>)> {
        let labelled = self
            .rows()
            .enumerate()
            .filter_map(|(at, row)| Some((row.word, *row.label?, at)));
        let mut rows = Vec::from_iter(labelled);
        rows.sort_unstable();
        let copies = rows.chunk_by(|a, b| a.0 == b.0);
        copies
            .map(|copies| (copies[0].1, copies.iter().map(|row| row.2).collect()))
            .collect()
    }

    fn subset(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        self.filter(|at, _| keep(at))
    }
}

fn tally(sample: &Sample, verdicts: Vec<impl Into<Option<bool>>>) -> Confusion {
    let mut confusion = Confusion::default();
    for (row, accepted) in sample.rows().zip(verdicts) {
        if let (Some(&label), Some(accepted)) = (row.label, accepted.into()) {
            confusion.record(label, accepted, row.count.into());
        }
    }
    confusion
}

macro_rules! acceptors {
    ($($model:ty),*) => {$(
        impl $model {
            /// [`classify`](Self::classify), compared with the labels. A row weighs as much as its
            /// count, and an unlabelled one nothing.
            pub fn score(&self, sample: &Sample) -> Confusion {
                tally(sample, self.classify(sample))
            }
        }
    )*};
}

acceptors!(Dfa, Nfa);

impl Model {
    /// Its verdicts, compared with the labels. A row weighs as much as its count, and an unlabelled
    /// one nothing.
    ///
    /// A Mealy or Moore machine is scored on its outputs. It accepts a row of steps `input/output`
    /// if it gives every one of them, and a row without outputs weighs nothing.
    pub fn score(&self, sample: &Sample) -> Confusion {
        if self.has_outputs() {
            tally(sample, reproduces(self, sample))
        } else {
            tally(sample, self.classify(sample))
        }
    }
}

macro_rules! classifiers {
    ($($model:ty),*) => {$(
        impl Classifier<Sample> for $model {
            type Error = Infallible;

            fn confusion(&self, sample: &Sample) -> Result<Confusion, Infallible> {
                Ok(self.score(sample))
            }
        }
    )*};
}

classifiers!(Dfa, Nfa, Model);
