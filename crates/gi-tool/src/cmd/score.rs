//! `gi score`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_algos::evaluate::{Agreement, ClassConfusion};
use gi_core::Model;
use gi_core::format::Labels;

use crate::models::ModelInput;
use crate::run::{Run, share};
use crate::samples::{Rows, SampleArgs};
use crate::scores::Scores;
use crate::{input, output};

const NO_LABELS: &str = "there is no labelled string to score against";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: ModelInput,
    /// Probabilistic models: the share of positive rows that may be flagged as anomalies
    #[arg(long, value_name = "SHARE", default_value_t = 0.01, value_parser = share)]
    false_alarms: f64,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    fn score(&self, model: &Model, Rows { file, traces }: Rows) -> Result<Scores> {
        let scores = match (model, traces) {
            (Model::Mealy(machine), Some(traces)) => {
                Scores::of_outputs(Agreement::of_mealy(machine, &traces))
            }
            (Model::Moore(machine), Some(traces)) => {
                Scores::of_outputs(Agreement::of_moore(machine, &traces))
            }
            (Model::Mealy(_), None) => {
                bail!("there are no outputs to score against: write each step as input/output")
            }
            (Model::Moore(_), None) if !file.has_labels => bail!(NO_LABELS),
            (Model::Moore(machine), None) => {
                Scores::of_classes(&ClassConfusion::of(machine, &file.into_classes()))
            }
            (Model::Pfa(pfa), _) => Scores::of_distribution(pfa, &file.sample, self.false_alarms),
            _ => Scores::of_verdicts(model.score(&file.sample), "strings"),
        };
        if scores.rates.iter().all(|(_, rate)| rate.is_none()) {
            bail!(if matches!(model, Model::Pfa(_)) {
                "there is no positive string to score against"
            } else {
                NO_LABELS
            });
        }
        Ok(scores)
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.model, &self.sample.path], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let model = self.input.read(&self.model)?;
        let labels = match model {
            Model::Mealy(_) => Labels::Ignored,
            Model::Moore(_) => Labels::Classes,
            Model::Pfa(_) => Labels::BooleanOrClasses,
            _ => Labels::Boolean,
        };
        let rows = self.sample.read_for(&model, labels)?;
        self.score(&model, rows)
            .with_context(|| self.sample.name())?
            .write(output, run)
    }
}
