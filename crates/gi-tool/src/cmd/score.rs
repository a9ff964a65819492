//! `gi score`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gi_algos::any;
use gi_core::format::ModelFile;

use crate::models::ModelInput;
use crate::run::{Run, share};
use crate::samples::SampleArgs;
use crate::scores::{ScoreArgs, Scores};
use crate::{input, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: ModelInput,
    /// Probabilistic models: the share of positive rows that may be flagged as anomalies
    #[arg(long, value_name = "SHARE", default_value_t = any::DEFAULT_FALSE_ALARMS, value_parser = share)]
    false_alarms: f64,
    #[command(flatten)]
    anomalies: ScoreArgs,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let inputs = [&*self.model, &self.sample.path];
        input::check_one_dash(&inputs)?;
        output::check_destination(self.output.as_deref(), &inputs)?;
        let ModelFile { model, log, .. } = self.input.read_file(&self.model)?;
        let rows = self
            .sample
            .read_for(&model, any::reader_to_score(&model).like(log))?;
        let score = self.anomalies.score.unwrap_or_default();
        let scores = any::score_by(&model, &rows.data, self.false_alarms, score)
            .with_context(|| self.sample.name())?;
        Scores::new(scores).write(self.output.as_deref(), run)
    }
}
