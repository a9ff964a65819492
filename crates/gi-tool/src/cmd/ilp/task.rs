//! What `learn`, `score` and `cv` share: reading a task, and the options that change its bias.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_core::Budget;
use gi_ilp::{
    Algorithm, AnyLearner, Beam, BiasOverrides, Clause, Confusion, Foil, Task, Tasks, Theory,
};

use crate::run::{LEAST_TIME, Run, share};
use crate::scores::Scores;
use crate::{UsageError, input, output};

pub fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(Algorithm::ALL.map(Algorithm::name))
        .try_map(|name| name.parse::<Algorithm>())
}

// A task, and how to learn from it.
#[derive(Debug, clap::Args)]
#[group(id = "task-options")]
pub struct Args {
    /// A folder with train.pos and train.neg, a Popper folder, an Aleph stem or .pl file, a FOIL .d
    /// file, or tables with --target
    pub task: PathBuf,
    /// The learner
    #[arg(short, long, value_name = "NAME", default_value_t, value_parser = algorithms())]
    algorithm: Algorithm,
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

impl BiasArgs {
    fn overrides(&self) -> BiasOverrides {
        BiasOverrides {
            max_variables: self.max_variables,
            max_literals: self.max_literals,
            max_clauses: self.max_clauses,
            noise: self.noise,
            min_positives: self.min_positives,
            negation: self.negation,
            inequality: self.inequality,
            recursion: self.recursion,
            closed_world: self.closed_world,
            bottom_depth: self.bottom,
        }
    }
}

impl Args {
    /// The learner that the options describe.
    pub fn learner(&self, run: &Run) -> Result<AnyLearner> {
        for (option, given, owner) in [
            ("--width", self.width.is_some(), Algorithm::Beam),
            ("--start", self.start.is_some(), Algorithm::Foil),
        ] {
            if given && self.algorithm != owner {
                bail!(UsageError(format!("{option} is for --algorithm {owner}")));
            }
        }
        Ok(match (self.width, &self.start) {
            (Some(width), _) => AnyLearner::Beam(Beam::new().width(width)),
            (_, Some(start)) => AnyLearner::Foil(Foil::new().start(start.clone())),
            _ => AnyLearner::from(self.algorithm).seed(run.seed),
        })
    }

    /// The bias options, unless another learner than the default is asked for.
    pub fn default_learner_bias(&self) -> Option<BiasOverrides> {
        let has_options = self.width.is_some() || self.start.is_some();
        (self.algorithm == Algorithm::default() && !has_options).then(|| self.bias.overrides())
    }

    /// The training part of the task, with the options applied.
    pub fn read(&self, run: &Run) -> Result<Tasks> {
        let tasks = Tasks::read(&self.task, &reading_budget(run))?;
        input::protect(tasks.sources())?;
        tasks.warnings().iter().for_each(output::warn);
        let tasks = tasks.map(|task| self.bias.overrides().apply(task));
        run.catch_interrupts();
        for task in tasks.iter() {
            output::note(describe(&self.task, task));
        }
        Ok(tasks)
    }

    /// `budget`, with the limit of `--max-steps`.
    pub fn limit(&self, budget: Budget) -> Budget {
        with_max_steps(budget, self.max_steps)
    }
}

pub fn with_max_steps(budget: Budget, max_steps: Option<u64>) -> Budget {
    match max_steps {
        Some(limit) => budget.with_steps(limit),
        None => budget,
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

pub fn read_theory(path: &Path) -> Result<Theory> {
    let text = input::read_text(path)?;
    text.parse().with_context(|| input::name(path))
}

/// Even a time limit of 0 must give a theory, so the background's rules get a little time of their own.
pub fn reading_budget(run: &Run) -> Budget {
    match run.time_limit {
        Some(limit) => Budget::time(limit.max(LEAST_TIME)),
        None => Budget::unlimited(),
    }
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
