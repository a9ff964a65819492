//! `gi ilp score`.

use std::path::PathBuf;

use anyhow::Result;
use gi_ilp::{Predictor, ScoreReport, Task, TaskPart, Tasks};

use super::{tables, task};
use crate::run::Run;
use crate::{input, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Prolog clauses
    theory: PathBuf,
    /// The task; its held-out part is used if it has one
    task: PathBuf,
    /// Score on the training examples even if there is a held-out part
    #[arg(long)]
    train: bool,
    /// Take every other atom of the target as a negative example
    #[arg(long)]
    closed_world: bool,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    tables: tables::Options,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    if args.tables.apply_to(&args.task) {
        let output = args.output.as_deref();
        return tables::score(&args.tables, &args.theory, &args.task, output, run);
    }
    task::check_destination(args.output.as_deref(), &args.task, Some(&args.theory))?;
    let theory = task::read_theory(&args.theory)?;
    let budget = task::reading_budget(run);
    let (mut tasks, part) = if args.train {
        (Tasks::read(&args.task, &budget)?, TaskPart::Training)
    } else {
        Tasks::read_for_scoring(&args.task, &budget)?
    };
    input::protect(tasks.sources())?;
    tasks.warnings().iter().for_each(output::warn);
    if args.closed_world {
        tasks = tasks.map(Task::with_closed_world);
    }
    for task in tasks.iter() {
        output::note(format_args!(
            "{} in the {part} part",
            task::describe(&args.task, task)
        ));
    }
    let predictor = Predictor::for_all(&theory, &tasks).classes(false);
    let predicted = run.compute(|budget| predictor.budget(budget).predict())?;
    predicted.warnings.iter().for_each(output::warn);
    let confusion = predicted.confusion();
    if run.json {
        let report = serde_json::to_value(ScoreReport { part, confusion })?;
        return output::write_json(args.output.as_deref(), &report);
    }
    output::write_text(args.output.as_deref(), task::scores(confusion))
}
