//! `gi ilp predict`.

use std::path::PathBuf;

use anyhow::Result;

use super::tables;
use crate::run::Run;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Prolog clauses
    theory: PathBuf,
    /// The tables
    task: PathBuf,
    /// Add the number of the rule that gives each class
    #[arg(long)]
    explain: bool,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    tables: tables::Options,
}

pub fn run(args: &Args, run: &Run) -> Result<()> {
    let output = args.output.as_deref();
    tables::predict(
        &args.tables,
        &args.theory,
        &args.task,
        args.explain,
        output,
        run,
    )
}
