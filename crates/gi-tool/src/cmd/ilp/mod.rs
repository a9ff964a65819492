//! `gi ilp`: θ-subsumption and relational learning.

mod generate;
mod map;
mod subsume;

use anyhow::Result;
use clap::Subcommand;

use crate::run::Run;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Test which clauses θ-subsume which examples
    Subsume(subsume::Args),
    /// Draw a learning problem from the phase-transition model
    Generate(generate::Args),
    /// Sweep the (m, L) plane and draw a figure
    Map(map::Args),
}

impl Command {
    pub fn run(self, run: &Run) -> Result<()> {
        match self {
            Self::Subsume(args) => subsume::run(&args, run),
            Self::Generate(args) => generate::run(&args, run),
            Self::Map(args) => map::run(&args, run),
        }
    }
}
