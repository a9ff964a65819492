//! A model, with what its file says of the data that it is run on.

use super::LogSettings;
use crate::Model;

/// What a saved model holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelFile {
    /// The model.
    pub model: Model,
    /// How the log that it learned from was read, if that took options. Give it to
    /// [`SampleReader::like`](super::SampleReader::like).
    pub log: Option<LogSettings>,
}

impl ModelFile {
    /// A model, and the [`settings`](super::SampleFile::settings) of its log.
    pub fn new(model: impl Into<Model>, log: Option<LogSettings>) -> Self {
        Self {
            model: model.into(),
            log,
        }
    }
}
