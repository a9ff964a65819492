//! `gi learn`.

mod algorithm;
mod classic;
mod resume;
mod searching;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

pub use self::algorithm::LearnerArgs;
use crate::models::{ModelFormat, ModelOutput};
use crate::output::{self, count};
use crate::run::Run;
use crate::samples::SampleArgs;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    output: ModelOutput,
    #[command(flatten)]
    resume: resume::Resume,
    #[command(flatten)]
    learner: LearnerArgs,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let format = self.output.format()?.unwrap_or(ModelFormat::Text);
        output::check_destination(self.output.file(), &[&self.sample.path])?;
        let sample = self.sample.read(run)?.sample;
        if sample.rows().all(|row| row.label.is_none()) {
            bail!("{}: there is no labelled string to learn from", self.sample.name());
        }
        let algorithm = self.learner.algorithm_for(&sample);
        let learned = match self.resume.file(algorithm, &self.sample.path, self.output.file())? {
            Some(state) => run.compute(|budget| resume::learn(state, &sample, budget)),
            None => run.compute(|budget| self.learner.learn(algorithm, &sample, run.seed, budget)),
        };
        let learned = learned.with_context(|| self.sample.name())?;

        let (model, stop) = (&learned.model, learned.stop);
        let ending =
            if stop.is_finished() { String::new() } else { format!("; stopped early because {stop}") };
        output::note(format_args!("{algorithm}: {}{ending}", count(model.state_count(), "state")));
        // The report takes standard output, so a model that has no file goes inside it.
        let writes_model = !run.json || self.output.file().is_some();
        if writes_model {
            self.output.write(model, format)?;
        }
        if run.json {
            let mut report = learned.report;
            report["algorithm"] = json!(algorithm.to_string());
            report["states"] = json!(model.state_count());
            report["stop"] = json!(stop.name());
            if !writes_model {
                report["model"] = serde_json::from_str::<Value>(&model.to_json())?;
            }
            output::write_json(None, &report)?;
        }
        Ok(())
    }
}
