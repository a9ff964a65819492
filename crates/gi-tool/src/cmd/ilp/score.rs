//! `gi ilp score`.

use std::path::PathBuf;

use anyhow::Result;
use gi_ilp::{Predictor, ScoreReport, Task, TaskPart};

use super::task;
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
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    task::check_destination(args.output.as_deref(), &args.task, Some(&args.theory))?;
    let theory = task::read_theory(&args.theory)?;
    let budget = task::reading_budget(run);
    let (mut task, part) = if args.train {
        (Task::read(&args.task, &budget)?, TaskPart::Training)
    } else {
        Task::read_for_scoring(&args.task, &budget)?
    };
    input::protect(task.sources())?;
    task.warnings().iter().for_each(output::warn);
    if args.closed_world {
        task = task.with_closed_world();
    }
    output::note(format_args!(
        "{} in the {part} part",
        task::describe(&args.task, &task)
    ));
    let predictor = Predictor::new(&theory, &task).classes(false);
    let predicted = run.compute(|budget| predictor.budget(budget).predict())?;
    predicted.warnings.iter().for_each(output::warn);
    let confusion = predicted.confusion();
    if run.json {
        let report = serde_json::to_value(ScoreReport { part, confusion })?;
        return output::write_json(args.output.as_deref(), &report);
    }
    output::write_text(args.output.as_deref(), task::scores(confusion))
}
