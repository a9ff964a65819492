//! `gi generate abbadingo`.

use anyhow::Result;
use gi_algos::generate::Abbadingo;

use super::ProblemOutput;
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The target's nominal number of states
    #[arg(long, value_name = "N", default_value_t = 64)]
    states: usize,
    /// The number of training strings
    #[arg(long, alias = "strings", value_name = "N", default_value_t = 4456)]
    train: usize,
    /// The number of test strings [default: 1800]
    #[arg(long, value_name = "N")]
    test: Option<usize>,
    /// Redraw the training strings until they exercise the whole target
    #[arg(long)]
    structurally_complete: bool,
    #[command(flatten)]
    output: ProblemOutput,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let generator = Abbadingo::new(self.states, self.train)
            .test_size(self.test)
            .structurally_complete(self.structurally_complete)
            .seed(run.seed);
        self.output.write(
            run.compute(|budget| generator.budget(budget).generate()),
            run,
        )
    }
}
