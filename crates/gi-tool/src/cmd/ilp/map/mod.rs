//! `gi ilp map`: the figures of the phase-transition paper.

mod learning;
mod plot;
mod sweep;
mod transition;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use gi_ilp::Algorithm;
use gi_ilp::generate::RandomModel;

use self::sweep::Shard;
use super::generate::Shape;
use crate::input;
use crate::run::Run;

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
    #[command(flatten)]
    shape: Shape,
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

/// The most points in a sweep, and the most draws at one.
const MAX_POINTS: usize = 1_000_000;

fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (low, high) = text
        .split_once('-')
        .or_else(|| text.split_once(".."))
        .unwrap_or((text, text));
    match (low.parse(), high.parse()) {
        (Ok(low), Ok(high)) if low <= high && high <= 100 * MAX_POINTS => Ok(low..=high),
        _ => Err("expected a number, or a range such as 5-30"),
    }
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    let points = match &args.points {
        Some(path) => read_points(path).with_context(|| input::name(path))?,
        None => {
            let row = |constants| {
                args.literals
                    .clone()
                    .map(move |literals| [literals, constants])
            };
            args.constants
                .clone()
                .flat_map(row)
                .take(MAX_POINTS + 1)
                .collect()
        }
    };
    if points.len() > MAX_POINTS {
        bail!("a sweep has at most {MAX_POINTS} points");
    }
    let model = |[literals, constants]: [usize; 2]| {
        RandomModel::new(args.shape.variables, literals, args.shape.tuples, constants)
    };
    let points: Vec<_> = points.into_iter().map(model).collect::<Result<_, _>>()?;
    fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot create {}", args.output.display()))?;
    match args.figure {
        Figure::Coverage | Figure::Cost => transition::run(args, run, &points),
        Figure::Competence | Figure::Attractor => learning::competence(args, run, &points),
        Figure::Reliability => learning::reliability(args, run, &points),
    }
}

fn read_points(path: &Path) -> Result<Vec<[usize; 2]>> {
    let text = input::read_text(path)?;
    let cells = |line: &str| {
        line.split([',', ';', '\t'])
            .map(|cell| cell.trim().trim_matches('"').to_lowercase())
            .collect::<Vec<_>>()
    };
    let mut rows = (1..)
        .zip(text.lines().map(cells))
        .filter(|(_, row)| row.iter().any(|cell| !cell.is_empty()));
    let columns = rows.find_map(|(_, row)| {
        let column = |name| row.iter().position(|cell| cell == name);
        Some([column("m")?, column("l")?])
    });
    let [m, l] = columns.context("expected a header with the columns m and L")?;
    let (mut points, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for (line, row) in rows {
        let number = |column: usize| {
            let number: f64 = row.get(column)?.parse().ok()?;
            Some(number as usize).filter(|&whole| whole as f64 == number)
        };
        let point = number(m)
            .zip(number(l))
            .with_context(|| format!("line {line}: expected whole numbers for m and L"))?;
        points.extend(seen.insert(point).then_some([point.0, point.1]));
    }
    if points.is_empty() {
        bail!("there is no point in it");
    }
    Ok(points)
}
