//! `gi generate traces`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gi_algos::any::{describe, is_named_csv};
use gi_algos::generate::{characteristic_traces, random_strings, random_traces};
use gi_core::Model;
use gi_core::format::{SampleFormat, WriteError};

use crate::models::ModelInput;
use crate::run::Run;
use crate::{input, output, samples};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Mealy machine or a probabilistic automaton
    model: PathBuf,
    #[command(flatten)]
    input: ModelInput,
    /// The number of traces
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1000)]
    count: usize,
    /// Mealy machines: the steps in each random walk
    #[arg(long, value_name = "N", default_value_t = 20)]
    length: usize,
    /// Mealy machines: not random walks, but traces from which it is learned back exactly
    #[arg(long, conflicts_with_all = ["count", "length"])]
    characteristic: bool,
    #[command(flatten)]
    output: TraceOutput,
}

// Where traces go.
#[derive(Debug, clap::Args)]
pub struct TraceOutput {
    /// The format [default: csv for a .csv file or symbols with blanks; else tokens, or stamina for strings]
    #[arg(long, value_name = "NAME", value_parser = samples::format_parser())]
    format: Option<SampleFormat>,
    /// Write the traces here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl TraceOutput {
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    pub fn write(
        &self,
        usual: SampleFormat,
        to_text: impl Fn(SampleFormat) -> Result<String, WriteError>,
    ) -> Result<()> {
        output::write_text(self.file(), self.render(usual, to_text)?)
    }

    /// The text in the format that was asked for, or else in the `usual` one if that can hold it.
    fn render(
        &self,
        usual: SampleFormat,
        to_text: impl Fn(SampleFormat) -> Result<String, WriteError>,
    ) -> Result<String, WriteError> {
        if let Some(format) = self.format {
            return to_text(format);
        }
        if self.output.as_deref().is_some_and(is_named_csv) {
            return to_text(SampleFormat::Csv);
        }
        // CSV quotes the symbols that the usual format refuses.
        to_text(usual).or_else(|_| to_text(SampleFormat::Csv))
    }
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        output::check_destination(self.output.file(), &[&self.model])?;
        let name = input::name(&self.model);
        match self.input.read(&self.model)? {
            Model::Mealy(machine) => {
                let traces = if self.characteristic {
                    characteristic_traces(&machine)?
                } else {
                    random_traces(&machine, self.count, self.length, run.seed)?
                };
                self.output
                    .write(SampleFormat::Tokens, |format| traces.to_text(format))
            }
            Model::Pfa(pfa) if !self.characteristic => {
                let sample =
                    random_strings(&pfa, self.count, run.seed).with_context(|| name.to_string())?;
                self.output
                    .write(SampleFormat::Stamina, |format| sample.to_text(format))
            }
            other if self.characteristic => {
                bail!("{name} is {}, not a Mealy machine", describe(&other))
            }
            other => {
                bail!(
                    "{name} is {}, not a Mealy machine or a probabilistic automaton",
                    describe(&other)
                )
            }
        }
    }
}
