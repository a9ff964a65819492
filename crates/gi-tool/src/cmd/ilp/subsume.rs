//! `gi ilp subsume`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_ilp::{Answers, Coverage, Details, ExampleLayout, MatchBatch, Verdict};

use super::task::with_max_steps;
use crate::run::Run;
use crate::{input, output};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Prints a line for each clause and a character for each example: 1, 0, or ? if the \
budget ran out.\nWith --count or --witness, a line has one tab-separated field for each example instead."
)]
pub struct Args {
    /// Prolog clauses, such as `h :- p(X,Y), p(Y,X).`
    clauses: PathBuf,
    /// Examples, one a clause, such as `h :- p(a,b), p(b,a).`; or the facts of one example
    examples: PathBuf,
    /// Give a substitution for each match
    #[arg(long)]
    witness: bool,
    /// Give the number of substitutions; `>=N` if the budget ran out
    #[arg(long)]
    count: bool,
    /// Distinct variables must take distinct values
    #[arg(long)]
    object_identity: bool,
    /// Give up on a pair after this many search steps
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    input::check_one_dash(&[&args.clauses, &args.examples])?;
    output::check_destination(args.output.as_deref(), &[&args.clauses, &args.examples])?;
    let batch = read(args)?;
    let destination = args.output.as_deref();
    let limit = |budget| with_max_steps(budget, args.max_steps);
    if args.witness || args.count || run.json {
        let details = Details {
            count: args.count,
            witness: args.witness,
        };
        let answers = run.compute(|budget| batch.answer(details, &limit(budget)));
        output::write(destination, |out| {
            if run.json {
                serde_json::to_writer(&mut *out, &answers)?;
                writeln!(out)
            } else {
                write_fields(out, &answers)
            }
        })?;
        warn_of_undecided(
            &batch,
            answers.rows().flatten().map(|answer| answer.verdict),
        );
    } else {
        let coverage = run.compute(|budget| batch.decide(&limit(budget)));
        output::write(destination, |out| write_symbols(out, &coverage))?;
        warn_of_undecided(&batch, coverage.rows().flatten().copied());
    }
    // The process is about to end, and freeing the examples one by one is a tenth of a short run.
    std::mem::forget(batch);
    Ok(())
}

fn read(args: &Args) -> Result<MatchBatch> {
    let mut batch = MatchBatch::parse(&input::read_text(&args.clauses)?)
        .with_context(|| input::name(&args.clauses))?;
    let layout = batch
        .add_examples(&input::read_text(&args.examples)?)
        .with_context(|| input::name(&args.examples))?;
    if layout == ExampleLayout::Facts {
        output::note(
            "the examples file holds only facts, so it is read as one example, and heads are ignored",
        );
    }
    for (path, count) in [
        (&args.clauses, batch.clause_count()),
        (&args.examples, batch.example_count()),
    ] {
        if count == 0 {
            bail!("{}: there is no clause in it", input::name(path));
        }
    }
    if args.object_identity {
        batch = batch.with_object_identity();
    }
    Ok(batch)
}

fn write_symbols(out: &mut dyn Write, coverage: &Coverage) -> io::Result<()> {
    for row in coverage.rows() {
        let line: String = row.iter().map(|verdict| verdict.symbol()).collect();
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn write_fields(out: &mut dyn Write, answers: &Answers) -> io::Result<()> {
    for row in answers.rows() {
        let fields: Vec<_> = row.iter().map(ToString::to_string).collect();
        writeln!(out, "{}", fields.join("\t"))?;
    }
    Ok(())
}

fn warn_of_undecided(batch: &MatchBatch, verdicts: impl Iterator<Item = Verdict>) {
    let mut stops = verdicts.filter_map(|verdict| verdict.known().err());
    if let Some(stop) = stops.next() {
        output::warn(format_args!(
            "{} of {} tests are undecided because {stop}",
            1 + stops.count(),
            batch.clause_count() * batch.example_count()
        ));
    }
}
