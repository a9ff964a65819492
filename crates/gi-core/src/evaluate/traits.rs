//! What cross-validation needs of data and of models.

use super::Confusion;

/// Positive and negative examples that a [`CrossValidation`](super::CrossValidation) can split: a sample, or a relational task.
pub trait Dataset: Sized + Sync {
    /// The labelled examples, each as its label and its positions. Copies of an example are one
    /// entry, so that they share a fold.
    fn labelled_examples(&self) -> Vec<(bool, Vec<usize>)>;

    /// The examples at the positions that `keep` accepts.
    #[must_use]
    fn subset(&self, keep: impl FnMut(usize) -> bool) -> Self;
}

/// A model that a [`CrossValidation`](super::CrossValidation) can judge: an acceptor on a sample, or a theory on a task.
pub trait Classifier<Data> {
    /// Why it may fail to classify.
    type Error: std::error::Error + Send + Sync + 'static;

    /// Its verdicts on `data`, against the labels.
    fn confusion(&self, data: &Data) -> Result<Confusion, Self::Error>;
}
