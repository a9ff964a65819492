//! `gi ilp learn`.

use std::path::PathBuf;

use anyhow::Result;
use gi_ilp::{LearningReport, Task};

use super::{tables, task};
use crate::output;
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write the theory here, as Prolog; for tables, FILE.sql gets one SQL query
    #[arg(short, long, value_name = "THEORY.pl")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: task::Args,
    #[command(flatten)]
    tables: tables::Options,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    if args.tables.apply_to(&args.task.task) {
        return tables::learn(&args.tables, &args.task, args.output.as_deref(), run);
    }
    task::check_destination(args.output.as_deref(), &args.task.task, None)?;
    let learner = args.task.learner(run)?;
    let tasks = args.task.read(run)?;
    if tasks.iter().any(Task::learns_from_positives_alone) {
        output::note(
            "with no negative examples, the most specific short theory is sought; see also --closed-world",
        );
    }
    let report = run.compute(|budget| learner.run_all(&tasks, &args.task.limit(budget)))?;
    let known = tasks.warnings();
    let later = report.warnings.iter().filter(|own| !known.contains(own));
    later.for_each(output::warn);
    summarise(&report);
    if args.output.is_some() || !run.json {
        output::write_text(args.output.as_deref(), report.program())?;
    }
    if run.json {
        output::write_json(None, &serde_json::to_value(&report)?)?;
    }
    Ok(())
}

fn summarise(report: &LearningReport) {
    let training = report.training;
    output::note(format_args!(
        "{}: {}, covering {} of {} positives and {} of {} negatives",
        report.algorithm,
        output::count(report.clauses, "clause"),
        training.true_positives,
        training.true_positives + training.false_negatives,
        training.false_positives,
        training.false_positives + training.true_negatives,
    ));
    match &report.shortfall {
        Some(_) if report.clauses == 0 => {}
        Some(why) => output::note(format_args!(
            "{} uncovered: {why}",
            output::count(report.uncovered.len(), "positive")
        )),
        None if !report.stop.is_finished() => {
            output::note(format_args!("stopped because {}", report.stop))
        }
        None => {}
    }
    report.doubts().iter().for_each(output::warn);
}
