//! The subcommands, one file each.
//!
//! Only the arguments of the one that is run are built, which shortens every start. A doc comment on a
//! struct of arguments would then replace the subcommand's description, so those have plain comments.

mod border;
mod compare;
mod completions;
mod convert;
mod cv;
mod explore;
mod generate;
mod ilp;
mod learn;
mod predict;
mod score;
mod test;

use anyhow::Result;
use clap::Subcommand;

use crate::run::Run;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Learn an automaton or a regular expression from strings, traces or a log
    Learn(learn::Args),
    /// Give a model's verdict, outputs or anomaly score for each row of a sample
    Predict(predict::Args),
    /// Measure a model against a labelled sample
    Score(score::Args),
    /// Cross-validate a learner on a labelled sample
    Cv(cv::Args),
    /// Learn a running program by asking it
    Explore(explore::Args),
    /// Run input/output traces as tests of a program
    Test(test::Args),
    /// Write a model in another format
    Convert(convert::Args),
    /// Tell whether two models are equivalent, or where they differ
    Compare(compare::Args),
    /// List the most general automata that a small sample allows
    Border(border::Args),
    /// Generate a benchmark problem, or traces or tests from a model
    #[command(subcommand)]
    Generate(generate::Command),
    /// Learn and apply logic rules, from Prolog facts or a database
    #[command(subcommand)]
    Ilp(ilp::Command),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, run: &Run) -> Result<()> {
        match self {
            Self::Learn(args) => args.run(run),
            Self::Predict(args) => args.run(run.all_or_nothing()),
            Self::Score(args) => args.run(run.all_or_nothing()),
            Self::Cv(args) => args.run(run),
            Self::Explore(args) => args.run(run),
            Self::Test(args) => args.run(run),
            Self::Convert(args) => args.run(run.all_or_nothing()),
            Self::Compare(args) => args.run(run.all_or_nothing()),
            Self::Border(args) => args.run(run),
            Self::Generate(command) => command.run(run),
            Self::Ilp(command) => command.run(run),
            Self::Completions(args) => args.run(),
        }
    }
}
