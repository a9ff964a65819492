//! Times gi, and prints Markdown tables. docs/performance.md says how to run it.

mod bench;
mod features;
mod languages;
mod logs;
mod peers;
mod probabilities;
mod queries;
mod report;
mod tables;
mod traces;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Parser;

use crate::bench::Bench;

type Suite = fn(&Bench) -> Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("merging", peers::merging::run),
    ("classifying", peers::classifying::run),
    ("subsumption", peers::subsumption::run),
    ("real-shapes", peers::subsumption::real_shapes),
    ("sparse", peers::sparse::abbadingo),
    ("stamina", peers::sparse::stamina),
    ("walks", peers::sparse::walks),
    ("noise", peers::sparse::noise),
    ("exact", peers::sparse::exact),
    ("languages", languages::run),
    ("language-files", languages::write_files),
    ("gru", languages::gru::run),
    ("mlregtest", languages::mlregtest::run),
    ("formats", peers::formats::run),
    ("traces", peers::traces::run),
    ("protocols", traces::protocols),
    ("queries", queries::run),
    ("hdfs", logs::hdfs),
    ("pautomac", probabilities::pautomac),
    ("adfa", logs::adfa),
    ("large-log", logs::large_log),
    ("relational", peers::relational::run),
    ("programs", peers::programs::run),
    ("tables", tables::run),
    ("features", features::run),
    ("k-testable", report::k_testable),
    ("streaming", report::streaming),
    ("borders", report::borders),
    ("tomita", report::tomita_rates),
];

/// Time gi, alone and beside its peers.
#[derive(Debug, Parser)]
struct Args {
    /// The suites to run [default: all]
    #[arg(value_parser = SUITES.iter().map(|suite| suite.0).collect::<Vec<_>>())]
    suites: Vec<String>,
    /// How to run a peer; each suite says what it fills in for {names}. A peer without one is skipped
    #[arg(long = "peer", value_name = "NAME=COMMAND")]
    peers: Vec<String>,
    /// A folder of public data sets. Rows that need one are skipped without it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The folder that the suite language-files writes its problems into. It is skipped without one
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Only the rows whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Seed of the generated inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let times_nothing = args.suites == ["language-files"] || args.suites == ["formats"];
    if cfg!(debug_assertions) && !times_nothing {
        bail!("timings of a debug build mean nothing: add --release");
    }
    let bench = Bench::new(&args.peers, args.data, args.keep, args.only, args.seed)?;
    for (name, run) in SUITES
        .iter()
        .filter(|suite| args.suites.is_empty() || args.suites.iter().any(|name| name == suite.0))
    {
        println!("\n## {name}\n");
        run(&bench)?;
    }
    Ok(())
}
