//! `gi ilp predict`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_ilp::{Predictor, TaskError, Tasks};

use super::{tables, task};
use crate::run::Run;
use crate::{UsageError, input, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Prolog clauses
    theory: PathBuf,
    /// The task, for its background; or tables, whose rows are classified
    task: PathBuf,
    /// Atoms of the target, where a variable asks for a class [default: the task's held-out part, or
    /// else its training examples]
    examples: Option<PathBuf>,
    /// Add the clause and the facts that derive each example
    #[arg(long)]
    explain: bool,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    tables: tables::Options,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    if args.tables.apply_to(&args.task) {
        if args.examples.is_some() {
            bail!(UsageError(
                "the rows of tables are their examples, so give only the tables to classify".into()
            ));
        }
        let output = args.output.as_deref();
        return tables::predict(
            &args.tables,
            &args.theory,
            &args.task,
            args.explain,
            output,
            run,
        );
    }
    task::check_destination(args.output.as_deref(), &args.task, Some(&args.theory))?;
    if let Some(examples) = &args.examples {
        input::check_one_dash(&[&args.theory, examples])?;
    }
    let theory = task::read_theory(&args.theory)?;
    let examples = args.examples.as_deref().map(input::read_text).transpose()?;
    let budget = task::reading_budget(run);
    let tasks = match examples {
        Some(_) => Tasks::read(&args.task, &budget)?,
        None => Tasks::read_for_scoring(&args.task, &budget)?.0,
    };
    input::protect(tasks.sources())?;
    tasks.warnings().iter().for_each(output::warn);
    let predicted = run.compute(|budget| {
        let predictor = Predictor::for_all(&theory, &tasks)
            .explain(args.explain)
            .budget(budget);
        match &examples {
            Some(text) => predictor.predict_new(text),
            None => predictor.predict(),
        }
    });
    let predicted = match (predicted, &args.examples) {
        (Err(error @ (TaskError::Parse(_) | TaskError::NoExamples)), Some(file)) => {
            Err(error).context(input::name(file))?
        }
        (predicted, _) => predicted?,
    };
    predicted.warnings.iter().for_each(output::warn);
    if run.json {
        return output::write_json(args.output.as_deref(), &serde_json::to_value(&predicted)?);
    }
    output::write_text(args.output.as_deref(), &predicted)
}
