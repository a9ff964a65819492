//! What `learn`, `score` and `cv` share: reading a task, and the options that change its bias.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_core::{Budget, Learned, Learner};
use gi_ilp::{Algorithm, Beam, Clause, Confusion, Foil, LearnError, Task, Theory, TheoryReport};
use serde_json::Value;

use crate::run::{LEAST_TIME, Run, share};
use crate::scores::Scores;
use crate::{UsageError, output};

pub fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(Algorithm::ALL.map(Algorithm::name))
        .try_map(|name| name.parse::<Algorithm>())
}

/// A task, and how to learn from it.
#[derive(Debug, clap::Args)]
#[group(id = "task-options")]
pub struct Args {
    /// A folder with train.pos and train.neg, a Popper folder, an Aleph stem, or a FOIL .d file
    pub task: PathBuf,
    /// The learner
    #[arg(short, long, value_name = "NAME", default_value_t, value_parser = algorithms())]
    pub algorithm: Algorithm,
    /// For beam: clauses kept at each step [default: 10]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// For foil: grow every clause from this one
    #[arg(long, value_name = "CLAUSE")]
    start: Option<Clause>,
    /// Stop after this many steps of about 10 ns; unlike a time limit, it is repeatable
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    #[command(flatten)]
    bias: BiasArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Bias (overrides the task's own)")]
struct BiasArgs {
    /// The most variables in a clause
    #[arg(long, visible_alias = "max-vars", value_name = "N")]
    max_variables: Option<usize>,
    /// The most literals in a body
    #[arg(long, value_name = "N")]
    max_literals: Option<usize>,
    /// The most clauses in the theory
    #[arg(long, value_name = "N")]
    max_clauses: Option<usize>,
    /// The share of a clause's examples that may be negative; 0 fits the data exactly
    #[arg(long, value_name = "SHARE", value_parser = share)]
    noise: Option<f64>,
    /// The fewest new positives that a clause must cover
    #[arg(long, value_name = "N")]
    min_positives: Option<usize>,
    /// Allow negated literals
    #[arg(long)]
    negation: bool,
    /// Allow `X \= Y` even where modes do not declare it
    #[arg(long)]
    inequality: bool,
    /// Allow the target in a body
    #[arg(long)]
    recursion: bool,
    /// Take every other atom of the target as a negative example
    #[arg(long)]
    closed_world: bool,
    /// Bound each search by a seed example's bottom clause of this depth
    #[arg(long, value_name = "DEPTH", num_args = 0..=1, default_missing_value = "3")]
    bottom: Option<usize>,
}

impl Args {
    /// The training part of the task, with the options applied.
    pub fn read(&self, run: &Run) -> Result<Task> {
        for (option, given, owner) in [
            ("--width", self.width.is_some(), Algorithm::Beam),
            ("--start", self.start.is_some(), Algorithm::Foil),
        ] {
            if given && self.algorithm != owner {
                bail!(UsageError(format!("{option} is for --algorithm {owner}")));
            }
        }
        let (mut task, options) = (
            read(run, |budget| Task::read(&self.task, budget).map(Some))?
                .context("there are no examples")?,
            &self.bias,
        );
        let bias = task.bias_mut();
        bias.max_variables = options.max_variables.or(bias.max_variables);
        bias.max_literals = options.max_literals.or(bias.max_literals);
        bias.max_clauses = options.max_clauses.or(bias.max_clauses);
        bias.min_positives = options.min_positives.unwrap_or(bias.min_positives);
        bias.negation |= options.negation;
        bias.inequality |= options.inequality;
        bias.recursion |= options.recursion;
        bias.bottom_depth = options.bottom;
        if options.noise.is_some() {
            (bias.noise, bias.max_negatives) = (options.noise, None);
        }
        let task = if options.closed_world {
            task.with_closed_world()
        } else {
            task
        };
        run.catch_interrupts();
        output::note(describe(&self.task, &task));
        Ok(task)
    }

    pub fn learn(
        &self,
        task: &Task,
        seed: u64,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = self.max_steps.into_iter().fold(budget, Budget::with_steps);
        match (self.width, &self.start) {
            (Some(width), _) => Beam::new().width(width).budget(budget).learn(task),
            (_, Some(start)) => Foil::new().start(start.clone()).budget(budget).learn(task),
            _ => self.algorithm.learn(task, seed, budget),
        }
    }
}

/// Refuses an output that would replace one of the task's files, or the `theory`.
pub fn check_destination(
    destination: Option<&Path>,
    task: &Path,
    theory: Option<&Path>,
) -> Result<()> {
    let files = Task::files(task);
    output::check_destination(
        destination,
        &Vec::from_iter(files.iter().map(PathBuf::as_path).chain(theory)),
    )
}

/// Reads a part of a task and shows its warnings.
pub fn read(
    run: &Run,
    read: impl FnOnce(&Budget) -> Result<Option<Task>, gi_ilp::TaskError>,
) -> Result<Option<Task>> {
    // Even a limit of 0 must give a theory, so the background's rules get a little time of their own.
    let budget = run.time_limit.map_or_else(Budget::unlimited, |limit| {
        Budget::time(limit.max(LEAST_TIME))
    });
    let task = read(&budget)?;
    task.iter().flat_map(Task::warnings).for_each(output::warn);
    Ok(task)
}

pub fn describe(path: &Path, task: &Task) -> String {
    let (name, arity) = task.target();
    format!(
        "{}: {name}/{arity}, {} positive and {} negative examples",
        path.display(),
        task.positive_count(),
        task.negative_count()
    )
}

pub fn scores(confusion: Confusion) -> Scores {
    Scores::of_verdicts(confusion, "examples")
}

pub fn clauses_json(theory: &Theory) -> Value {
    theory.clauses().iter().map(Clause::to_string).collect()
}
