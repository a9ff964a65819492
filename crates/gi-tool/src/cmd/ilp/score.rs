//! `gi ilp score`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use gi_ilp::{Task, Theory};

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
    let theory: Theory = input::read_text(&args.theory)?
        .parse()
        .with_context(|| input::name(&args.theory))?;
    let held_out = if args.train {
        None
    } else {
        task::read(run, |budget| Task::read_held_out(&args.task, budget))?
    };
    let (part, task) = match held_out {
        Some(task) => ("held-out", task),
        None => (
            "training",
            task::read(run, |budget| Task::read(&args.task, budget).map(Some))?
                .context("there are no examples")?,
        ),
    };
    let task = if args.closed_world {
        task.with_closed_world()
    } else {
        task
    };
    output::note(format_args!(
        "{} in the {part} part",
        task::describe(&args.task, &task)
    ));
    for (name, arity) in theory.undefined_predicates(&task) {
        output::warn(format_args!(
            "{name}/{arity} has no facts or rules, so it is false"
        ));
    }
    let confusion = run.compute(|budget| theory.score(&task, &budget))?;
    task::scores(confusion)
        .with("part", part)
        .write(args.output.as_deref(), run)
}
