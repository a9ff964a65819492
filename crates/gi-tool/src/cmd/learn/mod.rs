//! `gi learn`.

mod algorithm;
mod classic;
mod resume;
mod searching;
mod subregular;
mod traces;

use anyhow::{Context, Result, bail};
use gi_core::Sample;
use gi_core::format::SampleFile;
use serde_json::json;

pub use self::algorithm::LearnerArgs;
use self::algorithm::{Algorithm, Outcome};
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
    fn algorithm_for(&self, file: &SampleFile) -> Algorithm {
        match self.learner.algorithm {
            None if traces::has_classes(file) => return Algorithm::Search,
            None if file.has_steps() => {
                output::note("if the symbols are steps input/output, add --algorithm mealy")
            }
            _ => {}
        }
        self.learner.algorithm_for(&file.sample)
    }

    /// The model, and the strings that it was learned from.
    fn learn(
        &self,
        algorithm: Algorithm,
        file: SampleFile,
        run: &Run,
    ) -> Result<(Outcome, Sample)> {
        self.learner.check(algorithm)?;
        let learned = match self
            .resume
            .file(algorithm, &self.sample.path, self.output.file())?
        {
            Some(state) => run.compute(|budget| resume::learn(state, &file.sample, budget)),
            None if matches!(algorithm, Algorithm::Mealy | Algorithm::Moore) => {
                return run.compute(|budget| traces::learn_machine(algorithm, file, budget));
            }
            None if algorithm.takes_classes() && traces::has_classes(&file) => {
                self.learner.traces.check(Algorithm::Moore)?;
                let classes = file.into_classes();
                let learned = run.compute(|budget| {
                    self.learner
                        .learn_classes(algorithm, &classes, run.seed, budget)
                })?;
                return Ok((learned, classes.map_labels(|class| class.map(|_| true))));
            }
            None => run.compute(|budget| {
                self.learner
                    .learn(algorithm, &file.sample, run.seed, budget)
            }),
        };
        Ok((learned?, file.sample))
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let format = self.output.format()?.unwrap_or(ModelFormat::Text);
        output::check_destination(self.output.file(), &[&self.sample.path])?;
        let file = self
            .sample
            .read_with(traces::reader(self.learner.algorithm), run)?;
        if file.sample.rows().all(|row| row.label.is_none()) {
            bail!(
                "{}: there is no labelled string to learn from",
                self.sample.name()
            );
        }
        let algorithm = self.algorithm_for(&file);
        let (learned, sample) = self
            .learn(algorithm, file, run)
            .with_context(|| self.sample.name())?;

        let (model, stop) = (&learned.model, learned.stop);
        let ending = if stop.is_finished() {
            String::new()
        } else {
            format!("; stopped early because {stop}")
        };
        output::note(format_args!(
            "{algorithm}: {}{ending}",
            count(model.state_count(), "state")
        ));
        if let Some(summary) = learned.report["summary"].as_str() {
            output::note(summary);
        }
        // The report takes standard output, so a model that has no file goes inside it.
        let writes_model = !run.json || self.output.file().is_some();
        if writes_model {
            self.output.write_learned(model, format, &sample)?;
        }
        if run.json {
            let mut report = learned.report;
            report["algorithm"] = json!(algorithm.to_string());
            report["states"] = json!(model.state_count());
            report["stop"] = json!(stop.name());
            if writes_model {
                return output::write_json(None, &report);
            }
            // The model is JSON already, and may be too large to parse again.
            let (fields, model) = (format!("{report:#}"), model.to_json());
            let (fields, model) = (
                fields.strip_suffix("\n}").unwrap_or(&fields),
                model.trim_end(),
            );
            output::write_text(None, format_args!("{fields},\n  \"model\": {model}\n}}\n"))?;
        }
        Ok(())
    }
}
