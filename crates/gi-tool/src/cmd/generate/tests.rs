//! `gi generate tests`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gi_algos::active::TestSuite;
use gi_core::format::SampleFormat;

use super::traces::TraceOutput;
use crate::input;
use crate::models::ModelInput;
use crate::output::{self, count};
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Mealy machine, a Moore machine or an acceptor
    model: PathBuf,
    #[command(flatten)]
    input: ModelInput,
    /// Find every fault of a system that has up to N more states than the model
    #[arg(long, value_name = "N", default_value_t = 1)]
    extra_states: usize,
    /// Not a complete suite, but the best tests for about this many inputs plus resets
    #[arg(long, value_name = "N", conflicts_with = "extra_states")]
    cost: Option<usize>,
    #[command(flatten)]
    output: TraceOutput,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        output::check_destination(self.output.file(), &[&self.model])?;
        let model = self.input.read(&self.model)?;
        let suite = match self.cost {
            Some(cost) => TestSuite::by_mutants(&model, cost, run.seed),
            None => TestSuite::wp(&model, self.extra_states),
        };
        let suite = suite.with_context(|| input::name(&self.model))?;
        let traces = suite.traces();
        let inputs = traces.iter().map(|trace| trace.inputs.len()).sum();
        output::note(format_args!(
            "{}, with {}",
            count(traces.len(), "test"),
            count(inputs, "input")
        ));
        self.output
            .write(SampleFormat::Tokens, |format| traces.to_text(format))
    }
}
