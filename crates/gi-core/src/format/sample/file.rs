//! What a sample file holds.

use super::steps::split_step;
use super::{LogSettings, SampleFormat};
use crate::format::ParseError;
use crate::{LimitError, Sample, Traces, Windows};

/// A sample, with what was found out while reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampleFile {
    /// The rows. A row with a class is positive.
    pub sample: Sample,
    /// The format that they were read in.
    pub format: SampleFormat,
    /// Whether the file has labels at all. If not, every row was made positive.
    pub has_labels: bool,
    /// The class of each row, if the labels were read as [`Labels::Classes`](super::Labels::Classes).
    pub classes: Option<Vec<Option<String>>>,
    /// The id of each row, in a table that has ids.
    pub ids: Option<Vec<String>>,
    /// Where each row starts in its trace, from 0, if the rows are windows.
    pub window_starts: Option<Vec<u32>>,
    /// The options that it was read with, to save with a model; `None` if it took none that matter.
    pub settings: Option<LogSettings>,
    /// What a user should be told.
    pub warnings: Vec<SampleWarning>,
    /// An output for each symbol, from a log's output column or from `symbol/data`.
    pub(super) outputs: Option<Sample>,
    /// Whether its rows were put together from events.
    pub(super) is_log: bool,
}

impl SampleFile {
    pub(super) fn new(sample: Sample, format: SampleFormat, has_labels: bool) -> Self {
        Self {
            sample,
            format,
            has_labels,
            classes: None,
            ids: None,
            window_starts: None,
            settings: None,
            is_log: false,
            warnings: Vec::new(),
            outputs: None,
        }
    }

    /// Whether the rows have an output for each symbol, or look like steps `input/output`.
    pub fn has_steps(&self) -> bool {
        let mut names = self.sample.alphabet().names();
        self.outputs.is_some()
            || (names.clone().all(|name| name.contains('/'))
                && names.any(|name| split_step(name).is_some()))
    }

    /// The rows as input/output traces. Unless the file has outputs of its own, this fails as
    /// [`Traces::from_steps`] does.
    pub fn into_traces(self) -> Result<Traces, ParseError> {
        match self.outputs {
            Some(outputs) => Ok(Traces::from_samples(
                self.sample.map_labels(|_| Some(true)),
                outputs,
            )),
            None => Traces::from_steps(self.sample),
        }
    }

    /// The rows with their classes as labels. Positive and negative become `1` and `0`.
    pub fn into_classes(self) -> Sample<String> {
        let mut classes = self.classes.map(Vec::into_iter);
        self.sample.map_labels(|label| match &mut classes {
            Some(classes) => classes.next()?,
            None => label.map(|positive| u8::from(positive).to_string()),
        })
    }

    pub(super) fn into_windows(self, windows: Windows) -> Result<Self, LimitError> {
        fn repeat<T: Clone>(values: Vec<T>, counts: impl Iterator<Item = usize>) -> Vec<T> {
            values
                .into_iter()
                .zip(counts)
                .flat_map(|(value, count)| std::iter::repeat_n(value, count))
                .collect()
        }
        let counts = self
            .sample
            .rows()
            .map(|row| windows.ranges(row.word.len()).count());
        let rows = self.sample.rows();
        let ranges = rows.flat_map(|row| windows.ranges(row.word.len()));
        Ok(Self {
            sample: self.sample.windows(windows)?,
            window_starts: Some(ranges.map(|range| range.start as u32).collect()),
            outputs: self
                .outputs
                .map(|outputs| outputs.windows(windows))
                .transpose()?,
            classes: self.classes.map(|classes| repeat(classes, counts.clone())),
            ids: self.ids.map(|ids| repeat(ids, counts)),
            ..self
        })
    }
}

/// Something odd about a file that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleWarning {
    /// The header miscounts the rows. All of them were read.
    #[error("the header declares {declared} rows, but there are {found}")]
    RowCount {
        /// The header's count.
        declared: u64,
        /// The true count.
        found: usize,
    },
    /// The rows use more symbols than the header declares.
    #[error("the header declares {declared} symbols, but the rows use {found}")]
    AlphabetSize {
        /// The header's count.
        declared: u64,
        /// The true count.
        found: usize,
    },
    /// Some rows have a label and others none. Those are unlabelled.
    #[error(
        "{count} rows have no label although others do, the first on line {first_line}; they are unlabelled"
    )]
    MissingLabels {
        /// How many rows have none.
        count: usize,
        /// The first of them.
        first_line: usize,
    },
    /// Symbols are written `symbol:attributes`, and only the symbols were read.
    #[error("the attributes after : in symbols were ignored")]
    IgnoredAttributes,
    /// Symbols are written `symbol/data`, and only the symbols were read.
    #[error("the data after / in symbols were ignored")]
    IgnoredData,
    /// So many raw lines have no match of the pattern.
    #[error("the pattern does not match {0} of the lines, which were passed over")]
    SkippedLines(usize),
    /// These columns of a table have no role.
    #[error("these columns were ignored: {}", .0.join(", "))]
    IgnoredColumns(Vec<String>),
}
