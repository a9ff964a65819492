//! `gi convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_core::Model;
use gi_core::format::Labels;

use crate::models::{ModelFormat, ModelInput, ModelOutput};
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

fn minimize(model: &Model) -> Result<Model> {
    Ok(match model {
        Model::Mealy(machine) => machine.minimize().into(),
        Model::Moore(machine) => machine.minimize().into(),
        Model::Pfa(_) => bail!("minimising a probabilistic automaton would lose its counts"),
        _ => model.to_dfa()?.minimize().into(),
    })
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
            output::check_destination(self.output.file(), &[counts])?;
        }
        let mut model = self.input.read(&self.model)?;
        if self.minimize {
            model = minimize(&model).with_context(|| input::name(&self.model))?;
        }
        let read = |path: PathBuf| {
            self.sample
                .for_file(&path)
                .read_for(&model, Labels::Ignored)
        };
        let traffic = self.counts.map(read).transpose()?;
        self.output.write(
            &model,
            format,
            traffic.as_ref().map(|rows| &rows.file.sample),
        )
    }
}
