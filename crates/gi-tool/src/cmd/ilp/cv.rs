//! `gi ilp cv`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gi_ilp::{Confusion, FoldResult, Folds, Task};
use serde_json::Value;

use super::task;
use crate::output;
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A number of stratified random folds, or the stem of Aleph's fold files STEM1.f, STEM1.n, ...
    #[arg(long, value_name = "N|STEM", default_value = "10")]
    folds: String,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: task::Args,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    let inputs = Task::files(&args.task.task);
    output::check_destination(
        args.output.as_deref(),
        &inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
    )?;
    let task = args.task.read(run)?;
    let folds = match args.folds.parse() {
        Ok(count) => Folds::stratified(&task, count, run.seed)?,
        Err(_) => Folds::read(&task, Path::new(&args.folds))?,
    };
    let results = run.compute(|budget| {
        folds.cross_validate(&task, &budget, |train, budget| args.task.learn(train, run.seed, budget))
    })?;
    let mut cut = results.iter().filter(|fold| !fold.stop.is_finished());
    if let Some(first) = cut.next() {
        output::note(format_args!(
            "{} stopped because {}",
            output::count(1 + cut.count(), "fold"),
            first.stop
        ));
    }

    let total: Confusion = results.iter().map(|fold| fold.held_out).sum();
    if run.json {
        let fold = |fold: &FoldResult| {
            let mut report = task::confusion_json(fold.held_out);
            (report["theory"], report["stop"]) = (task::clauses_json(&fold.theory), fold.stop.name().into());
            report
        };
        let mut report = task::confusion_json(total);
        (report["algorithm"], report["folds"]) =
            (args.task.algorithm.name().into(), results.iter().map(fold).collect::<Value>());
        return output::write_json(args.output.as_deref(), &report);
    }
    output::write(args.output.as_deref(), |out| {
        for (number, fold) in (1..).zip(&results) {
            let clauses = output::count(fold.theory.clauses().len(), "clause");
            writeln!(
                out,
                "fold {number}: {:.4} on {} examples, {clauses}",
                fold.held_out.accuracy(),
                fold.held_out.total()
            )?;
        }
        write!(out, "{}", task::confusion_text(total))
    })
}
