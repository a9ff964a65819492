//! `gi generate characteristic`.

use std::path::PathBuf;

use anyhow::Result;
use gi_algos::generate::tomita;
use gi_algos::gi_lattice::Kernel;
use gi_core::format::SampleFormat;
use serde_json::json;

use crate::output::{self, count};
use crate::run::Run;
use crate::{input, models, samples};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The automaton whose language is to be learned, or - for standard input
    #[arg(
        value_name = "MODEL",
        required_unless_present = "tomita",
        conflicts_with = "tomita"
    )]
    model: Option<PathBuf>,
    /// Take one of the seven Tomita languages in place of a model
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=7))]
    tomita: Option<u8>,
    /// Write the sample here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The sample's format
    #[arg(long, value_name = "NAME", default_value = "abbadingo", value_parser = samples::format_parser())]
    format: SampleFormat,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let path = self.output.as_deref().filter(|path| !input::is_dash(path));
        output::check_destination(path, self.model.as_deref().as_slice())?;
        let kernel = match &self.model {
            Some(model) => Kernel::new(&*models::read(model)?.to_dfa()?),
            None => {
                let number = self.tomita.expect("clap requires a model or --tomita");
                Kernel::new(&tomita()[usize::from(number) - 1])
            }
        };
        let sample = run.compute(|budget| kernel.characteristic_sample(&budget))?;
        let states = kernel.automaton().state_count();
        let positives = sample.positives().count();
        let negatives = sample.len() - positives;
        output::note(format_args!(
            "a target of {}: {positives} positive and {negatives} negative strings",
            count(states, "state")
        ));
        output::write_text(path, sample.to_text(self.format)?)?;
        if run.json && path.is_some() {
            output::write_json(
                None,
                &json!({"states": states, "positives": positives, "negatives": negatives}),
            )?;
        }
        Ok(())
    }
}
