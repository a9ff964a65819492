//! `gi cv`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gi_algos::evaluate::CrossValidation;

use super::learn::LearnerArgs;
use super::score::write_confusion;
use crate::output;
use crate::run::Run;
use crate::samples::SampleArgs;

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
            let meter = budget.start();
            let learn = |train: &_| self.learner.learn(algorithm, train, run.seed, meter.remaining());
            CrossValidation::new(self.folds.into()).seed(run.seed).run(&sample, learn)
        });
        let validated = validated.map_err(|error| anyhow!("{}: {error:#}", self.sample.name()))?;
        output::note(format_args!("{algorithm}: {} folds", self.folds));
        if !validated.stop.is_finished() {
            output::warn(format_args!("some folds were learned only in part, because {}", validated.stop));
        }
        write_confusion(self.output.as_deref(), validated.total(), run)
    }
}
