//! `gi ilp cv`.

use std::path::PathBuf;

use anyhow::Result;
use gi_core::{CrossValidation, FoldResult};
use gi_ilp::Theory;
use serde_json::Value;

use super::task;
use crate::cmd::cv::warn_of_cut_folds;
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
    task::check_destination(args.output.as_deref(), &args.task.task, None)?;
    let task = args.task.read(run)?;
    let validation = match args.folds.parse() {
        Ok(count) => CrossValidation::new(count).seed(run.seed),
        Err(_) => CrossValidation::with_folds(task.read_folds(&args.folds)?),
    };
    let validated = run.compute(|budget| {
        validation.budget(budget).run(&task, |train, budget| {
            args.task.learn(train, run.seed, budget)
        })
    })?;
    let total = task::scores(validated.total()).with("stop", warn_of_cut_folds(&validated).name());
    if run.json {
        let fold = |fold: &FoldResult<Theory>| {
            task::scores(fold.held_out)
                .with("theory", task::clauses_json(&fold.model))
                .with("stop", fold.stop.name())
                .to_json()
        };
        let folds = Value::from_iter(validated.folds.iter().map(fold));
        return total
            .with("algorithm", args.task.algorithm.name())
            .with("folds", folds)
            .write(args.output.as_deref(), run);
    }
    output::write(args.output.as_deref(), |out| {
        for (
            number,
            FoldResult {
                model, held_out, ..
            },
        ) in (1..).zip(&validated.folds)
        {
            let (right, all) = (held_out.total() - held_out.errors(), held_out.total());
            writeln!(
                out,
                "fold {number}: {right} of {all} right, {}",
                output::count(model.clauses().len(), "clause")
            )?;
        }
        write!(out, "\n{total}")
    })
}
