//! `gi border`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use gi_algos::gi_lattice::{Border, Lattice};
use gi_core::{Partition, StateId, Stop};
use serde_json::json;

use crate::output::{self, count};
use crate::run::Run;
use crate::samples::SampleArgs;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Base {
    /// The prefix tree acceptor: a state for each prefix, in standard order
    Pta,
    /// The maximal canonical automaton: a branch for each string
    Mca,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sample: SampleArgs,
    /// The automaton of the positive strings whose states are merged
    #[arg(long, value_name = "BASE", default_value = "pta", ignore_case = true)]
    lattice: Base,
    /// The most general DFAs, in place of the most general automata
    #[arg(long)]
    deterministic: bool,
    /// Write the border here; with .json as JSON, and with .svg as a drawing of the lattice
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let path = self.output.as_deref();
        output::check_destination(path, &[&self.sample.path])?;
        let file = self.sample.read(run)?;
        let sample = file.sample.labelled();
        if sample.is_empty() {
            bail!("{}: there is no labelled string", self.sample.name());
        }
        sample
            .check_consistent()
            .with_context(|| self.sample.name())?;
        let lattice = match self.lattice {
            Base::Pta => Lattice::pta(&sample),
            Base::Mca => Lattice::mca(&sample),
        };
        let find = if self.deterministic {
            Lattice::deterministic_border
        } else {
            Lattice::border
        };
        let border = run.compute(|budget| find(&lattice, &sample, &budget));
        let Border {
            partitions, stop, ..
        } = border.with_context(|| self.sample.name())?;
        let states = lattice.state_count();
        output::note(format_args!(
            "{} of {}",
            count(partitions.len(), "partition"),
            count(states, "state")
        ));
        if !stop.is_finished() {
            output::warn(format_args!(
                "this is only a part of the border, because {stop}"
            ));
        }

        let has_extension = |wanted| {
            path.and_then(|path| path.extension())
                .is_some_and(|found| found.eq_ignore_ascii_case(wanted))
        };
        if has_extension("svg") {
            output::write_text(path, lattice.to_svg(&sample, &partitions)?)?;
            return if run.json {
                write_json(None, &partitions, states, stop)
            } else {
                Ok(())
            };
        }
        if run.json || has_extension("json") {
            return write_json(path, &partitions, states, stop);
        }
        output::write(path, |out| {
            partitions
                .iter()
                .try_for_each(|partition| writeln!(out, "{partition}"))
        })
    }
}

/// A border can be large, so it is written one partition a line, without building the whole value.
fn write_json(
    path: Option<&Path>,
    partitions: &[Partition],
    states: usize,
    stop: Stop,
) -> Result<()> {
    output::write(path, |out| {
        write!(out, "{{\"partitions\": [")?;
        for (index, partition) in partitions.iter().enumerate() {
            let numbers =
                |block: Vec<StateId>| Vec::from_iter(block.into_iter().map(StateId::number));
            let blocks = Vec::from_iter(partition.blocks().into_iter().map(numbers));
            write!(
                out,
                "{}\n  {}",
                if index == 0 { "" } else { "," },
                json!(blocks)
            )?;
        }
        writeln!(
            out,
            "\n], \"states\": {states}, \"stop\": \"{}\"}}",
            stop.name()
        )
    })
}
