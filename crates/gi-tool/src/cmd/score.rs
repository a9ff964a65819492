//! `gi score`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gi_algos::evaluate::{Agreement, ClassConfusion, Confusion, Detection};
use gi_core::format::{Labels, Legible};
use gi_core::{Model, Pfa, Sample};
use serde_json::{Value, json};

use crate::models::ModelInput;
use crate::run::Run;
use crate::samples::{Rows, SampleArgs};
use crate::{input, output};

const NO_LABELS: &str = "there is no labelled string to score against";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A model: JSON, DOT, AT&T text, a regular expression or a grammar
    model: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    #[command(flatten)]
    input: ModelInput,
    /// Probabilistic models: the share of positive rows that may be flagged as anomalies
    #[arg(long, value_name = "SHARE", default_value_t = 0.01, value_parser = share)]
    false_alarms: f64,
    /// Write the scores here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

/// What a model scored.
struct Scores {
    /// A rate is `None` when there is nothing to take it of.
    rates: Vec<(&'static str, Option<f64>)>,
    /// The report's other fields.
    counts: Value,
    /// The lines of the table that a person gets in their place.
    table: Vec<String>,
}

impl Scores {
    fn of_acceptor(confusion: Confusion) -> Self {
        let Confusion { true_positives, false_negatives, false_positives, true_negatives } = confusion;
        Self {
            rates: vec![
                ("accuracy", confusion.accuracy()),
                ("sensitivity", confusion.sensitivity()),
                ("specificity", confusion.specificity()),
                ("bcr", confusion.bcr()),
            ],
            counts: json!({
                "strings": confusion.total(),
                "true_positives": true_positives,
                "false_negatives": false_negatives,
                "false_positives": false_positives,
                "true_negatives": true_negatives,
            }),
            table: vec![
                format!("{:8} {:>10} {:>10}", "", "accepted", "rejected"),
                format!("positive {true_positives:10} {false_negatives:10}"),
                format!("negative {false_positives:10} {true_negatives:10}"),
            ],
        }
    }

    fn of_outputs(agreement: Agreement) -> Self {
        let Agreement { traces, right_traces, steps, right_steps, unknown_steps, .. } = agreement;
        Self {
            rates: vec![
                ("accuracy", agreement.step_accuracy()),
                ("trace_accuracy", agreement.trace_accuracy()),
            ],
            counts: json!({"traces": traces, "steps": steps, "unknown_steps": unknown_steps}),
            table: vec![
                format!("{:8} {:>10} {:>10} {:>10}", "", "right", "wrong", "unknown"),
                format!(
                    "steps    {right_steps:10} {:10} {unknown_steps:10}",
                    steps - right_steps - unknown_steps
                ),
                format!("traces   {right_traces:10} {:10}", traces - right_traces),
            ],
        }
    }

    fn of_classes(confusion: &ClassConfusion) -> Self {
        let cells =
            confusion.counts.iter().map(|((class, predicted), count)| (class, predicted.as_deref(), count));
        let values = cells
            .clone()
            .map(|(class, predicted, count)| json!({"class": class, "predicted": predicted, "count": count}));
        let lines = cells.map(|(class, predicted, count)| {
            format!("{count:10} {} -> {}", Legible(class), Legible(predicted.unwrap_or("?")))
        });
        Self {
            rates: vec![("accuracy", confusion.accuracy())],
            counts: json!({"strings": confusion.total(), "confusion": Vec::from_iter(values)}),
            table: [format!("{:>10} class -> predicted", "strings")].into_iter().chain(lines).collect(),
        }
    }

    fn of_distribution(pfa: &Pfa, sample: &Sample, false_alarms: f64) -> Self {
        let perplexity = pfa.perplexity(sample);
        let mut rates = vec![("perplexity", perplexity), ("bits_per_event", perplexity.map(f64::log2))];
        let has_anomalies = sample.negatives().next().is_some();
        if let Some(detection) =
            has_anomalies.then(|| Detection::of(&pfa.anomaly_scores(sample), sample)).flatten()
        {
            let threshold = detection.threshold(false_alarms);
            rates.extend([
                ("auc", Some(detection.auc())),
                ("threshold", Some(threshold)),
                ("false_alarms", Some(detection.false_alarms(threshold))),
                ("detected", Some(detection.detected(threshold))),
            ]);
        }
        Self { rates, counts: json!({"strings": sample.len()}), table: Vec::new() }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = self.rates.iter().map(|(name, _)| name.len() + 1).max().unwrap_or(0);
        for (name, rate) in &self.rates {
            writeln!(
                out,
                "{name:width$} {}",
                rate.map_or("undefined".to_owned(), |rate| format!("{rate:.4}"))
            )?;
        }
        if self.table.is_empty() { Ok(()) } else { writeln!(out, "\n{}", self.table.join("\n")) }
    }

    fn write(mut self, output: Option<&Path>, run: &Run) -> Result<()> {
        if !run.json {
            return output::write(output, |out| self.write_text(out));
        }
        self.rates.iter().for_each(|(name, rate)| self.counts[name] = json!(rate));
        output::write_json(output, &self.counts)
    }
}

impl Args {
    fn score(&self, model: &Model, Rows { file, traces }: Rows) -> Result<Scores> {
        let scores = match (model, traces) {
            (Model::Mealy(machine), Some(traces)) => {
                Scores::of_outputs(Agreement::of_mealy(machine, &traces))
            }
            (Model::Moore(machine), Some(traces)) => {
                Scores::of_outputs(Agreement::of_moore(machine, &traces))
            }
            (Model::Mealy(_), None) => {
                bail!("there are no outputs to score against: write each step as input/output")
            }
            (Model::Moore(_), None) if !file.has_labels => bail!(NO_LABELS),
            (Model::Moore(machine), None) => {
                Scores::of_classes(&ClassConfusion::of(machine, &file.into_classes()))
            }
            (Model::Pfa(pfa), _) => Scores::of_distribution(pfa, &file.sample, self.false_alarms),
            _ => Scores::of_acceptor(Confusion::of(model, &file.sample)),
        };
        if scores.rates.iter().all(|(_, rate)| rate.is_none()) {
            bail!(if matches!(model, Model::Pfa(_)) {
                "there is no positive string to score against"
            } else {
                NO_LABELS
            });
        }
        Ok(scores)
    }

    pub fn run(self, run: &Run) -> Result<()> {
        let (inputs, output) = ([&*self.model, &self.sample.path], self.output.as_deref());
        input::check_one_dash(&inputs)?;
        output::check_destination(output, &inputs)?;
        let model = self.input.read(&self.model)?;
        let labels = match model {
            Model::Mealy(_) => Labels::Ignored,
            Model::Moore(_) => Labels::Classes,
            Model::Pfa(_) => Labels::BooleanOrClasses,
            _ => Labels::Boolean,
        };
        let rows = self.sample.read_for(&model, labels)?;
        self.score(&model, rows).with_context(|| self.sample.name())?.write(output, run)
    }
}

/// Writes a confusion matrix with its rates, as a table or as JSON.
pub fn write_confusion(output: Option<&Path>, confusion: Confusion, run: &Run) -> Result<()> {
    Scores::of_acceptor(confusion).write(output, run)
}
