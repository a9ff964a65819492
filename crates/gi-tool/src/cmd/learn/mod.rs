//! `gi learn`.

mod resume;

use anyhow::{Context, Result};
use gi_algos::Learner;
use gi_algos::any::{AnyLearner, Data, Error, ModelFormat, Outcome, Report};
use gi_core::Model;
use gi_core::format::SampleFile;
use serde_json::Value;

use crate::learners::LearnerArgs;
use crate::models::ModelOutput;
use crate::output::{self, count};
use crate::run::Run;
use crate::samples::SampleArgs;
use crate::wording::{THAT_JSON_LISTS, reword};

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
    fn prepare(&self, learner: &AnyLearner, file: SampleFile) -> Result<Data> {
        let data = learner.prepare(file);
        // A misplaced --state suggests that another learner was meant, so it goes first.
        if let (Err(Error::NoOutputsToLearn(algorithm)), Some(state)) = (&data, self.resume.file())
        {
            resume::check(state, *algorithm, &self.sample.path, self.output.file())?;
        }
        data.map_err(reword)
    }

    fn learn(&self, learner: AnyLearner, data: &Data, run: &Run) -> Result<Outcome> {
        let Some(state) = self.resume.file() else {
            return run
                .compute(|budget| learner.budget(budget).learn(data))
                .map_err(reword);
        };
        learner.check(data).map_err(reword)?;
        resume::check(
            state,
            learner.algorithm_for(data),
            &self.sample.path,
            self.output.file(),
        )?;
        run.compute(|budget| resume::learn(state, &data.strings(), budget))
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let asked = self.output.format()?;
        output::check_destination(self.output.file(), &[&self.sample.path])?;
        let learner = self.learner.learner(run);
        let learner = learner.for_format(asked.unwrap_or(ModelFormat::Text));
        let file = self
            .sample
            .read_with(self.resume.adapt(learner.reader()), run)?;
        let log = file.settings.clone();
        let name = || self.sample.name();
        let data = self.prepare(&learner, file).with_context(name)?;
        let Outcome {
            model, mut report, ..
        } = self.learn(learner, &data, run).with_context(name)?;
        let model = self.output.shape(model)?;
        report.states = model.state_count();
        announce(&report);

        // The report takes standard output, so a model that has no file goes inside it.
        if run.json && self.output.file().is_none() {
            // The model is JSON already, and may be too large to parse again.
            let fields = format!("{:#}", to_json(&report)?);
            let fields = fields.strip_suffix("\n}").unwrap_or(&fields);
            let model = model.to_json_with(log.as_ref());
            return output::write_text(
                None,
                format_args!("{fields},\n  \"model\": {}\n}}\n", model.trim_end()),
            );
        }
        let format = asked.unwrap_or(match model {
            Model::Regex(_) => ModelFormat::Regex,
            _ => ModelFormat::Text,
        });
        self.output
            .write_learned(&model, format, &data, log.as_ref())?;
        if run.json {
            output::write_json(None, &to_json(&report)?)?;
        }
        Ok(())
    }
}

fn announce(report: &Report) {
    let mut line = format!("{}: {}", report.algorithm, count(report.states, "state"));
    if !report.stop.is_finished() {
        line += &format!("; stopped early because {}", report.stop);
    }
    output::note(line);
    if let Some(found) = report.threshold {
        output::note(format_args!(
            "alarms above {:.3} bits: about {}% of normal traces, judged on {} held out",
            found.threshold,
            (found.false_alarms * 1e5).round() / 1e3,
            found.held_out
        ));
    }
    if let Some(summary) = summary(report) {
        output::note(summary);
    }
}

fn summary(report: &Report) -> Option<String> {
    let summary = report.details.summary()?;
    let ending = if summary.is_partial {
        THAT_JSON_LISTS
    } else {
        ""
    };
    Some(format!("{}{ending}", summary.text))
}

/// The report without its notices, which went to standard error.
fn to_json(report: &Report) -> Result<Value> {
    let mut fields = serde_json::to_value(report)?;
    if let Some(fields) = fields.as_object_mut() {
        fields.remove("notices");
    }
    if let Some(summary) = summary(report) {
        fields["summary"] = summary.into();
    }
    Ok(fields)
}
