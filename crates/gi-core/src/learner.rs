//! The interface that every learner shares.

use crate::Stop;

/// Turns data into a model. A learner is a plain configuration value: it borrows its data and
/// can be used any number of times.
pub trait Learner<Data: ?Sized> {
    /// What is learned.
    type Model;
    /// What the learner has to say about the run.
    type Report;
    /// Why some data cannot be learned from.
    type Error: std::error::Error + Send + Sync + 'static;

    /// Learns from `data`. When its budget runs out, a learner returns the best model so far.
    fn learn(&self, data: &Data) -> Result<Learned<Self::Model, Self::Report>, Self::Error>;
}

/// The result of [`Learner::learn`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Learned<Model, Report = ()> {
    /// The model, or the best one so far if the run was cut short.
    pub model: Model,
    /// The learner's account of the run.
    pub report: Report,
    /// Why the run ended.
    pub stop: Stop,
}
