//! `gi ilp subsume`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gi_core::Budget;
use gi_ilp::{
    Clause, Count, Database, Interpretation, Matcher, Query, Subject, Substitution, Verdict,
    Vocabulary, each_pair,
};
use serde_json::{Value, json};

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

/// What is known about one clause and one example.
struct Answer {
    verdict: Verdict,
    steps: u64,
    count: Option<Count>,
    witness: Option<Substitution>,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    input::check_one_dash(&[&args.clauses, &args.examples])?;
    output::check_destination(args.output.as_deref(), &[&args.clauses, &args.examples])?;
    let (mut vocabulary, clauses) = (Vocabulary::new(), input::read_text(&args.clauses)?);
    let mut queries =
        Query::parse_all(&mut vocabulary, &clauses).with_context(|| input::name(&args.clauses))?;
    let examples = read_examples(
        &mut vocabulary,
        &input::read_text(&args.examples)?,
        &clauses,
    )
    .with_context(|| input::name(&args.examples))?;
    for (path, count) in [
        (&args.clauses, queries.len()),
        (&args.examples, examples.len()),
    ] {
        if count == 0 {
            bail!("{}: there is no clause in it", input::name(path));
        }
    }
    if args.object_identity {
        queries = queries
            .into_iter()
            .map(Query::with_object_identity)
            .collect();
    }

    let limit = |budget: Budget| args.max_steps.into_iter().fold(budget, Budget::with_steps);
    let (destination, width) = (args.output.as_deref(), examples.len());
    let verdicts = if args.witness || args.count || run.json {
        let answer =
            |matcher: &mut Matcher<'_>, query, example| answer(args, matcher, query, example);
        let answers = run
            .compute(|budget| each_pair(&vocabulary, &queries, &examples, &limit(budget), answer));
        output::write(destination, |out| {
            if run.json {
                write_json(out, args, &answers, width)
            } else {
                write_fields(out, &answers, width)
            }
        })?;
        answers.iter().map(|answer| answer.verdict).collect()
    } else {
        let decide = |matcher: &mut Matcher<'_>, query, example| matcher.decide(query, example);
        let verdicts = run
            .compute(|budget| each_pair(&vocabulary, &queries, &examples, &limit(budget), decide));
        let line = |row: &[Verdict]| {
            row.iter()
                .map(|verdict| verdict.symbol())
                .collect::<String>()
        };
        output::write(destination, |out| {
            verdicts
                .chunks(width)
                .try_for_each(|row| writeln!(out, "{}", line(row)))
        })?;
        verdicts
    };
    let mut stops = verdicts.iter().filter_map(|verdict| verdict.known().err());
    if let Some(stop) = stops.next() {
        output::warn(format_args!(
            "{} of {} tests are undecided because {stop}",
            1 + stops.count(),
            verdicts.len()
        ));
    }
    // The process is about to end, and freeing these one by one is a tenth of a short run.
    std::mem::forget((queries, examples));
    Ok(())
}

/// One example a clause. A text of facts that no clause's head could match is one example instead.
fn read_examples(vocabulary: &mut Vocabulary, text: &str, clauses: &str) -> Result<Vec<Database>> {
    if let Ok(facts) = Interpretation::parse(text) {
        let clauses = Clause::parse_all(clauses)?;
        let heads: std::collections::HashSet<_> = clauses
            .iter()
            .map(|clause| (&clause.head().predicate, clause.head().args.len()))
            .collect();
        if !facts
            .facts()
            .iter()
            .all(|fact| heads.contains(&(&fact.predicate, fact.args.len())))
        {
            output::note(
                "the examples file holds only facts, so it is read as one example, and heads are ignored",
            );
            return Ok(vec![Database::new(vocabulary, &facts)]);
        }
    }
    Ok(Database::parse_all(vocabulary, text)?)
}

fn answer<'a>(
    args: &Args,
    matcher: &mut Matcher<'_>,
    query: &'a Query,
    example: Subject<'a>,
) -> Answer {
    let found = matcher.find(query, example);
    let verdict = Verdict::from(found.as_ref().map(Option::is_some).map_err(|&stop| stop));
    let steps = matcher.steps();
    let count = args.count.then(|| match verdict {
        Verdict::No => Count::Exactly(0),
        Verdict::Unknown(_) => Count::AtLeast(0),
        Verdict::Yes => match matcher.count(query, example) {
            Count::AtLeast(count) => Count::AtLeast(count.max(1)),
            exact => exact,
        },
    });
    Answer {
        verdict,
        steps,
        count,
        witness: found.ok().flatten().filter(|_| args.witness),
    }
}

fn write_fields(out: &mut dyn Write, answers: &[Answer], width: usize) -> io::Result<()> {
    let field = |answer: &Answer| match (answer.count, &answer.witness) {
        (Some(count), Some(witness)) => format!("{count} {witness}"),
        (Some(count), None) => count.to_string(),
        (None, Some(witness)) => witness.to_string(),
        (None, None) => answer.verdict.symbol().into(),
    };
    answers.chunks(width).try_for_each(|row| {
        writeln!(
            out,
            "{}",
            row.iter().map(field).collect::<Vec<_>>().join("\t")
        )
    })
}

fn write_json(
    out: &mut dyn Write,
    args: &Args,
    answers: &[Answer],
    width: usize,
) -> io::Result<()> {
    let cell = |answer: &Answer| {
        let mut cell = json!({"subsumes": answer.verdict.known().ok(), "steps": answer.steps});
        if let Some(count) = answer.count {
            // JSON readers keep 64 bits at best.
            let bound = count.lower_bound();
            cell["count"] =
                u64::try_from(bound).map_or_else(|_| bound.to_string().into(), Value::from);
            cell["count_is_exact"] = matches!(count, Count::Exactly(_)).into();
        }
        if args.witness {
            let bindings = |witness: &Substitution| {
                witness
                    .named()
                    .map(|(name, term)| (name.to_string(), term.to_string()))
                    .collect()
            };
            cell["witness"] = answer.witness.as_ref().map_or(Value::Null, bindings);
        }
        cell
    };
    let rows: Value = answers
        .chunks(width)
        .map(|row| row.iter().map(cell).collect::<Value>())
        .collect();
    writeln!(out, "{}", json!({"results": rows}))
}
