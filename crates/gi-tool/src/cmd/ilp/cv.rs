//! `gi ilp cv`.

use std::path::PathBuf;

use anyhow::Result;
use gi_core::CrossValidation;
use gi_ilp::{Task, ValidationReport};

use super::{tables, task};
use crate::cmd::cv::warn_of_cut_folds;
use crate::run::Run;
use crate::{input, output};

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
    #[command(flatten)]
    tables: tables::Options,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    if args.tables.apply_to(&args.task.task) {
        let output = args.output.as_deref();
        return tables::cross_validate(&args.tables, &args.task, &args.folds, output, run);
    }
    task::check_destination(args.output.as_deref(), &args.task.task, None)?;
    let learner = args.task.learner(run)?;
    let tasks = args.task.read(run)?;
    let validation = match args.folds.parse() {
        Ok(count) => CrossValidation::new(count).seed(run.seed),
        Err(_) => {
            input::protect(Task::fold_files(&args.folds))?;
            CrossValidation::with_folds(tasks.read_folds(&args.folds)?)
        }
    };
    let validated = run.compute(|budget| {
        learner.cross_validate_all(&tasks, &validation.budget(args.task.limit(budget)))
    })?;
    warn_of_cut_folds(&validated);
    let report = ValidationReport::new(learner.algorithm(), validated);
    if run.json {
        return output::write_json(args.output.as_deref(), &serde_json::to_value(&report)?);
    }
    output::write(args.output.as_deref(), |out| {
        for (number, fold) in (1..).zip(&report.folds) {
            let all = fold.held_out.total();
            let right = all - fold.held_out.errors();
            let clauses = output::count(fold.theory.clauses().len(), "clause");
            writeln!(out, "fold {number}: {right} of {all} right, {clauses}")?;
        }
        write!(out, "\n{}", task::scores(report.total))
    })
}
