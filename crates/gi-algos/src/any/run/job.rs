//! What every learner's run is given, and what it gives back.

use gi_core::{Budget, Learned, Model};

use crate::any::error::Error;
use crate::any::notice::Notice;
use crate::any::options::Options;
use crate::any::report::Details;

/// One run of one learner.
pub struct Job<'a> {
    pub options: &'a Options,
    pub seed: u64,
    pub budget: &'a Budget,
    pub listener: &'a dyn Fn(Notice),
}

impl Job<'_> {
    pub fn budget(&self) -> Budget {
        self.budget.clone()
    }

    pub fn tell(&self, notice: Notice) {
        (self.listener)(notice);
    }
}

pub type Found = Result<Learned<Model, Details>, Error>;

/// A learner's result in the shape that all share.
pub fn found<M: Into<Model>, R>(
    learned: Learned<M, R>,
    details: impl FnOnce(R) -> Details,
) -> Found {
    found_as(learned, Into::into, details)
}

/// As [`found`], with a conversion of the model.
pub fn found_as<M, R>(
    learned: Learned<M, R>,
    model: impl FnOnce(M) -> Model,
    details: impl FnOnce(R) -> Details,
) -> Found {
    Ok(Learned {
        model: model(learned.model),
        report: details(learned.report),
        stop: learned.stop,
    })
}
