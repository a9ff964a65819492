//! The options that a log is read with, as a model keeps them.

use super::{Columns, SampleReader};
use crate::Windows;

/// How raw lines become events.
///
/// In a raw line, and in a JSON field called `message` or `msg`, each word with a digit or an `@`
/// becomes `*`, so that `Accepted from 10.0.0.7` and `Accepted from 10.0.0.9` are one event. An event
/// that is a single word, such as `E12` or `404`, stays whole. A name is masked where the words
/// around it mark it, as in `user=ana`, `invalid user ana` and `for ana from`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub struct Messages {
    /// A regular expression that is found in each line. Its named groups are the log's
    /// [`Columns`], such as `id`, `event`, `time` and `label`.
    pub pattern: Option<String>,
    /// Pass over the lines without a match, which are otherwise errors.
    pub skip_unmatched: bool,
    /// More to mask, in a log of any format: what these regular expressions match or, if they have
    /// groups, what those match.
    pub masks: Vec<String>,
    /// Leave the words with digits, and such names, as they are.
    pub keep_ids: bool,
}

/// The options that an event log was read with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[non_exhaustive]
pub struct LogSettings {
    /// The columns that were named.
    pub columns: Columns,
    /// How raw lines became events.
    pub messages: Messages,
    /// The label of normal traces.
    pub positive: Option<String>,
    /// Whether times were passed over.
    pub file_order: bool,
    /// The windows that traces were cut into.
    pub windows: Option<Windows>,
}

impl SampleReader {
    /// Its options, unless all are the defaults. Of a file that is no event log, only the windows count.
    pub(super) fn settings(&self, is_log: bool) -> Option<LogSettings> {
        let mut settings = LogSettings {
            windows: self.windows,
            ..LogSettings::default()
        };
        if is_log {
            settings.columns = self.columns.clone();
            settings.messages = self.messages.clone();
            settings.positive = self.positive.clone();
            settings.file_order = self.file_order;
        }
        (settings != LogSettings::default()).then_some(settings)
    }
}
