//! `gi ilp`: θ-subsumption and relational learning.

mod cv;
mod generate;
mod learn;
mod map;
mod predict;
mod score;
mod subsume;
mod tables;
mod task;

use anyhow::Result;
use clap::Subcommand;

use crate::run::Run;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Test which clauses θ-subsume which examples
    Subsume(subsume::Args),
    /// Draw a learning problem from the phase-transition model
    Generate(generate::Args),
    /// Learn a Prolog theory from examples and background knowledge
    Learn(learn::Args),
    /// Give a theory's verdict or class for each example
    Predict(predict::Args),
    /// Measure a theory against a task's examples
    Score(score::Args),
    /// Cross-validate a learner on a task
    Cv(cv::Args),
    /// Sweep the (m, L) plane and draw a figure
    Map(map::Args),
}

impl Command {
    pub fn run(self, run: &Run) -> Result<()> {
        match self {
            Self::Subsume(args) => subsume::run(&args, run),
            Self::Generate(args) => generate::run(&args, run),
            Self::Learn(args) => learn::run(&args, run),
            Self::Predict(args) => predict::run(&args, run),
            Self::Score(args) => score::run(&args, run),
            Self::Cv(args) => cv::run(&args, run),
            Self::Map(args) => map::run(&args, run),
        }
    }
}
