//! `gi cv`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gi_core::{CrossValidation, Stop, Validated};

use super::learn::LearnerArgs;
use crate::output;
use crate::run::Run;
use crate::samples::SampleArgs;
use crate::scores::Scores;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sample: SampleArgs,
    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    learner: LearnerArgs,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        output::check_destination(self.output.as_deref(), &[&self.sample.path])?;
        let sample = self.sample.read(run)?.sample;
        let algorithm = self.learner.algorithm_for(&sample);
        self.learner.check(algorithm)?;
        let validated = run.compute(|budget| {
            let learn = |train: &_, budget| self.learner.learn(algorithm, train, run.seed, budget);
            CrossValidation::new(self.folds.into())
                .seed(run.seed)
                .budget(budget)
                .run(&sample, learn)
        });
        let validated = validated.map_err(|error| anyhow!("{}: {error:#}", self.sample.name()))?;
        output::note(format_args!("{algorithm}: {} folds", self.folds));
        let stop = warn_of_cut_folds(&validated);
        Scores::of_verdicts(validated.total(), "strings")
            .with("stop", stop.name())
            .write(self.output.as_deref(), run)
    }
}

/// Returns why the whole stopped early, or else why the first fold that did.
pub fn warn_of_cut_folds<Model>(validated: &Validated<Model>) -> Stop {
    let cut = Vec::from_iter(
        validated
            .folds
            .iter()
            .map(|fold| fold.stop)
            .filter(|stop| !stop.is_finished()),
    );
    if let Some(first) = cut.first() {
        output::warn(format_args!(
            "{} stopped early because {first}",
            output::count(cut.len(), "fold")
        ));
    }
    if validated.stop.is_finished() {
        return cut.first().copied().unwrap_or(Stop::Finished);
    }
    let folds = output::count(validated.folds.len(), "fold");
    output::warn(format_args!(
        "the scores are of {folds} only, because {}",
        validated.stop
    ));
    validated.stop
}
