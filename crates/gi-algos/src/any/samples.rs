//! Opening samples.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gi_core::format::{
    Columns, Labels, Messages, ModelFile, SampleFile, SampleFormat, SampleReader, SampleStream,
};
use gi_core::text::{MAX_INPUT_BYTES, TextError};
use gi_core::{Model, Windows};

use super::data::Data;
use super::error::{Error, in_file};

/// How a sample file is read. By default everything is told from the file.
#[derive(Clone, Debug, Default)]
pub struct SampleOptions {
    /// The file's format.
    pub format: Option<SampleFormat>,
    /// Pass over the labels: every row is positive.
    pub no_labels: bool,
    /// The label that is positive, or normal. Every other one is then negative.
    pub positive: Option<String>,
    /// Keep a log's events in the order of the file, even if it has a column of times.
    pub file_order: bool,
    /// Cut each trace into sliding windows.
    pub windows: Option<Windows>,
    /// The roles of a table's columns.
    pub columns: Columns,
    /// How raw lines become events.
    pub messages: Messages,
}

/// Where a sample's bytes come from.
#[allow(missing_debug_implementations, reason = "a reader need not have one")]
pub enum Source<'a> {
    /// A file, whose extension can tell its format.
    File(&'a Path),
    /// Anything else.
    Stream(&'a mut dyn Read),
}

impl SampleOptions {
    /// Whether the file at `path` is known to be a table, which is read as it streams by.
    pub fn is_log(&self, path: Option<&Path>) -> bool {
        match self.format {
            Some(format) => format == SampleFormat::Csv,
            None => path.is_some_and(is_named_csv) || self.columns.are_named(),
        }
    }

    /// Reads the file at `path`. The `reader` says what its labels mean: take it from
    /// [`AnyLearner::reader`](super::AnyLearner::reader), [`reader_to_score`] or [`reader_to_predict`].
    pub fn open(&self, reader: SampleReader, path: impl AsRef<Path>) -> Result<SampleFile, Error> {
        let path = path.as_ref();
        in_file(path, || self.read(reader, Source::File(path), || {}))
    }

    /// As [`open`](Self::open), from any source. It calls `when_in` once it waits for no more input.
    pub fn read(
        &self,
        reader: SampleReader,
        source: Source<'_>,
        when_in: impl FnOnce(),
    ) -> Result<SampleFile, Error> {
        let reader = self.configure(reader);
        let mut size = 0;
        let mut stream = match source {
            Source::File(path) => {
                let file = File::open(path).map_err(TextError::from)?;
                size = file.metadata().map_err(TextError::from)?.len();
                reader
                    .open(file)
                    .map(|stream| stream.or_table(is_named_csv(path)))
            }
            Source::Stream(stream) => reader.open(stream),
        }
        .map_err(TextError::from)?;
        if stream.is_streamed() {
            return Ok(stream.read().inspect(|_| when_in())?);
        }
        if size > MAX_INPUT_BYTES {
            return Err(TextError::TooLarge.into());
        }
        let text = stream.text()?;
        when_in();
        Ok(stream.reader().read(&text)?)
    }

    /// Opens bytes that are still being written, for [`Monitor::follow`](crate::anomaly::Monitor::follow).
    pub fn open_live<'a>(
        &self,
        reader: SampleReader,
        bytes: impl Read + 'a,
    ) -> Result<SampleStream<'a>, Error> {
        Ok(self
            .configure(reader)
            .open_live(bytes)
            .map_err(TextError::from)?)
    }

    fn configure(&self, reader: SampleReader) -> SampleReader {
        let mut reader = reader
            .format(self.format)
            .messages(self.messages.clone())
            .columns(self.columns.clone())
            .file_order(self.file_order)
            .windows(self.windows);
        if let Some(label) = &self.positive {
            reader = reader.positive(label);
        }
        if self.no_labels {
            reader = reader.labels(Labels::Ignored);
        }
        reader
    }
}

/// Whether `path` ends in `.csv` or `.csv.gz`, in any case.
pub fn is_named_csv(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.ends_with(".csv") || name.ends_with(".csv.gz")
}

/// The number of distinct classes in a file; 0 if its labels are not classes.
pub fn class_count(file: &SampleFile) -> usize {
    BTreeSet::from_iter(file.classes.iter().flatten().flatten()).len()
}

fn reader_for(model: &Model) -> SampleReader {
    SampleReader::new()
        .for_alphabet(model.alphabet())
        .steps(model.has_outputs())
        .whole_lines(matches!(model, Model::Regex(_)))
}

/// Reads the labels that `model` is scored against.
pub fn reader_to_score(model: &Model) -> SampleReader {
    reader_for(model).labels(match model {
        Model::Mealy(_) => Labels::Ignored,
        Model::Moore(_) => Labels::Classes,
        Model::Pfa(_) => Labels::BooleanOrOneClass,
        _ => Labels::Boolean,
    })
}

/// Reads rows for `model` to answer, whatever their labels.
pub fn reader_to_predict(model: &Model) -> SampleReader {
    reader_for(model).labels(if model.has_outputs() {
        Labels::Ignored
    } else {
        Labels::BooleanOrClasses
    })
}

/// Opens a sample to [`score`](super::score) `model` on, or to [`predict`](super::predict).
pub fn open_for(model: &Model, path: impl AsRef<Path>) -> Result<Data, Error> {
    let path = path.as_ref();
    let file = SampleOptions::default().open(reader_to_score(model), path)?;
    in_file(path, || Data::for_model(model, file))
}

/// Opens a sample for a saved model to answer, as the model's own log was read.
pub fn open_like(saved: &ModelFile, path: impl AsRef<Path>) -> Result<SampleFile, Error> {
    SampleOptions::default().open(reader_like(saved), path)
}

/// As [`reader_to_predict`], with the settings of the model's log. Such a log's labels are passed over.
pub fn reader_like(saved: &ModelFile) -> SampleReader {
    let reader = reader_to_predict(&saved.model);
    match &saved.log {
        Some(log) => reader.like(log.clone()).labels(Labels::Ignored),
        None => reader,
    }
}
