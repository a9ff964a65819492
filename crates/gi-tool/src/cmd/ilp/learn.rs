//! `gi ilp learn`.

use std::path::PathBuf;

use anyhow::Result;
use gi_core::Learned;
use serde_json::json;

use super::task;
use crate::output;
use crate::run::Run;

/// With more examples than this, a theory that saves no bits is worth a warning.
const HANDFUL: u64 = 30;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write the theory here, as Prolog
    #[arg(short, long, value_name = "THEORY.pl")]
    output: Option<PathBuf>,
    #[command(flatten)]
    task: task::Args,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    task::check_destination(args.output.as_deref(), &args.task.task, None)?;
    let task = args.task.read(run)?;
    if task.negative_count() == 0 {
        output::note(
            "with no negative examples, the most specific short theory is sought; see also --closed-world",
        );
    }
    let Learned {
        model,
        report,
        stop,
    } = run.compute(|budget| args.task.learn(&task, run.seed, budget))?;

    let (training, algorithm) = (report.training, args.task.algorithm);
    output::note(format_args!(
        "{algorithm}: {}, covering {} of {} positives and {} of {} negatives",
        output::count(model.clauses().len(), "clause"),
        training.true_positives,
        task.positive_count(),
        training.false_positives,
        task.negative_count(),
    ));
    match &report.shortfall {
        Some(why) if model.clauses().is_empty() => {
            output::warn(format_args!("nothing was learned: {why}"))
        }
        Some(why) => output::note(format_args!(
            "{} uncovered: {why}",
            output::count(report.uncovered.len(), "positive")
        )),
        None if !stop.is_finished() => output::note(format_args!("stopped because {stop}")),
        None => {}
    }
    if !model.clauses().is_empty() && training.total() > HANDFUL && report.bits_saved <= 0.0 {
        output::warn(
            "the theory is no shorter than the labels that it explains, so it may fit by chance",
        );
    }
    if args.output.is_some() || !run.json {
        output::write_text(args.output.as_deref(), &model)?;
    }
    if run.json {
        let uncovered = report
            .uncovered
            .iter()
            .filter_map(|&at| Some(json!({"index": at, "atom": task.atom(at)?.to_string()})));
        let report = json!({
            "algorithm": algorithm.name(),
            "clauses": model.clauses().len(),
            "theory": task::clauses_json(&model),
            "stop": stop.name(),
            "training": task::scores(training).to_json(),
            "uncovered": uncovered.collect::<Vec<_>>(),
            "shortfall": report.shortfall.map(|why| why.to_string()),
            "bits_saved": report.bits_saved,
            "steps": report.steps,
            "warnings": task.warnings(),
        });
        output::write_json(None, &report)?;
    }
    Ok(())
}
