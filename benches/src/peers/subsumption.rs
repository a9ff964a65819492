//! θ-subsumption as whole processes, beside the peers `gecode` and `glasgow`. Their commands get
//! `{clauses}` and `{examples}`, and print what `gi ilp subsume` does.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};
use gi_ilp::generate::RandomModel;
use gi_ilp::{Clause, Database, Interpretation, Literal, Matcher, Query, Term, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, cell, duration, header, ratio, row, time};

/// Points (n, m, L) on the transition.
const POINTS: [(usize, usize, usize); 5] = [
    (4, 8, 22),
    (4, 26, 12),
    (10, 28, 16),
    (14, 38, 16),
    (30, 138, 13),
];
const CLAUSES: u64 = 1000;
const EXAMPLES: u64 = 20;

fn lines(count: u64, mut line: impl FnMut(u64) -> Result<Clause>) -> Result<String> {
    (0..count)
        .map(|index| Ok(format!("{}\n", line(index)?)))
        .collect()
}

fn headed(body: impl IntoIterator<Item = Literal>) -> Result<Clause> {
    Ok(Clause::new(Literal::new("h", []), body)?)
}

/// Distinct random edges without loops, each from its lesser end.
fn graph(nodes: usize, edges: usize, rng: &mut ChaCha8Rng) -> BTreeSet<[usize; 2]> {
    let mut graph = BTreeSet::new();
    while graph.len() < edges {
        let [a, b] = [(); 2].map(|()| rng.random_range(0..nodes));
        graph.extend((a < b).then_some([a, b]));
    }
    graph
}

fn compare(bench: &Bench, name: &str, peer: &str) -> Result<()> {
    let on = |threads| {
        bench.gi(&format!(
            "ilp subsume clauses.pl examples.pl --threads {threads}"
        ))
    };
    let (one, two) = (on(1)?, on(2)?);
    let theirs = bench.peer(
        peer,
        &[("clauses", "clauses.pl"), ("examples", "examples.pl")],
    )?;
    ensure!(
        theirs
            .as_ref()
            .is_none_or(|theirs| theirs.stdout == one.stdout),
        "{peer} disagrees on {name}"
    );

    let mut vocabulary = Vocabulary::new();
    let queries = Query::parse_all(
        &mut vocabulary,
        &fs::read_to_string(bench.scratch().join("clauses.pl"))?,
    )?;
    let examples = Database::parse_all(
        &mut vocabulary,
        &fs::read_to_string(bench.scratch().join("examples.pl"))?,
    )?;
    let mut matcher = Matcher::new(&vocabulary);
    let pairs = || {
        queries
            .iter()
            .flat_map(|query| examples.iter().map(move |example| (query, example)))
    };
    let tests = time(|| {
        pairs()
            .filter(|&(query, example)| matcher.decide(query, example).is_yes())
            .count()
    });

    let speedup = cell(
        theirs
            .as_ref()
            .map(|theirs| ratio(theirs.seconds, one.seconds)),
    );
    let theirs = format!(
        "{peer}: {}",
        cell(theirs.map(|theirs| duration(theirs.seconds)))
    );
    let each = format!("{:.2} µs", tests * 1e6 / pairs().count() as f64);
    row(&[
        &name,
        &one,
        &theirs,
        &speedup,
        &duration(two.seconds),
        &each,
    ]);
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "n, m, L",
        "gi, 1 thread",
        "Peer",
        "Ratio",
        "gi, 2 threads",
        "One test, in the library",
    ]);
    let seed = |index| bench.seed * CLAUSES + index;
    for (n, m, l) in POINTS {
        let (name, model) = (format!("{n}, {m}, {l}"), RandomModel::new(n, m, 100, l)?);
        if bench.wants(&name) {
            // The peer would take minutes on the largest. Fewer clauses count against gi, which then mostly reads.
            let clauses = if n < 30 { CLAUSES } else { CLAUSES / 20 };
            bench.write(
                "clauses.pl",
                lines(clauses, |index| Ok(model.concept(seed(index))))?,
            )?;
            bench.write(
                "examples.pl",
                lines(EXAMPLES, |index| {
                    headed(model.example(seed(index)).facts().to_vec())
                })?,
            )?;
            compare(bench, &name, "gecode")?;
        }
    }
    let name = "One predicate: 14, 45, 40";
    if bench.wants(name) {
        let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
        let pattern =
            |ends: [usize; 2]| Literal::new("e", ends.map(|end| Term::var(format!("X{end}"))));
        let fact =
            |ends: [usize; 2]| Literal::new("e", ends.map(|end| Term::atom(format!("c{end}"))));
        bench.write(
            "clauses.pl",
            lines(CLAUSES, |_| {
                headed(graph(14, 45, &mut rng).into_iter().map(pattern))
            })?,
        )?;
        let both_ways = |[a, b]: [usize; 2]| [fact([a, b]), fact([b, a])];
        bench.write(
            "examples.pl",
            lines(EXAMPLES, |_| {
                headed(graph(40, 190, &mut rng).into_iter().flat_map(both_ways))
            })?,
        )?;
        compare(bench, name, "glasgow")?;
    }
    Ok(())
}

/// Shapes that real data has: wide facts with numbers, and one very large example.
pub fn real_shapes(bench: &Bench) -> Result<()> {
    header(&["Data", "Query", "Time"]);
    molecules(bench)?;
    let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
    for (facts, name) in [(100_000, "100,000 facts"), (1_000_000, "1,000,000 facts")] {
        let mut node = || rng.random_range(0..facts / 10);
        let body: Vec<_> = (0..facts)
            .map(|index| format!("e{}(c{},c{})", index % 2, node(), node()))
            .collect();
        bench.write("large.pl", format!("h :- {}.\n", body.join(", ")))?;
        for (query, body, option) in [
            ("A path of four", "e0(A,B), e1(B,C), e0(C,D), e1(D,E)", ""),
            (
                "A clique of four, absent",
                "e0(A,B), e0(A,C), e0(A,D), e1(B,C), e1(B,D), e1(C,D)",
                "",
            ),
            (
                "All triangles, counted",
                "e0(A,B), e1(B,C), e0(C,A)",
                "--count",
            ),
        ] {
            bench.write("query.pl", format!("h :- {body}."))?;
            row(&[
                &name,
                &query,
                &bench.gi(&format!(
                    "ilp subsume query.pl large.pl --threads 1 {option}"
                ))?,
            ]);
        }
    }
    Ok(())
}

fn molecules(bench: &Bench) -> Result<()> {
    let Some(path) = bench.data("mutagenesis/mutagenesis188.b") else {
        return Ok(());
    };
    let text = fs::read_to_string(path)?;
    let facts: Vec<_> = text
        .lines()
        .filter(|line| line.starts_with("atm(") || line.starts_with("bond("))
        .collect();
    let facts = Interpretation::parse(&facts.join("\n"))?;
    let mut vocabulary = Vocabulary::new();
    let database = Database::new(&mut vocabulary, &facts);
    let drugs: BTreeSet<_> = facts
        .facts()
        .iter()
        .map(|fact| vocabulary.intern(&fact.args[0]))
        .collect();
    for (name, body) in [
        ("A charged carbon", "atm(D,A,c,22,Q), Q >= -0.11"),
        (
            "A nitro group on a ring",
            "atm(D,N,n,38,_), bond(D,N,O,2), atm(D,O,o,40,_), bond(D,C,N,1), bond(D,C,E,7), atm(D,E,c,27,_)",
        ),
        (
            "A ring of six",
            "bond(D,A,B,7), bond(D,B,C,7), bond(D,C,E,7), bond(D,E,F,7), bond(D,F,G,7), bond(D,G,A,7)",
        ),
    ] {
        let query = Query::new(&mut vocabulary, &format!("active(D) :- {body}.").parse()?);
        let mut matcher = Matcher::new(&vocabulary);
        let seconds = time(|| {
            drugs
                .iter()
                .filter(|&&drug| matcher.decide(&query, database.at(&[drug])).is_yes())
                .count()
        });
        row(&[
            &"Mutagenesis",
            &name,
            &format!("{:.1} µs a molecule", seconds * 1e6 / drugs.len() as f64),
        ]);
    }
    Ok(())
}
