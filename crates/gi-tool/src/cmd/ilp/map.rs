//! `gi ilp map`: the figures of the phase-transition paper.

use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use gi_ilp::Algorithm;
use gi_ilp::maps::{CompetenceSettings, MAX_POINTS, Map, Shard, Sweep, Swept, grid, parse_points};
use serde_json::json;

use super::generate::{Shape, Statement};
use crate::run::Run;
use crate::{input, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Figure {
    /// Figure 1a: the probability that a random concept covers a random example
    Coverage,
    /// Figure 1b: the cost of the covering test
    Cost,
    /// Figure 2a and Table 1: where a learner succeeds
    Competence,
    /// Figure 2b: where its clauses lie
    Attractor,
    /// Figures 3 and 4: how many right literals information gain needs to be given
    Reliability,
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Finished points are kept in DIR/points, so the same command resumes an interrupted sweep, \
and joins the shards of one."
)]
pub struct Args {
    figure: Figure,
    /// The folder for the CSV and SVG files
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Literals of the concept: a number or a range
    #[arg(short = 'm', long, value_name = "A-B", default_value = "5-30", value_parser = range)]
    literals: RangeInclusive<usize>,
    /// Constants of an example: a number or a range
    #[arg(short = 'L', long, value_name = "A-B", default_value = "11-40", value_parser = range)]
    constants: RangeInclusive<usize>,
    /// Visit the points in this CSV file, with columns m and L, not the whole plane
    #[arg(long, value_name = "FILE", conflicts_with_all = ["literals", "constants"])]
    points: Option<PathBuf>,
    /// Visit only this many of the points, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    statement: Statement,
    /// Random draws at each point [default: 1000 tests for coverage and cost, else 1 problem]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_POINTS as i64))]
    draws: Option<u32>,
    /// The learner, for competence and attractor
    #[arg(short, long, value_name = "NAME", default_value = "foil", value_parser = super::task::algorithms())]
    algorithm: Algorithm,
    /// The most variables in a learned clause
    #[arg(long, value_name = "N")]
    max_variables: Option<usize>,
    /// A time limit for each problem; --time-limit is for the whole sweep
    #[arg(long, value_name = "SECONDS", value_parser = crate::run::seconds)]
    problem_time_limit: Option<Duration>,
    /// Compute only the I-th of N shares of the points, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

/// The greatest m or L that a range may name.
const MAX_COORDINATE: usize = 100_000_000;

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (low, high) = text
        .split_once('-')
        .or_else(|| text.split_once(".."))
        .unwrap_or((text, text));
    match (low.parse(), high.parse()) {
        (Ok(low), Ok(high)) if low <= high && high <= MAX_COORDINATE => Ok(low..=high),
        _ => Err("expected a number, or a range such as 5-30"),
    }
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    let sweep = args.sweep(run)?;
    fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot create {}", args.output.display()))?;
    let settings = CompetenceSettings {
        algorithm: args.algorithm,
        max_variables: args.max_variables,
        time_limit: args.problem_time_limit,
    };
    match args.figure {
        Figure::Coverage => {
            let swept = run.compute(|budget| sweep.budget(budget).transition())?;
            args.write(&swept, &swept.coverage_map()?)?;
            args.report(&swept, run)
        }
        Figure::Cost => {
            let swept = run.compute(|budget| sweep.budget(budget).transition())?;
            args.write(&swept, &swept.cost_map()?)?;
            args.report(&swept, run)
        }
        Figure::Competence => {
            let swept = run.compute(|budget| sweep.budget(budget).competence(settings))?;
            args.write(&swept, &swept.competence_map(args.algorithm)?)?;
            output::note(format_args!(
                "{} of {} succeeded, and {} found the target",
                swept.successes(),
                swept.measured().count(),
                swept.targets_found()
            ));
            args.report(&swept, run)
        }
        Figure::Attractor => {
            let swept = run.compute(|budget| sweep.budget(budget).competence(settings))?;
            args.write(&swept, &swept.attractor_map(args.algorithm)?)?;
            args.report(&swept, run)
        }
        Figure::Reliability => {
            let swept = run.compute(|budget| sweep.budget(budget).reliability())?;
            args.write(&swept, &swept.reliability_map()?)?;
            args.report(&swept, run)
        }
    }
}

impl Args {
    fn sweep(&self, run: &Run) -> Result<Sweep> {
        let Shape { variables, tuples } = self.shape;
        let mut sweep = match &self.points {
            Some(path) => {
                let points =
                    parse_points(&input::read_text(path)?).with_context(|| input::name(path))?;
                Sweep::new(variables, tuples, points)?
            }
            None => Sweep::new(
                variables,
                tuples,
                grid(self.literals.clone(), self.constants.clone()),
            )?,
        };
        if let Some(count) = self.sample {
            sweep = sweep.sample(count as usize, run.seed);
        }
        if let Some(draws) = self.draws {
            sweep = sweep.draws(draws);
        }
        Ok(sweep
            .restated(self.statement.restatement())
            .seed(run.seed)
            .shard(self.shard)
            .keep_in(self.output.join("points")))
    }

    /// Writes the files of `map`, and warns of the points that it leaves blank.
    fn write<T>(&self, swept: &Swept<T>, map: &Map) -> Result<()> {
        if let Some((trial, error)) = swept.failed().next() {
            output::warn(format_args!(
                "{} left blank, such as m = {}, L = {}: {error:?}",
                output::count(swept.failed().count(), "point"),
                trial.model.literals(),
                trial.model.constants(),
            ));
        }
        for (name, text) in map.files() {
            output::write_text(Some(&self.output.join(name)), text)?;
        }
        Ok(())
    }

    /// Says how far the sweep has come.
    fn report<T>(&self, swept: &Swept<T>, run: &Run) -> Result<()> {
        let done = swept.finished.len();
        let Swept { total, stop, .. } = swept;
        if run.json {
            let report = json!({"finished": done, "total": total, "stop": stop.name()});
            return output::write_json(None, &report);
        }
        output::note(format_args!(
            "wrote {done} of {total} points to {}",
            self.output.display()
        ));
        if !stop.is_finished() {
            output::note(format_args!(
                "stopped because {stop}; the same command resumes the sweep"
            ));
        }
        Ok(())
    }
}
