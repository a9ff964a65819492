//! The system that a command asks: a program, or a model that stands in for one.

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gi_algos::active::Program;
use gi_core::{Budget, Model};

use crate::models::ModelInput;
use crate::{input, run};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The system")]
pub struct SystemArgs {
    /// The program and its arguments. It answers each line with one line; an empty line asks for a reset
    #[arg(
        last = true,
        value_name = "PROGRAM",
        required_unless_present = "simulate"
    )]
    program: Vec<OsString>,
    /// Ask this model in place of a program
    #[arg(long, value_name = "MODEL", conflicts_with = "program")]
    simulate: Option<PathBuf>,
    /// Run this many copies of the program, and ask them at the same time
    #[arg(long, value_name = "N", default_value = "1")]
    instances: NonZeroU16,
    /// How long an answer may take [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = run::seconds)]
    timeout: Option<Duration>,
    /// Stop after this many inputs plus resets
    #[arg(long, value_name = "N")]
    max_cost: Option<u64>,
}

impl SystemArgs {
    /// The files that it may read.
    pub fn files(&self) -> Vec<PathBuf> {
        let words = self.program.iter().map(PathBuf::from);
        let files = words.filter(|word| !input::is_dash(word));
        files.chain(self.simulate.clone()).collect()
    }

    pub fn instances(&self) -> usize {
        self.instances.get().into()
    }

    /// The model to simulate, if there is no program.
    pub fn model(&self) -> Result<Option<Model>> {
        let read = |path| ModelInput::default().read(path);
        self.simulate.as_deref().map(read).transpose()
    }

    pub fn limit(&self, budget: Budget) -> Budget {
        match self.max_cost {
            Some(cost) => budget.with_steps(cost),
            None => budget,
        }
    }

    pub fn start(&self, budget: &Budget) -> Result<Vec<Program>> {
        let Some((name, arguments)) = self.program.split_first() else {
            return Ok(Vec::new());
        };
        let start = |_| {
            let program = Program::start(Command::new(name).args(arguments))?.budget(budget);
            Ok(match self.timeout {
                Some(timeout) => program.timeout(timeout),
                None => program,
            })
        };
        (0..self.instances()).map(start).collect()
    }
}
