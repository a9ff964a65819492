//! `gi generate stamina`.

use anyhow::Result;
use gi_algos::generate::Stamina;

use super::ProblemOutput;
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The target's least number of states
    #[arg(long, value_name = "N", default_value_t = 50)]
    states: usize,
    /// The number of symbols
    #[arg(long, alias = "alphabet", value_name = "N", default_value_t = 10)]
    symbols: usize,
    /// The number of training strings, repeats included
    #[arg(long, alias = "strings", value_name = "N", default_value_t = 10_000)]
    train: usize,
    /// The number of test strings
    #[arg(long, value_name = "N", default_value_t = 1500)]
    test: usize,
    #[command(flatten)]
    output: ProblemOutput,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let generator = Stamina::new(self.symbols, self.train)
            .states(self.states)
            .test_size(self.test)
            .seed(run.seed);
        self.output.write(
            run.compute(|budget| generator.budget(budget).generate()),
            run,
        )
    }
}
