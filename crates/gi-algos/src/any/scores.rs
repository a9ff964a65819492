//! How well any model does on labelled data.

use std::fmt;

use gi_core::format::Legible;
use gi_core::{Confusion, Model, Pfa, Sample};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::data::Data;
use super::error::Error;
use crate::evaluate::{Agreement, ClassConfusion, Detection};

/// The share of normal traces that [`score`] lets a probabilistic model flag as anomalies.
pub const DEFAULT_FALSE_ALARMS: f64 = 0.01;

/// What a model scored. It displays as a table, and serialises as its rates and counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scores {
    /// An acceptor's verdicts.
    Verdicts(Confusion),
    /// A machine's outputs on traces.
    Outputs(Agreement),
    /// A Moore machine's classes.
    Classes(ClassConfusion),
    /// A probabilistic automaton's fit.
    #[non_exhaustive]
    Distribution {
        /// The rows.
        strings: usize,
        /// The perplexity for each event of the positive rows, if there are any.
        perplexity: Option<f64>,
        /// How it tells negative rows from positive ones, if there are both.
        alarms: Option<Alarms>,
    },
}

/// Anomaly detection at one threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alarms {
    /// The area under the ROC curve.
    pub auc: f64,
    /// The least score that keeps to the false alarms that were allowed.
    pub threshold: f64,
    /// The share of normal traces above it.
    pub false_alarms: f64,
    /// The share of anomalies above it.
    pub detected: f64,
}

/// Scores `model` in the way that suits its kind. Fails if `data` has nothing to score it against.
pub fn score(model: &Model, data: &Data) -> Result<Scores, Error> {
    score_at(model, data, DEFAULT_FALSE_ALARMS)
}

/// As [`score`], with the share of normal traces that a probabilistic model may flag.
pub fn score_at(model: &Model, data: &Data, false_alarms: f64) -> Result<Scores, Error> {
    let scores = match (model, data) {
        (Model::Mealy(machine), Data::Traces(traces)) => {
            Scores::Outputs(Agreement::of_mealy(machine, traces))
        }
        (Model::Mealy(_), _) => return Err(Error::NoOutputsToScore),
        (Model::Moore(machine), Data::Traces(traces)) => {
            Scores::Outputs(Agreement::of_moore(machine, traces))
        }
        (Model::Moore(machine), Data::Classes(sample)) => {
            Scores::Classes(ClassConfusion::of(machine, sample))
        }
        (Model::Moore(_), _) => return Err(Error::NoLabelsToScore),
        (Model::Pfa(pfa), _) => Scores::of_distribution(pfa, &data.strings(), false_alarms),
        (_, Data::Labelled(sample)) => Scores::Verdicts(model.score(sample)),
        _ => return Err(Error::NoLabelsToScore),
    };
    if scores.rates().iter().any(|(_, rate)| rate.is_some()) {
        Ok(scores)
    } else if matches!(model, Model::Pfa(_)) {
        Err(Error::NoPositivesToScore)
    } else {
        Err(Error::NoLabelsToScore)
    }
}

impl Scores {
    fn of_distribution(pfa: &Pfa, sample: &Sample, false_alarms: f64) -> Self {
        let mut detection = None;
        if sample.negatives().next().is_some() {
            detection = Detection::of(&pfa.anomaly_scores(sample), sample);
        }
        let alarms = detection.map(|detection| {
            let threshold = detection.threshold(false_alarms);
            Alarms {
                auc: detection.auc(),
                threshold,
                false_alarms: detection.false_alarms(threshold),
                detected: detection.detected(threshold),
            }
        });
        Self::Distribution {
            strings: sample.len(),
            perplexity: pfa.perplexity(sample),
            alarms,
        }
    }

    /// Its rates by name, the main one first. A rate is `None` when there is nothing to take it of.
    pub fn rates(&self) -> Vec<(&'static str, Option<f64>)> {
        match self {
            Self::Verdicts(confusion) => vec![
                ("accuracy", confusion.accuracy()),
                ("sensitivity", confusion.sensitivity()),
                ("specificity", confusion.specificity()),
                ("bcr", confusion.bcr()),
            ],
            Self::Outputs(agreement) => vec![
                ("accuracy", agreement.step_accuracy()),
                ("trace_accuracy", agreement.trace_accuracy()),
            ],
            Self::Classes(confusion) => vec![("accuracy", confusion.accuracy())],
            Self::Distribution {
                perplexity, alarms, ..
            } => {
                let mut rates = vec![
                    ("perplexity", *perplexity),
                    ("bits_per_event", perplexity.map(f64::log2)),
                ];
                if let Some(alarms) = alarms {
                    rates.extend([
                        ("auc", Some(alarms.auc)),
                        ("threshold", Some(alarms.threshold)),
                        ("false_alarms", Some(alarms.false_alarms)),
                        ("detected", Some(alarms.detected)),
                    ]);
                }
                rates
            }
        }
    }

    /// Its rates and counts, as one object.
    pub fn to_json(&self) -> serde_json::Value {
        let mut fields = match self {
            Self::Verdicts(confusion) => json!({
                "strings": confusion.total(),
                "true_positives": confusion.true_positives,
                "false_negatives": confusion.false_negatives,
                "false_positives": confusion.false_positives,
                "true_negatives": confusion.true_negatives,
            }),
            Self::Outputs(agreement) => json!({
                "traces": agreement.traces,
                "steps": agreement.steps,
                "unknown_steps": agreement.unknown_steps,
            }),
            Self::Classes(confusion) => {
                let cells = confusion.counts.iter().map(|((class, predicted), count)| {
                    json!({"class": class, "predicted": predicted, "count": count})
                });
                json!({"strings": confusion.total(), "confusion": Vec::from_iter(cells)})
            }
            Self::Distribution { strings, .. } => json!({"strings": strings}),
        };
        for (name, rate) in self.rates() {
            fields[name] = json!(rate);
        }
        fields
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Verdicts(Confusion {
                true_positives,
                false_negatives,
                false_positives,
                true_negatives,
            }) => {
                writeln!(f, "\n{:8} {:>10} {:>10}", "", "accepted", "rejected")?;
                writeln!(f, "positive {true_positives:10} {false_negatives:10}")?;
                writeln!(f, "negative {false_positives:10} {true_negatives:10}")
            }
            Self::Outputs(Agreement {
                traces,
                right_traces,
                steps,
                right_steps,
                unknown_steps,
            }) => {
                let wrong_steps = steps - right_steps - unknown_steps;
                writeln!(
                    f,
                    "\n{:8} {:>10} {:>10} {:>10}",
                    "", "right", "wrong", "unknown"
                )?;
                writeln!(
                    f,
                    "steps    {right_steps:10} {wrong_steps:10} {unknown_steps:10}"
                )?;
                writeln!(f, "traces   {right_traces:10} {:10}", traces - right_traces)
            }
            Self::Classes(ref confusion) => {
                writeln!(f, "\n{:>10} class -> predicted", "strings")?;
                for ((class, predicted), count) in &confusion.counts {
                    let predicted = predicted.as_deref().unwrap_or("?");
                    writeln!(f, "{count:10} {} -> {}", Legible(class), Legible(predicted))?;
                }
                Ok(())
            }
            Self::Distribution { .. } => Ok(()),
        }
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rates = self.rates();
        let width = rates
            .iter()
            .map(|(name, _)| name.len() + 1)
            .max()
            .unwrap_or(0);
        for (name, rate) in rates {
            match rate {
                Some(rate) => writeln!(f, "{name:width$} {rate:.4}")?,
                None => writeln!(f, "{name:width$} undefined")?,
            }
        }
        self.write_counts(f)
    }
}
