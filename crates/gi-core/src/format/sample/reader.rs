//! The options of the reader.

use super::{SampleFile, SampleFormat};
use crate::format::{ParseError, ParseErrorKind};
use crate::{Alphabet, Windows};

/// What the labels of a file may be. `-1` and `?` are always no label.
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
    /// Anything: they are dropped, and every row is positive.
    Ignored,
}

/// The columns of an event log, by their names in the header, in any case. A role that is not
/// named here goes to the columns that are headed as FlexFringe's are: `id`, `symb`, `type` and
/// `eval`, alone or as `role:name`. Several columns in one role are joined by `__`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// Events with the same id make one trace, in the order of the file.
    pub id: Vec<String>,
    /// The event.
    pub symbol: Vec<String>,
    /// The label or class of the event's trace.
    pub label: Vec<String>,
    /// The output that the event got.
    pub output: Vec<String>,
}

/// Reads samples, in time and memory linear in the text.
///
/// Unless a [`format`](Self::format) is given, the whole file decides it. A header of two numbers
/// means Abbadingo or PAutomaC, whichever the rows fit; a header with the columns `id` and `symb`
/// means CSV; a sign on every row means StaMinA; otherwise it is tokens if some string has a
/// blank, else chars. A file that nearly fits Abbadingo, PAutomaC or StaMinA is an error, not a
/// file of tokens.
///
/// ```
/// use gi_core::format::{Labels, SampleReader};
///
/// let log = SampleReader::new().read("id,symb\n7,open\n8,open\n7,close\n")?;
/// assert_eq!((log.sample.len(), log.sample.symbol_count()), (2, 3));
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
    pub(super) steps: bool,
    pub(super) columns: Columns,
    pub(super) windows: Option<Windows>,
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
    /// as `go` is one token or two characters, which the file alone cannot.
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

    /// Says that the file may hold inputs with outputs, for [`SampleFile::into_traces`]. Then `a/x`
    /// is one step and not three characters, and outputs are kept where a format has a place for them.
    #[must_use]
    pub fn steps(mut self, steps: bool) -> Self {
        self.steps = steps;
        self
    }

    /// Names the columns of an event log.
    #[must_use]
    pub fn columns(mut self, columns: Columns) -> Self {
        self.columns = columns;
        self
    }

    /// Cuts each trace into windows. A log without an id column is then one trace.
    #[must_use]
    pub fn windows(mut self, windows: impl Into<Option<Windows>>) -> Self {
        self.windows = windows.into();
        self
    }

    pub(super) fn cut(&self, file: SampleFile) -> Result<SampleFile, ParseError> {
        match self.windows {
            Some(windows) => file
                .into_windows(windows)
                .map_err(|limit| ParseErrorKind::from(limit).at(None)),
            None => Ok(file),
        }
    }
}
