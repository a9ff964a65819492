//! The options of the reader.

#[cfg(feature = "logs")]
use super::LogSettings;
use super::{Messages, SampleFormat};
use crate::{Alphabet, Windows};

/// What the labels of a file may be.
///
/// `1`, `+`, `true`, `yes`, `accept`, `positive`, `normal` and `valid` are positive in any case, and
/// their opposites negative. `?` is no label. So is `-1` beside `0` and in Abbadingo's format;
/// elsewhere it is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Labels {
    /// Positive or negative; any other label is an error.
    #[default]
    Boolean,
    /// Names of classes, whatever they are.
    Classes,
    /// Positive or negative if all are; else classes, unless the odd ones are so few that they
    /// look like mistakes.
    BooleanOrClasses,
    /// Positive or negative, or else one name for all rows, which are then positive.
    BooleanOrOneClass,
    /// Anything: they are dropped, and every row is positive.
    Ignored,
}

/// The columns of a table, by their headings in any case, or by their numbers from 1. A role that
/// is not named here goes to a column with a usual heading, such as `string`, `label`, `case_id`,
/// `event` or `timestamp`, or with one of FlexFringe's: `id`, `symb`, `type` and `eval`, alone or as
/// `role:name`. Several columns in one role are joined by `__`, and those of a time by a blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub struct Columns {
    /// The string, in a table that has one on each row.
    pub string: Vec<String>,
    /// Events with the same id make one trace.
    pub id: Vec<String>,
    /// The event.
    pub symbol: Vec<String>,
    /// The label or class of the string, or of the event's trace.
    pub label: Vec<String>,
    /// The output that the event got.
    pub output: Vec<String>,
    /// The time of the event, which orders its trace. Ties keep the order of the file.
    pub time: Vec<String>,
}

impl Columns {
    /// Whether any column is named.
    pub fn are_named(&self) -> bool {
        self.names().next().is_some()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        [
            &self.string,
            &self.id,
            &self.symbol,
            &self.label,
            &self.output,
            &self.time,
        ]
        .into_iter()
        .flatten()
    }
}

/// Reads samples, in time and memory linear in the text.
///
/// Unless a [`format`](Self::format) is given, it is chosen on evidence: a header, signs, or a
/// column of labels. A file that nearly fits a format is an error, and one that seems to be
/// something else than strings gives a [`SampleDoubt`](super::SampleDoubt). Composed and
/// decomposed accents are read as the same symbol.
///
/// ```
/// use gi_core::format::{Labels, SampleReader};
///
/// let log = SampleReader::new().read("id,symb\n7,open\n8,open\n7,close\n")?;
/// assert_eq!((log.sample.len(), log.sample.symbol_count()), (2, 3));
///
/// let table = SampleReader::new().positive("ham").read("label;text\nham;ab\nspam;ba\n")?;
/// assert_eq!(table.sample.negatives().count(), 1);
///
/// let traces = SampleReader::new().steps(true).read("coin/beep push/tea\n")?.into_traces()?;
/// assert_eq!(traces.output_alphabet().len(), 2);
///
/// let classes = SampleReader::new().labels(Labels::Classes).read("\tidle\na\ton\n")?.into_classes();
/// assert_eq!(classes.count_of(&"idle".to_owned()), 1);
/// # Ok::<(), gi_core::format::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SampleReader {
    pub(super) format: Option<SampleFormat>,
    pub(super) alphabet: Option<Alphabet>,
    pub(super) labels: Labels,
    pub(super) positive: Option<String>,
    pub(super) file_order: bool,
    pub(super) steps: bool,
    pub(super) whole_lines: bool,
    pub(super) columns: Columns,
    pub(super) windows: Option<Windows>,
    pub(super) messages: Messages,
    #[cfg(feature = "logs")]
    pub(super) saved: Option<LogSettings>,
}

impl SampleReader {
    /// A reader that detects the format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format; `None` detects it.
    #[must_use]
    pub fn format(mut self, format: impl Into<Option<SampleFormat>>) -> Self {
        self.format = format.into();
        self
    }

    /// Names the alphabet of the model that the sample is for. It then settles whether a row such
    /// as `go` is one token or two characters, which the file alone cannot, and how accents are spelled.
    #[must_use]
    pub fn for_alphabet(mut self, alphabet: &Alphabet) -> Self {
        self.alphabet = Some(alphabet.clone());
        self
    }

    /// Says what labels may be.
    #[must_use]
    pub fn labels(mut self, labels: Labels) -> Self {
        self.labels = labels;
        self
    }

    /// Makes this label positive, in any case, and every other one negative.
    #[must_use]
    pub fn positive(mut self, label: impl Into<String>) -> Self {
        self.positive = Some(label.into());
        self
    }

    /// Keeps the events of a log in the order of the file, even if it has a column of times.
    #[must_use]
    pub fn file_order(mut self, file_order: bool) -> Self {
        self.file_order = file_order;
        self
    }

    /// Says that the file may hold inputs with outputs, for [`into_traces`](super::SampleFile::into_traces). Then `a/x`
    /// is one step and not three characters, and outputs are kept where a format has a place for them.
    #[must_use]
    pub fn steps(mut self, steps: bool) -> Self {
        self.steps = steps;
        self
    }

    /// Says that the strings are text, as a regular expression sees it: a line is one string of
    /// characters, blanks, commas and all. Labels after a tab, a table with a header or with labels,
    /// and the formats of fields are still recognised.
    #[must_use]
    pub fn whole_lines(mut self, whole_lines: bool) -> Self {
        self.whole_lines = whole_lines;
        self
    }

    /// Names the columns of a table.
    #[must_use]
    pub fn columns(mut self, columns: Columns) -> Self {
        self.columns = columns;
        self
    }

    /// Cuts each trace into windows. A log without an id column is then one trace, and a window with
    /// a negative event is negative.
    #[must_use]
    pub fn windows(mut self, windows: impl Into<Option<Windows>>) -> Self {
        self.windows = windows.into();
        self
    }

    /// Says how raw lines become events. It needs the feature `logs`.
    #[must_use]
    pub fn messages(mut self, messages: Messages) -> Self {
        self.messages = messages;
        self
    }

    /// Reads a file as a model's log was read, where nothing else is said and the file is like that
    /// log: a column that it lacks is not asked for.
    #[cfg(feature = "logs")]
    #[must_use]
    pub fn like(mut self, saved: impl Into<Option<LogSettings>>) -> Self {
        self.saved = saved.into();
        self
    }

    /// The windows that traces are cut into.
    pub fn window_shape(&self) -> Option<Windows> {
        self.windows
    }

    /// Whether labels matter: a model may be run on a file without them.
    #[cfg(feature = "logs")]
    pub(super) fn reads_labels(&self) -> bool {
        self.labels != Labels::Ignored && self.alphabet.is_none()
    }

    /// Whether the user has said that the file is a table.
    pub(super) fn wants_table(&self) -> bool {
        self.format == Some(SampleFormat::Csv) || self.columns.are_named()
    }

    /// The model's alphabet, unless it is empty and so tells nothing.
    pub(super) fn known(&self) -> Option<&Alphabet> {
        self.alphabet.as_ref().filter(|known| !known.is_empty())
    }

    pub(super) fn has_symbol(&self, name: &str) -> bool {
        self.known()
            .is_some_and(|known| known.symbol(name).is_some())
    }

    /// Whether some symbol of the model has `character` in it.
    pub(super) fn knows(&self, character: char) -> bool {
        self.known()
            .is_some_and(|known| known.names().any(|name| name.contains(character)))
    }

    #[cfg(feature = "csv")]
    pub(super) fn is_positive(&self, label: &str) -> bool {
        self.positive
            .as_ref()
            .is_some_and(|positive| positive.to_lowercase() == label.to_lowercase())
    }
}
