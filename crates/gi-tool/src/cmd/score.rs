//! `gi score`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gi_algos::evaluate::Confusion;
use serde_json::json;

use crate::run::Run;
use crate::samples::SampleArgs;
use crate::{input, models, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model in JSON or DOT
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.model, &self.sample.path], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let model = models::read(&self.model)?;
        let confusion = Confusion::of(&model, &self.sample.read_for(&model)?.sample);
        if confusion.total() == 0 {
            bail!("{}: there is no labelled string to score against", self.sample.name());
        }
        write_confusion(output, confusion, run)
    }
}

/// Writes a confusion matrix with its rates, as a table or as JSON.
pub fn write_confusion(output: Option<&Path>, confusion: Confusion, run: &Run) -> Result<()> {
    let Confusion { true_positives, false_negatives, false_positives, true_negatives } = confusion;
    let rates = [
        ("accuracy", confusion.accuracy()),
        ("sensitivity", confusion.sensitivity()),
        ("specificity", confusion.specificity()),
        ("bcr", confusion.bcr()),
    ];
    if run.json {
        let mut report = json!({
            "strings": confusion.total(),
            "true_positives": true_positives,
            "false_negatives": false_negatives,
            "false_positives": false_positives,
            "true_negatives": true_negatives,
        });
        rates.iter().for_each(|(name, rate)| report[name] = json!(rate));
        return output::write_json(output, &report);
    }
    output::write(output, |out| {
        for (name, rate) in rates {
            writeln!(out, "{name:12} {}", rate.map_or("undefined".to_owned(), |rate| format!("{rate:.4}")))?;
        }
        writeln!(out, "\n{:8} {:>10} {:>10}", "", "accepted", "rejected")?;
        writeln!(out, "positive {true_positives:10} {false_negatives:10}")?;
        writeln!(out, "negative {false_positives:10} {true_negatives:10}")
    })
}
