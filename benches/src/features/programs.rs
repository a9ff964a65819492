//! Prolog backgrounds, recursive programs and tables.

use anyhow::Result;
use gi_ilp::tables::{Problem, RuleLearner, Tables};
use gi_ilp::{Algorithm, Budget, Learner, Predictor, Theory};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::Table;
use super::relational::{Texts, draw};
use crate::bench::Bench;
use crate::tables::{shop, write_csv, write_sqlite};

const NAIVE_REVERSE: &str = "
    app([],L,L).
    app([H|T],L,[H|R]) :- app(T,L,R).
    nrev([],[]).
    nrev([H|T],R) :- nrev(T,S), app(S,[H],R).";
const LIST_PREDICATES: &str = "
    :- modeh(1,t(+list,-int)).
    :- modeb(1,t(+list,-int)).
    :- modeb(1,head(+list,-int)).
    :- modeb(1,tail(+list,-list)).
    :- modeb(1,empty(+list)).
    :- modeb(1,zero(-int)).
    :- modeb(1,add(+int,+int,-int)).
    head([H|_],H). tail([_|T],T). empty([]). zero(0).
    add(A,B,C) :- C is A+B.";
const REVERSE_THEORY: &str = "t(A,B) :- nrev(A,B).";
const TARGET: &str = "customers.label";

fn digits(length: usize, rng: &mut ChaCha8Rng) -> Vec<u32> {
    (0..length).map(|_| rng.random_range(1..10)).collect()
}

/// Each example takes some 5,000 calls.
fn reversals(texts: &mut Texts, count: usize, rng: &mut ChaCha8Rng) -> Result<()> {
    texts.background += NAIVE_REVERSE;
    (0..count).try_for_each(|id| {
        let list = digits(100, rng);
        let mut other = list.clone();
        if id % 2 == 0 {
            other.reverse();
        }
        texts.example(format_args!("t({list:?},{other:?})"), id % 2 == 0)
    })
}

fn sums(texts: &mut Texts, count: usize, rng: &mut ChaCha8Rng) -> Result<()> {
    texts.background += LIST_PREDICATES;
    (0..count).try_for_each(|id| {
        let list = digits(rng.random_range(1..12), rng);
        let error = if id % 2 == 0 {
            0
        } else {
            rng.random_range(1..5)
        };
        let sum = list.iter().sum::<u32>() + error;
        texts.example(format_args!("t({list:?},{sum})"), error == 0)
    })
}

fn tables(table: &Table<'_>) -> Result<()> {
    let read = |bench: &Bench, path: &str| {
        anyhow::Ok(Tables::read(
            bench.scratch().join(path),
            TARGET,
            &Budget::unlimited(),
        )?)
    };
    let learn = |tables: &Tables| {
        Ok(RuleLearner::new()
            .learn(&Problem::new(tables, TARGET)?)?
            .model)
    };
    let folder = |bench: &Bench, scale| {
        let shop = shop(2000 * scale as u32, 5, 0.05, bench.seed)?;
        write_csv(bench, "shop", &shop)?;
        write_sqlite(bench, "shop.db", &shop)?;
        read(bench, "shop")
    };
    for (name, path) in [
        ("read tables, csv", "shop"),
        ("read tables, sqlite", "shop.db"),
    ] {
        table.add(name, None, folder, |_| read(table.bench, path))?;
    }
    let command = format!("ilp learn shop --target {TARGET} -o rules.sql");
    table.add("tables, learn as sql", Some(&command), folder, |tables| {
        learn(tables).map(|rules| rules.to_sql())
    })?;
    let with_rules = |bench: &Bench, scale| {
        let rules = learn(&folder(bench, 1)?)?;
        bench.write("rules.pl", rules.to_string())?;
        Ok((rules, folder(bench, scale)?))
    };
    table.add(
        "tables, score",
        Some("ilp score rules.pl shop"),
        with_rules,
        |(rules, tables)| Ok(rules.score(tables, &Budget::unlimited())?),
    )
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    let reversing = |bench: &Bench, scale| {
        bench.write("theory.pl", REVERSE_THEORY)?;
        Ok((
            draw(bench, reversals, 100 * scale)?.task()?,
            REVERSE_THEORY.parse::<Theory>()?,
        ))
    };
    table.add(
        "ilp predict, naive reverse",
        Some("ilp predict theory.pl t"),
        reversing,
        |(task, theory)| Ok(Predictor::new(theory, task).predict()?),
    )?;
    for algorithm in [Algorithm::Programs, Algorithm::Portfolio] {
        table.add(
            &format!("{algorithm}, the sum of a list"),
            Some(&format!("ilp learn t -a {algorithm}")),
            |bench, scale| draw(bench, sums, 100 * scale)?.task(),
            |task| Ok(algorithm.learn(task, 0, Budget::unlimited())?),
        )?;
    }
    tables(table)
}
