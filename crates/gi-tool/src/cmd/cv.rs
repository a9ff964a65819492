//! `gi cv`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use gi_algos::any::Error;
use gi_core::{Stop, Validated};

use crate::learners::LearnerArgs;
use crate::output;
use crate::run::Run;
use crate::samples::SampleArgs;
use crate::scores::{ScoreArgs, Scores};
use crate::wording::reword;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sample: SampleArgs,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    #[command(flatten)]
    anomalies: ScoreArgs,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    learner: LearnerArgs,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        output::check_destination(self.output.as_deref(), &[&self.sample.path])?;
        let learner = self.learner.learner(run);
        let file = self.sample.read_with(learner.reader(), run)?;
        let data = learner
            .prepare(file)
            .map_err(reword)
            .with_context(|| self.sample.name())?;
        let result = run.compute(|budget| {
            learner.budget(budget).cross_validate_by(
                &data,
                self.folds.into(),
                self.anomalies.score.unwrap_or_default(),
            )
        });
        let validation = result.map_err(|error| match error {
            Error::MisplacedOption { .. } => reword(error),
            _ => anyhow!("{}: {:#}", self.sample.name(), reword(error)),
        })?;
        output::note(format_args!(
            "{}: {} folds",
            validation.algorithm, self.folds
        ));
        let stop = warn_of_stops(&validation.fold_stops, validation.stop);
        Scores::new(validation.scores)
            .with("stop", stop.name())
            .write(self.output.as_deref(), run)
    }
}

/// Returns why the whole stopped early, or else why the first fold that did.
pub fn warn_of_cut_folds<Model>(validated: &Validated<Model>) -> Stop {
    let fold_stops = Vec::from_iter(validated.folds.iter().map(|fold| fold.stop));
    warn_of_stops(&fold_stops, validated.stop)
}

fn warn_of_stops(folds: &[Stop], whole: Stop) -> Stop {
    let cut = Vec::from_iter(folds.iter().copied().filter(|stop| !stop.is_finished()));
    if let Some(first) = cut.first() {
        output::warn(format_args!(
            "{} stopped early because {first}",
            output::count(cut.len(), "fold")
        ));
    }
    if whole.is_finished() {
        return cut.first().copied().unwrap_or(Stop::Finished);
    }
    let folds = output::count(folds.len(), "fold");
    output::warn(format_args!(
        "the scores are of {folds} only, because {whole}"
    ));
    whole
}
