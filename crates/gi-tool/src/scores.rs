//! What a model scored, for a person and as JSON.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use gi_algos::evaluate::{Agreement, ClassConfusion, Detection};
use gi_core::format::Legible;
use gi_core::{Confusion, Pfa, Sample};
use serde_json::{Value, json};

use crate::output;
use crate::run::Run;

/// What a model scored.
pub struct Scores {
    /// A rate is `None` when there is nothing to take it of.
    pub rates: Vec<(&'static str, Option<f64>)>,
    /// The report's other fields.
    counts: Value,
    /// The lines of the table that a person gets in their place.
    table: Vec<String>,
}

impl Scores {
    /// A confusion matrix, with the noun for what it counts.
    pub fn of_verdicts(confusion: Confusion, counted: &str) -> Self {
        let Confusion {
            true_positives,
            false_negatives,
            false_positives,
            true_negatives,
        } = confusion;
        Self {
            rates: vec![
                ("accuracy", confusion.accuracy()),
                ("sensitivity", confusion.sensitivity()),
                ("specificity", confusion.specificity()),
                ("bcr", confusion.bcr()),
            ],
            counts: json!({
                counted: confusion.total(),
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

    pub fn of_outputs(agreement: Agreement) -> Self {
        let Agreement {
            traces,
            right_traces,
            steps,
            right_steps,
            unknown_steps,
            ..
        } = agreement;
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

    pub fn of_classes(confusion: &ClassConfusion) -> Self {
        let cells = confusion
            .counts
            .iter()
            .map(|((class, predicted), count)| (class, predicted.as_deref(), count));
        let values = cells
            .clone()
            .map(|(class, predicted, count)| json!({"class": class, "predicted": predicted, "count": count}));
        let lines = cells.map(|(class, predicted, count)| {
            format!(
                "{count:10} {} -> {}",
                Legible(class),
                Legible(predicted.unwrap_or("?"))
            )
        });
        Self {
            rates: vec![("accuracy", confusion.accuracy())],
            counts: json!({"strings": confusion.total(), "confusion": Vec::from_iter(values)}),
            table: [format!("{:>10} class -> predicted", "strings")]
                .into_iter()
                .chain(lines)
                .collect(),
        }
    }

    pub fn of_distribution(pfa: &Pfa, sample: &Sample, false_alarms: f64) -> Self {
        let perplexity = pfa.perplexity(sample);
        let mut rates = vec![
            ("perplexity", perplexity),
            ("bits_per_event", perplexity.map(f64::log2)),
        ];
        let has_anomalies = sample.negatives().next().is_some();
        if let Some(detection) = has_anomalies
            .then(|| Detection::of(&pfa.anomaly_scores(sample), sample))
            .flatten()
        {
            let threshold = detection.threshold(false_alarms);
            rates.extend([
                ("auc", Some(detection.auc())),
                ("threshold", Some(threshold)),
                ("false_alarms", Some(detection.false_alarms(threshold))),
                ("detected", Some(detection.detected(threshold))),
            ]);
        }
        Self {
            rates,
            counts: json!({"strings": sample.len()}),
            table: Vec::new(),
        }
    }

    /// Adds a field to the report.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.counts[field] = value.into();
        self
    }

    /// The scores as fields of a report.
    pub fn to_json(&self) -> Value {
        let mut report = self.counts.clone();
        self.rates
            .iter()
            .for_each(|(name, rate)| report[name] = json!(rate));
        report
    }

    pub fn write(&self, output: Option<&Path>, run: &Run) -> Result<()> {
        if run.json {
            output::write_json(output, &self.to_json())
        } else {
            output::write_text(output, self)
        }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self
            .rates
            .iter()
            .map(|(name, _)| name.len() + 1)
            .max()
            .unwrap_or(0);
        for (name, rate) in &self.rates {
            writeln!(
                f,
                "{name:width$} {}",
                rate.map_or("undefined".to_owned(), |rate| format!("{rate:.4}"))
            )?;
        }
        if self.table.is_empty() {
            Ok(())
        } else {
            writeln!(f, "\n{}", self.table.join("\n"))
        }
    }
}
