//! `gi cv`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gi_core::{CrossValidation, Validated};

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
            CrossValidation::new(self.folds.into()).seed(run.seed).budget(budget).run(&sample, learn)
        });
        let validated = validated.map_err(|error| anyhow!("{}: {error:#}", self.sample.name()))?;
        output::note(format_args!("{algorithm}: {} folds", self.folds));
        warn_of_cut_folds(&validated);
        Scores::of_verdicts(validated.total(), "strings").write(self.output.as_deref(), run)
    }
}

pub fn warn_of_cut_folds<Model>(validated: &Validated<Model>) {
    let mut cut = validated.folds.iter().filter(|fold| !fold.stop.is_finished());
    if let Some(first) = cut.next() {
        let folds = output::count(1 + cut.count(), "fold");
        output::warn(format_args!("{folds} stopped early because {}", first.stop));
    }
}
