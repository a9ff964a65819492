//! The sample that a command reads.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_core::format::{Legible, SampleFile, SampleFormat, SampleReader};
use gi_core::{Model, Sample};

use crate::input;
use crate::output::{self, count};
use crate::run::Run;

/// How many unknown symbols a warning lists.
const LISTED_SYMBOLS: usize = 5;

#[derive(Debug, clap::Args)]
pub struct SampleArgs {
    /// A file of strings, or - for standard input
    #[arg(value_name = "SAMPLE")]
    pub path: PathBuf,
    /// The sample's format [default: told from the file]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = format_parser())]
    format: Option<SampleFormat>,
}

pub fn format_parser() -> impl TypedValueParser<Value = SampleFormat> {
    PossibleValuesParser::new(SampleFormat::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<SampleFormat>())
}

impl SampleArgs {
    /// How messages name the file.
    pub fn name(&self) -> String {
        input::name(&self.path)
    }

    /// Reads a sample to learn from, and tells the user what it holds. Once the text is in, Ctrl-C
    /// is kept for the learner.
    pub fn read(&self, run: &Run) -> Result<SampleFile> {
        let text = input::read_text(&self.path)?;
        run.catch_interrupts();
        self.parse(SampleReader::new(), &text)
    }

    /// Reads a sample to run `model` on.
    pub fn read_for(&self, model: &Model) -> Result<SampleFile> {
        let file =
            self.parse(SampleReader::new().for_alphabet(model.alphabet()), &input::read_text(&self.path)?)?;
        let unknown: Vec<&str> = file.sample.alphabet().missing_from(model.alphabet()).collect();
        if !unknown.is_empty() {
            let listed: Vec<String> =
                unknown.iter().take(LISTED_SYMBOLS).map(|name| Legible(name).to_string()).collect();
            let more = if unknown.len() > LISTED_SYMBOLS { ", …" } else { "" };
            let symbols = count(unknown.len(), "symbol");
            output::warn(format_args!(
                "{}: the model does not know {symbols}: {}{more}",
                self.name(),
                listed.join(", ")
            ));
        }
        Ok(file)
    }

    fn parse(&self, reader: SampleReader, text: &str) -> Result<SampleFile> {
        let hint =
            if self.format.is_some() { "" } else { " (if the format was misjudged, name it with --format)" };
        let file = reader.format(self.format).read(text);
        let file = file.map_err(|error| anyhow!("{}: {error}{hint}", self.name()))?;
        output::note(format_args!(
            "{}: {} format, {}",
            self.name(),
            file.format,
            describe(&file.sample, file.has_labels)
        ));
        file.warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", self.name())));
        Ok(file)
    }
}

fn describe(sample: &Sample, has_labels: bool) -> String {
    let (positives, negatives) = (sample.positives().count(), sample.negatives().count());
    let labels = match sample.len() - positives - negatives {
        _ if !has_labels => "no labels".to_owned(),
        0 => format!("{positives} positive, {negatives} negative"),
        unlabelled => format!("{positives} positive, {negatives} negative, {unlabelled} unlabelled"),
    };
    format!("{} ({labels}), {}", count(sample.len(), "string"), count(sample.alphabet().len(), "symbol"))
}
