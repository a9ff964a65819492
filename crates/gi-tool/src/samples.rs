//! The sample that a command reads.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_core::format::{
    Columns, Labels, Legible, ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader,
};
use gi_core::{Alphabet, Model, Sample, Traces, Windows};

use crate::input;
use crate::output::{self, count};
use crate::run::Run;

/// How many unknown symbols a warning lists.
const LISTED_SYMBOLS: usize = 5;

#[derive(Debug, clap::Args)]
pub struct SampleArgs {
    /// A file of strings, traces or events, or - for standard input
    #[arg(value_name = "SAMPLE")]
    pub path: PathBuf,
    #[command(flatten)]
    options: SampleOptions,
}

const HEADING: &str = "Reading the sample";

#[derive(Clone, Debug, clap::Args)]
pub struct SampleOptions {
    /// The sample's format [default: told from the file]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = format_parser(), help_heading = HEADING)]
    format: Option<SampleFormat>,
    /// Pass over the labels: every row is positive
    #[arg(long, help_heading = HEADING)]
    no_labels: bool,
    /// Cut each trace into sliding windows of this many events
    #[arg(long, value_name = "N", help_heading = HEADING)]
    window: Option<NonZeroUsize>,
    /// How far each window starts after the one before [default: 1]
    #[arg(long, value_name = "N", requires = "window", help_heading = HEADING)]
    stride: Option<NonZeroUsize>,
    /// CSV: the column that groups events into traces; may be repeated [default: id]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    id_column: Vec<String>,
    /// CSV: the column of the events; may be repeated [default: symb]
    #[arg(long, alias = "event-column", value_name = "NAME", help_heading = HEADING)]
    symbol_column: Vec<String>,
    /// CSV: the column of each trace's label or class [default: type]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    label_column: Vec<String>,
    /// CSV: the column of the outputs, for Mealy and Moore machines [default: eval]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    output_column: Vec<String>,
}

pub fn format_parser() -> impl TypedValueParser<Value = SampleFormat> {
    PossibleValuesParser::new(SampleFormat::ALL.iter().map(|format| format.name()))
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

/// A sample to run a model on.
pub struct Rows {
    /// What was read. If the rows are steps, only their inputs are left in it.
    pub file: SampleFile,
    /// The rows, if they are steps and the model has outputs.
    pub traces: Option<Traces>,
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
    pub fn read_for(&self, model: &Model, labels: Labels) -> Result<Rows> {
        let reader = SampleReader::new()
            .for_alphabet(model.alphabet())
            .labels(labels)
            .steps(model.has_outputs());
        let mut file = self.parse(reader, || {})?;
        // Inputs such as `GET/index` are no steps if the model knows them whole.
        let is_known = |name: &str| name.contains('/') && model.alphabet().symbol(name).is_some();
        let are_steps = model.has_outputs()
            && file.has_steps()
            && !file.sample.alphabet().names().any(is_known);
        let traces = are_steps
            .then(|| file.clone().into_traces())
            .transpose()
            .with_context(|| self.name())?;
        if let Some(traces) = &traces {
            file.sample = traces.inputs().clone();
        }
        self.warn_of_unknown_symbols(file.sample.alphabet(), model.alphabet());
        Ok(Rows { file, traces })
    }

    fn warn_of_unknown_symbols(&self, used: &Alphabet, known: &Alphabet) {
        let unknown: Vec<&str> = used.missing_from(known).collect();
        if !unknown.is_empty() {
            let listed: Vec<String> = unknown
                .iter()
                .take(LISTED_SYMBOLS)
                .map(|name| Legible(name).to_string())
                .collect();
            let more = if unknown.len() > LISTED_SYMBOLS {
                ", …"
            } else {
                ""
            };
            let symbols = count(unknown.len(), "symbol");
            output::warn(format_args!(
                "{}: the model does not know {symbols}: {}{more}",
                self.name(),
                listed.join(", ")
            ));
        }
    }

    fn configure(&self, reader: SampleReader) -> SampleReader {
        let options = self.options.clone();
        let columns = Columns {
            id: options.id_column,
            symbol: options.symbol_column,
            label: options.label_column,
            output: options.output_column,
        };
        let windows = options.window.map(|size| Windows {
            size,
            stride: options.stride.unwrap_or(NonZeroUsize::MIN),
        });
        let reader = reader
            .format(options.format)
            .columns(columns)
            .windows(windows);
        if options.no_labels {
            reader.labels(Labels::Ignored)
        } else {
            reader
        }
    }

    /// Whether the file is known to be a log, which can then be read as it streams by.
    fn is_log(&self) -> bool {
        self.options.format.map_or(
            is_named_csv(&self.path) || !self.options.symbol_column.is_empty(),
            |format| format == SampleFormat::Csv,
        )
    }

    fn parse(&self, reader: SampleReader, when_read: impl Fn()) -> Result<SampleFile> {
        let reader = self.configure(reader);
        let file = if !self.is_log() {
            let text = input::read_text(&self.path)?;
            when_read();
            reader.read(&text)
        } else if input::is_dash(&self.path) {
            reader.read_log(io::stdin().lock())
        } else {
            reader.read_log(File::open(&self.path).with_context(|| self.name())?)
        };
        let file =
            file.map_err(|error| anyhow!("{}: {error}{}", self.name(), self.hint(&error)))?;
        when_read();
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

    fn hint(&self, error: &ParseError) -> &'static str {
        match error.kind {
            ParseErrorKind::MissingColumn(_) => {
                " (name columns with --id-column and --symbol-column)"
            }
            ParseErrorKind::MixedLabels { .. } => {
                " (if that column holds no labels of traces, add --no-labels)"
            }
            ParseErrorKind::TooLarge(_) => "",
            _ if self.options.format.is_some() || self.is_log() => "",
            _ => " (if the format was misjudged, name it with --format)",
        }
    }
}

pub fn is_named_csv(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

/// The distinct classes of a file whose labels are classes.
pub fn classes(file: &SampleFile) -> BTreeSet<&str> {
    file.classes
        .iter()
        .flatten()
        .flatten()
        .map(String::as_str)
        .collect()
}

fn describe(file: &SampleFile) -> String {
    let sample: &Sample = &file.sample;
    let (positives, negatives) = (sample.positives().count(), sample.negatives().count());
    let labelled = match classes(file).len() {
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
