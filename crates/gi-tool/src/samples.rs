//! The sample that a command reads.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_algos::any::{self, Data, Error, Source};
use gi_core::format::{
    Columns, Labels, Messages, ParseErrorKind, SampleFile, SampleFormat, SampleReader, SampleStream,
};
use gi_core::{Model, Sample, Traces, Windows};

use crate::input;
use crate::output::{self, count};
use crate::run::Run;
use crate::wording;

#[derive(Debug, clap::Args)]
pub struct SampleArgs {
    /// A file of strings, traces or events, or - for standard input
    #[arg(value_name = "SAMPLE")]
    pub path: PathBuf,
    #[command(flatten)]
    options: SampleOptions,
}

const HEADING: &str = "Reading the sample";

#[derive(Clone, Debug, Default, clap::Args)]
pub struct SampleOptions {
    /// The sample's format [default: told from the file]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = formats_parser(|_| true), help_heading = HEADING)]
    format: Option<SampleFormat>,
    /// Pass over the labels: every row is positive
    #[arg(long, help_heading = HEADING)]
    no_labels: bool,
    /// The label that counts as positive, or normal; every other one is negative
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true, conflicts_with = "no_labels", help_heading = HEADING)]
    positive: Option<String>,
    /// Cut each trace into sliding windows of this many events
    #[arg(long, value_name = "N", help_heading = HEADING)]
    window: Option<NonZeroUsize>,
    /// How far each window starts after the one before [default: 1]
    #[arg(long, value_name = "N", requires = "window", help_heading = HEADING)]
    stride: Option<NonZeroUsize>,
    /// CSV: the column of the strings, by heading or by number from 1 [default: string]
    #[arg(long, value_name = "NAME", conflicts_with = "symbol_column", help_heading = HEADING)]
    string_column: Vec<String>,
    /// Tables and logs: the column that groups events into traces; may be repeated [default: id]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    id_column: Vec<String>,
    /// Tables and logs: the column of the events; may be repeated [default: symb]
    #[arg(long, alias = "event-column", value_name = "NAME", help_heading = HEADING)]
    symbol_column: Vec<String>,
    /// Tables and logs: the column of the labels or classes [default: label]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    label_column: Vec<String>,
    /// Tables and logs: the column of the outputs, for Mealy and Moore machines [default: eval]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    output_column: Vec<String>,
    /// Tables and logs: the column that orders the events of a trace; may be repeated [default: time]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    time_column: Vec<String>,
    /// Tables and logs: keep events in the order of the file, whatever their times
    #[arg(long, conflicts_with = "time_column", help_heading = HEADING)]
    file_order: bool,
    /// Raw lines: a regular expression with the named groups id and event, and perhaps time and label
    #[arg(long, alias = "line-pattern", value_name = "REGEX", allow_hyphen_values = true, help_heading = HEADING)]
    pattern: Option<String>,
    /// Raw lines: pass over those that the pattern does not match
    #[arg(long, help_heading = HEADING)]
    skip_unmatched: bool,
    /// Logs: write * in each event for what this matches, or for its groups, and for numbers; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = HEADING)]
    mask: Vec<String>,
    /// Logs: do not mask the numbers and ids in a message
    #[arg(long, alias = "no-mask", help_heading = HEADING)]
    keep_ids: bool,
}

/// Parses the formats that samples are written in.
pub fn format_parser() -> impl TypedValueParser<Value = SampleFormat> {
    formats_parser(|format| format.is_written())
}

fn formats_parser(keep: fn(&SampleFormat) -> bool) -> impl TypedValueParser<Value = SampleFormat> {
    let formats = SampleFormat::ALL.iter().copied().filter(keep);
    PossibleValuesParser::new(formats.map(SampleFormat::name))
        .try_map(|name| name.parse::<SampleFormat>())
}

impl SampleOptions {
    pub fn for_file(&self, path: &Path) -> SampleArgs {
        SampleArgs {
            path: path.to_owned(),
            options: self.clone(),
        }
    }
}

/// How input/output traces are read.
pub fn trace_reader() -> SampleReader {
    SampleReader::new().steps(true).labels(Labels::Ignored)
}

/// Reads input/output traces from a file that no option describes.
pub fn read_traces(path: &Path) -> Result<Traces> {
    let sample = SampleOptions::default().for_file(path);
    let file = sample.parse(trace_reader(), || {})?;
    file.into_traces().with_context(|| sample.name())
}

/// A sample to run a model on.
pub struct Rows {
    pub data: Data,
    /// The id of each row, in a table that has ids; otherwise none.
    pub ids: Vec<String>,
}

impl SampleArgs {
    /// How messages name the file.
    pub fn name(&self) -> String {
        input::name(&self.path)
    }

    /// Reads positive and negative strings to learn from.
    pub fn read(&self, run: &Run) -> Result<SampleFile> {
        self.read_with(SampleReader::new(), run)
    }

    /// Reads a sample to learn from, and tells the user what it holds. Once the file is in, Ctrl-C
    /// is kept for the learner.
    pub fn read_with(&self, reader: SampleReader, run: &Run) -> Result<SampleFile> {
        self.parse(reader, || run.catch_interrupts())
    }

    /// Reads a sample to run `model` on.
    pub fn read_for(&self, model: &Model, reader: SampleReader) -> Result<Rows> {
        let mut file = self.parse(reader, || {})?;
        let ids = file.ids.take().unwrap_or_default();
        let data = Data::for_model(model, file).with_context(|| self.name())?;
        if let Some(notice) = data.unknown_symbols(model) {
            output::warn(format_args!("{}: {notice}", self.name()));
        }
        Ok(Rows { data, ids })
    }

    /// Reads a sample as it is.
    pub fn read_file(&self, reader: SampleReader) -> Result<SampleFile> {
        self.parse(reader, || {})
    }

    /// Opens the sample's `bytes`, which are still being written.
    pub fn open_live<'a>(
        &self,
        reader: SampleReader,
        bytes: impl Read + 'a,
    ) -> Result<SampleStream<'a>> {
        let stream = self.library_options().open_live(reader, bytes);
        let stream = stream.map_err(|error| self.explain(&error))?;
        Ok(stream.or_table(any::is_named_csv(&self.path)))
    }

    /// `error`, with the file's name and the options that may help.
    pub fn explain(&self, error: &Error) -> anyhow::Error {
        anyhow!("{}: {error}{}", self.name(), self.hint(error))
    }

    fn library_options(&self) -> any::SampleOptions {
        let options = self.options.clone();
        let columns = Columns {
            string: options.string_column,
            time: options.time_column,
            id: options.id_column,
            symbol: options.symbol_column,
            label: options.label_column,
            output: options.output_column,
        };
        let windows = options.window.map(|size| Windows {
            size,
            stride: options.stride.unwrap_or(NonZeroUsize::MIN),
        });
        any::SampleOptions {
            format: options.format,
            no_labels: options.no_labels,
            positive: options.positive,
            file_order: options.file_order,
            windows,
            columns,
            messages: Messages {
                pattern: options.pattern,
                skip_unmatched: options.skip_unmatched,
                masks: options.mask,
                keep_ids: options.keep_ids,
            },
        }
    }

    fn parse(&self, reader: SampleReader, when_in: impl FnOnce()) -> Result<SampleFile> {
        let options = self.library_options();
        let file = if input::is_dash(&self.path) {
            options.read(reader, Source::Stream(&mut io::stdin().lock()), when_in)
        } else {
            options.read(reader, Source::File(&self.path), when_in)
        };
        let file = file.map_err(|error| self.explain(&error))?;
        output::note(format_args!(
            "{}: {} format, {}",
            self.name(),
            file.format,
            describe(&file)
        ));
        file.warnings
            .iter()
            .for_each(|warning| output::warn(format_args!("{}: {warning}", self.name())));
        Ok(file)
    }

    fn hint(&self, error: &Error) -> &'static str {
        let Error::Parse(error) = error else {
            return "";
        };
        let is_log = self.library_options().is_log(Some(&self.path));
        match error.kind {
            ParseErrorKind::Doubt(doubt) => wording::settle(doubt),
            ParseErrorKind::MissingColumn(_) => {
                " (name columns with --string-column and --label-column, or --id-column and --symbol-column)"
            }
            ParseErrorKind::UnknownLabel(_) => {
                " (name the positive label with --positive, or pass over the labels with --no-labels)"
            }
            ParseErrorKind::Time(_) => {
                " (name another column with --time-column, or keep the rows' order with --file-order)"
            }
            ParseErrorKind::MixedLabels { .. } => {
                " (--window N lets events label their windows, and --no-labels passes over them)"
            }
            ParseErrorKind::Unmatched(_) => " (--skip-unmatched passes over such lines)",
            ParseErrorKind::TooLarge(_)
            | ParseErrorKind::Pattern(_)
            | ParseErrorKind::Unreadable(_) => "",
            _ if self.options.format.is_some() || self.options.pattern.is_some() || is_log => "",
            _ => " (if the format was misjudged, name it with --format)",
        }
    }
}

fn describe(file: &SampleFile) -> String {
    let sample: &Sample = &file.sample;
    let positives = sample.positives().count();
    let negatives = sample.negatives().count();
    let labelled = match any::class_count(file) {
        0 => format!("{positives} positive, {negatives} negative"),
        1 => "1 class".to_owned(),
        several => format!("{several} classes"),
    };
    let labels = match sample.len() - positives - negatives {
        _ if !file.has_labels => "no labels".to_owned(),
        0 => labelled,
        unlabelled => format!("{labelled}, {unlabelled} unlabelled"),
    };
    format!(
        "{} ({labels}), {}",
        count(sample.len(), "string"),
        count(sample.alphabet().len(), "symbol")
    )
}
