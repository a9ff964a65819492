//! `gi learn` as a whole process on one thread, beside the peer `gru`. Its command gets `{train}` and
//! `{test}`, files with a string, a tab and 1 or 0 on each line. The last line that it prints is its
//! accuracy on the test, from 0 to 1.

use anyhow::{Context, Result};
use gi_core::Model;

use super::measure::{accuracy, parse};
use super::{HALVES, wanted};
use crate::bench::{Bench, Cost, cell, duration, header, ratio, row};

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Half",
        "Kind",
        "gi's accuracy",
        "GRU's accuracy",
        "gi, 1 thread",
        "GRU",
        "Ratio",
    ]);
    for (half, kinds) in HALVES {
        for kind in wanted(bench, half, kinds) {
            let problem = kind.problem(bench.seed)?;
            bench.write("train.txt", &problem.train)?;
            bench.write("test.txt", &problem.test)?;
            let ours = bench.gi("learn train.txt --threads 1 -o model.json")?;
            let model = Model::from_json(&std::fs::read_to_string(
                bench.scratch().join("model.json"),
            )?)?;
            let Model::Dfa(dfa) = model else {
                anyhow::bail!("gi learn did not give a DFA")
            };
            let score = accuracy(&dfa, &parse(&problem.test)?);
            let peer = bench.peer("gru", &[("train", "train.txt"), ("test", "test.txt")])?;
            let peer_score = peer.as_ref().map(printed_accuracy).transpose()?;
            row(&[
                &half,
                &kind.name,
                &format!("{score:.4}"),
                &cell(peer_score.map(|score| format!("{score:.4}"))),
                &duration(ours.seconds),
                &cell(peer.as_ref().map(|peer| duration(peer.seconds))),
                &cell(peer.as_ref().map(|peer| ratio(peer.seconds, ours.seconds))),
            ]);
        }
    }
    Ok(())
}

fn printed_accuracy(peer: &Cost) -> Result<f64> {
    let last = peer.stdout.lines().last().unwrap_or_default();
    last.trim()
        .parse()
        .with_context(|| format!("the peer's last line, {last:?}, is not an accuracy"))
}
