//! Relational learners as whole processes. The peer `foil` gets `{task}`, a `.d` file. The peer
//! `aleph` gets `{task}` and `{folds}`, two Aleph stems, and runs the ten folds.

use std::fmt::Write;

use anyhow::Result;
use gi_ilp::generate::{Problem, RandomModel};

use crate::bench::{Bench, cell, duration, header, ratio, row};

/// Points (m, L) of the paper's Table 1, from each region of the plane.
const POINTS: [(usize, usize); 4] = [(8, 16), (7, 28), (15, 29), (25, 24)];

/// The training examples in FOIL's format, with each example's name as a first argument.
fn foil_file(problem: &Problem, model: RandomModel) -> Result<String> {
    let names = |prefix: &str, range: std::ops::Range<usize>| {
        range.map(|at| format!("{prefix}{at}")).collect::<Vec<_>>()
    };
    let (positives, all) = (
        problem.train.positives.len(),
        problem.train.positives.len() + problem.train.negatives.len(),
    );
    let mut relations = vec![String::new(); model.literals()];
    for (at, example) in problem
        .train
        .positives
        .iter()
        .chain(&problem.train.negatives)
        .enumerate()
    {
        let facts = example.to_interpretation(&problem.vocabulary);
        for (relation, facts) in relations
            .iter_mut()
            .zip(facts.facts().chunks(model.tuples()))
        {
            facts.iter().try_for_each(|fact| {
                writeln!(relation, "e{at},{},{}", fact.args[0], fact.args[1])
            })?;
        }
    }
    let mut text = format!(
        "#E: {}.\n#C: {}.\n\n",
        names("e", 0..all).join(", "),
        names("c", 0..model.constants()).join(", ")
    );
    writeln!(
        text,
        "h(E)\n{}\n;\n{}\n.",
        names("e", 0..positives).join("\n"),
        names("e", positives..all).join("\n")
    )?;
    relations
        .iter()
        .enumerate()
        .try_for_each(|(at, tuples)| writeln!(text, "*p{at}(E,C,C) #--\n{tuples}."))?;
    Ok(text)
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&["Task", "gi, 1 thread", "Peer", "Ratio"]);
    let compare = |name: &str, arguments: &str, peer: &str, values: &[(&str, &str)]| {
        let (ours, theirs) = (
            bench.gi(&format!("ilp {arguments} --threads 1"))?,
            bench.peer(peer, values)?,
        );
        let speedup = cell(
            theirs
                .as_ref()
                .map(|theirs| ratio(theirs.seconds, ours.seconds)),
        );
        row(&[
            &name,
            &ours,
            &format!(
                "{peer}: {}",
                cell(theirs.map(|theirs| duration(theirs.seconds)))
            ),
            &speedup,
        ]);
        anyhow::Ok(())
    };
    for (m, l) in POINTS {
        let (name, model) = (
            format!("foil, m = {m}, L = {l}"),
            RandomModel::new(4, m, 100, l)?,
        );
        if bench.wants(&name) {
            bench.gi(&format!(
                "ilp generate -m {m} -L {l} --seed {} -o problem --force",
                bench.seed
            ))?;
            bench.write(
                "problem.d",
                foil_file(&model.problem().seed(bench.seed).generate()?, model)?,
            )?;
            compare(
                &name,
                "learn problem -a foil",
                "foil",
                &[("task", "problem.d")],
            )?;
        }
    }
    let name = "contrast, ten folds of mutagenesis";
    if let Some(folder) = bench
        .wants(name)
        .then(|| bench.data("mutagenesis"))
        .flatten()
    {
        for file in folder.read_dir()? {
            let file = file?;
            bench.write(
                &file.file_name().to_string_lossy(),
                std::fs::read(file.path())?,
            )?;
        }
        compare(
            name,
            "cv mutagenesis188 --folds fold",
            "aleph",
            &[("task", "mutagenesis188"), ("folds", "fold")],
        )?;
    }
    Ok(())
}
