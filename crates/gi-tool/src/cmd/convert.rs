//! `gi convert`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gi_algos::any::{self, ModelFormat};
use gi_core::format::{Labels, ModelFile};

use crate::models::{ModelInput, ModelOutput};
use crate::run::Run;
use crate::samples::SampleOptions;
use crate::{UsageError, input, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    model: PathBuf,
    #[command(flatten)]
    input: ModelInput,
    /// Make it the smallest deterministic model that behaves the same
    #[arg(long, alias = "minimise")]
    minimize: bool,
    /// In a drawing, show how often the rows of this sample take each transition
    #[arg(long, value_name = "SAMPLE")]
    counts: Option<PathBuf>,
    #[command(flatten)]
    output: ModelOutput,
    #[command(flatten)]
    sample: SampleOptions,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let format = self
            .output
            .format()?
            .or(run.json.then_some(ModelFormat::Json));
        let format = format
            .ok_or_else(|| UsageError("name a format with --to, or a file with --output".into()))?;
        if let Some(counts) = &self.counts {
            if format != ModelFormat::Svg {
                return Err(UsageError("--counts is only for a drawing".into()).into());
            }
            input::check_one_dash(&[&self.model, counts])?;
        }
        output::check_destination(self.output.file(), self.counts.as_deref().as_slice())?;
        let ModelFile { mut model, log, .. } = self.input.read_file(&self.model)?;
        if self.minimize {
            model = any::minimize(&model).with_context(|| input::name(&self.model))?;
        }
        let model = self
            .output
            .shape(model)
            .with_context(|| input::name(&self.model))?;
        let Some(counts) = &self.counts else {
            return self.output.write(&model, format, None, log.as_ref());
        };
        let reader = any::reader_to_predict(&model)
            .labels(Labels::Ignored)
            .like(log);
        let rows = self.sample.for_file(counts).read_for(&model, reader)?;
        self.output
            .write(&model, format, Some(&rows.data.strings()), None)
    }
}
