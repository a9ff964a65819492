//! RPNI and EDSM as whole processes, beside the peer `toolkit`. Its command gets `{algorithm}`,
//! which is `rpni` or `edsm`, and `{sample}`, a file in the Abbadingo format.
//!
//! `gi` saves its model, which waits for the disk twice. The peer only prints its own, so one column
//! has the ratio when `gi` does the same.

use anyhow::Result;

use crate::bench::{Bench, cell, duration, header, ratio, row};

/// Target states and strings, at the densities where EDSM succeeds.
const SIZES: [(usize, usize); 4] = [(64, 4456), (128, 13_894), (256, 36_992), (512, 115_000)];

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Learner",
        "States / strings",
        "gi, 1 thread",
        "Toolkit",
        "Ratio",
        "Ratio, not saving",
        "gi, 2 threads",
        "Gain",
    ]);
    for algorithm in ["rpni", "edsm"] {
        for (states, strings) in SIZES
            .into_iter()
            .filter(|size| bench.wants(&format!("{algorithm} {}", size.0)))
        {
            bench.gi(&format!(
                "generate abbadingo --states {states} --train {strings} --seed {} -o . --force",
                bench.seed
            ))?;
            let on = |threads| {
                bench.gi(&format!(
                    "learn train.txt -a {algorithm} --threads {threads} -o model.json"
                ))
            };
            let (one, two) = (on(1)?, on(2)?);
            let printing = bench.gi(&format!("learn train.txt -a {algorithm} --threads 1"))?;
            // The peer's EDSM takes minutes on the largest.
            let is_feasible = algorithm == "rpni" || states < 512;
            let values = [("algorithm", algorithm), ("sample", "train.txt")];
            let peer = if is_feasible {
                bench.peer("toolkit", &values)?
            } else {
                None
            };
            let [speedup, unsaved] = [&one, &printing]
                .map(|ours| cell(peer.as_ref().map(|peer| ratio(peer.seconds, ours.seconds))));
            let size = format!("{states} / {strings}");
            row(&[
                &algorithm,
                &size,
                &one,
                &cell(peer),
                &speedup,
                &unsaved,
                &duration(two.seconds),
                &ratio(one.seconds, two.seconds),
            ]);
        }
    }
    println!();
    header(&["Abbadingo One problem", "EDSM, 1 thread", "States"]);
    for name in ["A", "2", "S"]
        .into_iter()
        .filter(|name| bench.wants(&format!("abbadingo {name}")))
    {
        if let Some(path) = bench.data(&format!("abbadingo/{name}.train")) {
            std::fs::copy(path, bench.scratch().join("train.txt"))?;
            let cost = bench.gi("learn train.txt -a edsm --threads 1")?;
            row(&[&name, &cost, &cost.stdout.lines().count()]);
        }
    }
    Ok(())
}
