//! `gi test`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_algos::active::{Simulation, SuiteReport, TestFailure, TestSuite};
use gi_core::format::Legible;
use serde_json::json;

use crate::input;
use crate::output::{self, count};
use crate::run::Run;
use crate::samples::{SampleArgs, trace_reader};
use crate::systems::SystemArgs;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    tests: SampleArgs,
    /// Write the failures here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    system: SystemArgs,
}

impl Args {
    fn ask(&self, suite: &TestSuite, run: &Run) -> Result<SuiteReport> {
        let inputs = suite.inputs();
        let model = self.system.model()?;
        run.compute(|budget| {
            let budget = self.system.limit(budget);
            Ok(match &model {
                Some(model) => suite.run(&inputs, &mut Simulation::new(model)?, &budget)?,
                None => suite.run(&inputs, &mut self.system.start(&budget)?[..], &budget)?,
            })
        })
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let mut files = self.system.files();
        files.push(self.tests.path.clone());
        let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
        input::check_one_dash(&files)?;
        output::check_destination(self.output.as_deref(), &files)?;
        let file = self.tests.read_with(trace_reader(), run)?;
        let traces = file.into_traces().with_context(|| self.tests.name())?;
        let report = self.ask(&traces.into(), run)?;
        if run.json {
            let failures = Vec::from_iter(report.failures.iter().map(to_json));
            let stop = report.stop.name();
            let report = json!({"tests": report.tests, "cost": report.cost, "stop": stop, "failures": failures});
            output::write_json(self.output.as_deref(), &report)?;
        } else {
            let lines = String::from_iter(report.failures.iter().map(describe));
            output::write_text(self.output.as_deref(), lines)?;
        }
        let tests = count(report.tests, "test");
        if !report.failures.is_empty() {
            bail!("{} of {tests} failed", report.failures.len());
        }
        if !report.stop.is_finished() {
            bail!(
                "{tests} passed, but the rest were not run because {}",
                report.stop
            );
        }
        output::note(format_args!("{tests} passed"));
        Ok(())
    }
}

fn describe(failure: &TestFailure) -> String {
    let expected = Legible(&failure.expected);
    let found = Legible(&failure.found);
    format!(
        "{}: expected {expected}, found {found}: {}\n",
        failure.place, failure.run
    )
}

fn to_json(failure: &TestFailure) -> serde_json::Value {
    json!({
        "place": failure.place.to_string(),
        "inputs": failure.run.inputs,
        "outputs": failure.run.outputs,
        "expected": failure.expected,
        "found": failure.found,
    })
}
