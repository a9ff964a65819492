//! `gi generate`.

mod abbadingo;
mod characteristic;
mod stamina;
mod tests;
mod traces;

use std::path::PathBuf;

use anyhow::Result;
use gi_algos::generate::{GenerateError, Problem};
use gi_core::Model;
use gi_core::format::SampleFormat;
use serde_json::json;

use crate::run::Run;
use crate::{UsageError, input, output, samples};

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// A random binary DFA with uniform strings, as in the Abbadingo One competition
    Abbadingo(abbadingo::Args),
    /// A sample from which RPNI is sure to learn the language of a model
    Characteristic(characteristic::Args),
    /// A software-like DFA with random walks, as in the StaMinA competition
    Stamina(stamina::Args),
    /// Tests of whether a system behaves as a model does, for gi test
    Tests(tests::Args),
    /// Traces of a Mealy machine, or strings drawn from a probabilistic automaton
    Traces(traces::Args),
}

impl Command {
    pub fn run(self, run: &Run) -> Result<()> {
        match self {
            Self::Abbadingo(args) => args.run(run),
            Self::Characteristic(args) => args.run(run),
            Self::Stamina(args) => args.run(run),
            Self::Tests(args) => args.run(run.all_or_nothing()),
            Self::Traces(args) => args.run(run.all_or_nothing()),
        }
    }
}

// Where a problem goes.
#[derive(Debug, clap::Args)]
struct ProblemOutput {
    /// Write target.json, train.txt and test.txt into this folder [default: print the training sample]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace those files if the folder has them already
    #[arg(long, requires = "output")]
    force: bool,
    /// The samples' format
    #[arg(long, value_name = "NAME", default_value = "abbadingo", value_parser = samples::format_parser())]
    format: SampleFormat,
}

impl ProblemOutput {
    fn write(&self, problem: Result<Problem, GenerateError>, run: &Run) -> Result<()> {
        let Problem {
            target,
            train,
            test,
            ..
        } = match problem {
            Err(error @ GenerateError::OutOfRange { .. }) => {
                return Err(UsageError(error.to_string()).into());
            }
            problem => problem?,
        };
        let states = target.state_count();
        output::note(format_args!(
            "a target of {states} states, {} training and {} test strings",
            train.len(),
            test.len()
        ));
        let Some(folder) = self
            .output
            .as_deref()
            .filter(|folder| !input::is_dash(folder))
        else {
            return output::write_text(None, train.to_text(self.format)?);
        };
        let files = [
            ("target.json", Model::from(target).to_json()),
            ("train.txt", train.to_text(self.format)?),
            ("test.txt", test.to_text(self.format)?),
        ];
        output::write_folder(folder, &files, self.force)?;
        if run.json {
            output::write_json(
                None,
                &json!({"states": states, "train": train.len(), "test": test.len()}),
            )?;
        }
        Ok(())
    }
}
