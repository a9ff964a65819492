//! The `gi` command: a thin shell over the libraries.

mod cmd;
mod guard;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod input;
mod learners;
mod models;
mod output;
mod run;
mod samples;
mod scores;
mod systems;
mod wording;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Learn automata and logic rules from examples.
#[derive(Debug, Parser)]
#[command(name = "gi", version)]
struct Cli {
    #[command(subcommand)]
    command: cmd::Command,
    #[command(flatten)]
    run: run::RunArgs,
}

/// A mistake in the arguments that clap cannot see. It exits with 2, as clap's own do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

fn main() -> ExitCode {
    let cli = Cli::parse();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let Err(error) = run::Run::new(cli.run).and_then(|run| cli.command.run(&run)) else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    output::note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    use super::*;

    fn assert_same_descriptions(listed: &Command, built: &Command) {
        assert_eq!(listed.get_about(), built.get_about());
        for (listed, built) in listed.get_subcommands().zip(built.get_subcommands()) {
            assert_same_descriptions(listed, built);
        }
    }

    #[test]
    fn building_a_subcommand_keeps_its_description() {
        let mut built = Cli::command();
        built.build();
        assert_same_descriptions(&Cli::command(), &built);
    }
}
