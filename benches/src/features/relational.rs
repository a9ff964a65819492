//! θ-subsumption, background rules and the relational learners.

use std::fmt::Write;

use anyhow::Result;
use gi_ilp::experiments::transition;
use gi_ilp::generate::RandomModel;
use gi_ilp::{
    Algorithm, Budget, Clause, Coverage, CrossValidation, Database, Matcher, Query, Task, Theory,
    Vocabulary,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Table;
use crate::bench::Bench;

/// The texts of an Aleph task.
#[derive(Default)]
pub struct Texts {
    pub background: String,
    /// Negatives, then positives.
    examples: [String; 2],
}

impl Texts {
    pub fn example(&mut self, text: std::fmt::Arguments<'_>, positive: bool) -> Result<()> {
        Ok(writeln!(self.examples[usize::from(positive)], "{text}.")?)
    }

    pub fn task(&self) -> Result<Task> {
        Ok(Task::parse(
            &self.background,
            &self.examples[1],
            &self.examples[0],
        )?)
    }
}

/// Fills texts with this many examples.
type Shape = fn(&mut Texts, usize, &mut ChaCha8Rng) -> Result<()>;

/// Each has a name, and a number of examples at scale 1.
const SHAPES: [(&str, Shape, usize); 5] = [
    (
        "attributes",
        |texts, count, rng| {
            objects(texts, count, rng, |colour, shape, heavy| {
                shape == 0 || colour == 0 && heavy
            })
        },
        2000,
    ),
    (
        "skewed classes",
        |texts, count, rng| {
            objects(texts, count, rng, |colour, shape, heavy| {
                shape == 0 && colour == 0 && heavy
            })
        },
        2000,
    ),
    ("a family tree", family, 2000),
    ("molecules", molecules, 500),
    ("many predicates", tags, 200),
];

fn objects(
    texts: &mut Texts,
    count: usize,
    rng: &mut ChaCha8Rng,
    rule: fn(u32, u32, bool) -> bool,
) -> Result<()> {
    for id in 0..count {
        let (colour, shape, weight) = (
            rng.random_range(0..12),
            rng.random_range(0..4),
            rng.random_range(0..1_000_000),
        );
        writeln!(
            texts.background,
            "colour(o{id},c{colour}). shape(o{id},s{shape}). weight(o{id},{weight})."
        )?;
        texts.example(
            format_args!("t(o{id})"),
            rule(colour, shape, weight > 400_000),
        )?;
    }
    Ok(())
}

/// Grandparents, against parents and strangers.
fn family(texts: &mut Texts, count: usize, rng: &mut ChaCha8Rng) -> Result<()> {
    let mut parents = vec![0];
    for child in 1..count / 2 {
        let parent = rng.random_range(0..child);
        parents.push(parent);
        writeln!(texts.background, "parent(p{parent},p{child}).")?;
        if parent > 0 {
            let other = if rng.random() {
                parent
            } else {
                rng.random_range(child..count / 2)
            };
            texts.example(format_args!("t(p{},p{child})", parents[parent]), true)?;
            texts.example(format_args!("t(p{other},p{child})"), false)?;
        }
    }
    Ok(())
}

/// Small graphs, of which the positive ones have a bond from `n` to `s`.
fn molecules(texts: &mut Texts, count: usize, rng: &mut ChaCha8Rng) -> Result<()> {
    for positive in (0..count).map(|id| id % 2 == 0) {
        let mut body = format!(
            "atom(x,n), atom(y,s), bond(a0,x), bond({},y)",
            if positive { "x" } else { "a1" }
        );
        for atom in 0..12 {
            let (element, other) = (
                ["c", "h", "o"][rng.random_range(0..3)],
                rng.random_range(0..12),
            );
            write!(body, ", atom(a{atom},{element}), bond(a{atom},a{other})")?;
        }
        texts.example(format_args!("h :- {body}"), positive)?;
    }
    Ok(())
}

/// As many predicates as `count`, over a thousand objects. One of them tells the classes apart.
fn tags(texts: &mut Texts, count: usize, rng: &mut ChaCha8Rng) -> Result<()> {
    for tag in (0..count).flat_map(|tag| [tag; 20]) {
        writeln!(
            texts.background,
            "tag{tag}(o{}).",
            rng.random_range(0..1000)
        )?;
    }
    for id in 0..1000 {
        writeln!(
            texts.background,
            "{}(o{id}).",
            if id % 2 == 0 { "good" } else { "tag0" }
        )?;
        texts.example(format_args!("t(o{id})"), id % 2 == 0)?;
    }
    Ok(())
}

/// A chain, with rules that take as many rounds as it has links.
fn chain(texts: &mut Texts, count: usize, _: &mut ChaCha8Rng) -> Result<()> {
    texts.background +=
        "even(n0). step(X,Y) :- next(X,Y). even(Z) :- even(X), step(X,Y), step(Y,Z).\n";
    (0..count).try_for_each(|id| {
        writeln!(texts.background, "next(n{id},n{}).", id + 1)?;
        texts.example(format_args!("t(n{id})"), id % 2 == 0)
    })
}

pub fn draw(bench: &Bench, shape: Shape, count: usize) -> Result<Texts> {
    let mut texts = Texts::default();
    shape(
        &mut texts,
        count,
        &mut ChaCha8Rng::seed_from_u64(bench.seed),
    )?;
    bench.write("t.b", &texts.background)?;
    bench.write("t.n", &texts.examples[0])?;
    bench.write("t.f", &texts.examples[1])?;
    Ok(texts)
}

fn path(prefix: &str, length: usize) -> String {
    let links = Vec::from_iter((0..length).map(|at| format!("e({prefix}{at},{prefix}{})", at + 1)));
    format!("h :- {}.", links.join(", "))
}

fn matching(table: &Table<'_>) -> Result<()> {
    let indexed = |bench: &Bench, clauses: &str, examples: &str| {
        bench.write("clauses.pl", clauses)?;
        bench.write("examples.pl", examples)?;
        let mut vocabulary = Vocabulary::new();
        let (queries, examples) = (
            Query::parse_all(&mut vocabulary, clauses)?,
            Database::parse_all(&mut vocabulary, examples)?,
        );
        anyhow::Ok((vocabulary, queries, examples))
    };
    let decide = |(vocabulary, queries, examples): &(Vocabulary, Vec<Query>, Vec<Database>)| {
        Ok(Coverage::compute(
            vocabulary,
            queries,
            examples,
            &Budget::unlimited(),
        ))
    };
    let (command, model) = (
        "ilp subsume clauses.pl examples.pl",
        RandomModel::new(4, 12, 100, 16)?,
    );
    let graphs = |bench: &Bench, scale| {
        let patterns = "h :- bond(A,B), bond(B,C), bond(C,A).\nh :- atom(A,o), bond(A,B), atom(B,E), E \\= o.\n";
        indexed(
            bench,
            patterns,
            &draw(bench, molecules, 2000 * scale)?.examples.concat(),
        )
    };
    table.add("subsume, 2,000 molecules", Some(command), graphs, decide)?;
    let long = |bench: &Bench, scale| {
        indexed(
            bench,
            &path("X", 10_000 * scale),
            &path("c", 10_000 * scale),
        )
    };
    table.add("subsume, 10,000 literals", Some(command), long, decide)?;
    table.add(
        "count substitutions",
        Some(&format!("{command} --count")),
        graphs,
        |(vocabulary, queries, examples)| {
            let mut matcher = Matcher::new(vocabulary);
            let pairs = queries
                .iter()
                .flat_map(|query| examples.iter().map(move |example| (query, example)));
            Ok(Vec::from_iter(
                pairs.map(|(query, example)| matcher.count(query, example)),
            ))
        },
    )?;
    let clause = |_: &Bench, scale| Ok(path("X", 30 * scale).parse::<Clause>()?);
    table.add("reduce, 30 literals", None, clause, |clause| {
        Ok(clause.reduce(&Budget::unlimited()))
    })?;
    table.add("lgg, 30 literals", None, clause, |clause| {
        Ok(clause.lgg(clause)?)
    })?;
    let count = |bench: &Bench, scale| Ok((bench.seed, scale));
    table.add(
        "ilp generate",
        Some("ilp generate -m 12 -L 16 --examples 50{0} -o problem --force"),
        count,
        |&(seed, scale)| {
            let generator = model.problem().examples_per_class(50 * scale);
            let problem = generator.seed(seed).generate()?;
            Ok(Vec::from_iter(
                problem.files().iter().map(|file| file.1.to_string()),
            ))
        },
    )?;
    table.add(
        "a point of the coverage map",
        None,
        count,
        |&(seed, scale)| {
            transition(model, 1000 * scale as u32, seed, &Budget::unlimited())
                .map_err(|stop| anyhow::anyhow!(stop))
        },
    )
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    matching(table)?;
    let attributes = |bench: &_, scale| draw(bench, SHAPES[0].1, 2000 * scale);
    table.add("read a task", None, attributes, Texts::task)?;
    let with_theory = |shape: Shape, theory: &'static str| {
        move |bench: &Bench, scale| {
            bench.write("theory.pl", theory)?;
            Ok((draw(bench, shape, 2000 * scale)?, theory.parse::<Theory>()?))
        }
    };
    let score =
        |(texts, theory): &(Texts, Theory)| Ok(theory.score(&texts.task()?, &Budget::unlimited())?);
    let ancestors = "t(X,Y) :- parent(X,Y).\nt(X,Z) :- parent(X,Y), t(Y,Z).";
    table.add(
        "ilp score, a recursive theory",
        Some("ilp score theory.pl t"),
        with_theory(family, ancestors),
        score,
    )?;
    table.add(
        "ilp score, background rules",
        Some("ilp score theory.pl t"),
        with_theory(chain, "t(X) :- even(X)."),
        score,
    )?;
    for algorithm in Algorithm::ALL {
        let only_shape = match algorithm {
            Algorithm::Beam | Algorithm::Genetic => Some("molecules"),
            // Where no exact program exists, it only runs to its limit on steps.
            Algorithm::Programs => Some("a family tree"),
            _ => None,
        };
        for (name, shape, count) in SHAPES
            .into_iter()
            .filter(|shape| only_shape.is_none_or(|name| name == shape.0))
        {
            let (task, command) = (
                |bench: &_, scale| draw(bench, shape, count * scale)?.task(),
                format!("ilp learn t -a {algorithm}"),
            );
            table.add(
                &format!("{algorithm}, {name}"),
                Some(&command),
                task,
                |task| Ok(algorithm.learn(task, 0, Budget::unlimited())?),
            )?;
        }
    }
    table.add(
        "ilp cv",
        Some("ilp cv t -a foil"),
        |bench, scale| attributes(bench, scale)?.task(),
        |task| {
            Ok(CrossValidation::new(10).run(task, |train, budget| {
                Algorithm::Foil.learn(train, 0, budget)
            })?)
        },
    )
}
