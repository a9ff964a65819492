//! How well any model does on labelled data.

use std::fmt;

use gi_core::format::Legible;
use gi_core::{AnomalyScore, Confusion, Model};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::data::Data;
use super::distribution::Judged;
use super::error::Error;
use crate::anomaly::DEFAULT_FALSE_ALARMS;
use crate::evaluate::{Agreement, ClassConfusion};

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
        /// What the model's own threshold gives, if it has one.
        saved: Option<SavedThreshold>,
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

/// Anomaly detection at the threshold that was saved with a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SavedThreshold {
    /// The threshold. In cross-validation it is the mean of the folds' own.
    pub threshold: f64,
    /// The share of normal traces above it, if there are any.
    pub false_alarms: Option<f64>,
    /// The share of anomalies above it, if there are any.
    pub detected: Option<f64>,
}

/// Scores `model` in the way that suits its kind. Fails if `data` has nothing to score it against.
pub fn score(model: &Model, data: &Data) -> Result<Scores, Error> {
    score_at(model, data, DEFAULT_FALSE_ALARMS)
}

/// As [`score`], with the share of normal traces that a probabilistic model may flag.
pub fn score_at(model: &Model, data: &Data, false_alarms: f64) -> Result<Scores, Error> {
    score_by(model, data, false_alarms, AnomalyScore::default())
}

/// As [`score_at`], with the anomaly score that a probabilistic model is judged by.
pub fn score_by(
    model: &Model,
    data: &Data,
    false_alarms: f64,
    score: AnomalyScore,
) -> Result<Scores, Error> {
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
        (Model::Pfa(pfa), _) => {
            Judged::total(&[Judged::new(pfa, &data.strings(), score)], false_alarms)
        }
        (_, Data::Labelled(sample)) => Scores::Verdicts(model.score(sample)),
        _ => return Err(Error::NoLabelsToScore),
    };
    let is_rate = |&(name, rate): &(&str, Option<f64>)| rate.is_some() && name != "saved_threshold";
    if scores.rates().iter().any(is_rate) {
        Ok(scores)
    } else if matches!(model, Model::Pfa(_)) {
        Err(Error::NoPositivesToScore)
    } else {
        Err(Error::NoLabelsToScore)
    }
}

impl Scores {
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
                perplexity,
                alarms,
                saved,
                ..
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
                if let Some(saved) = saved {
                    let shares = [
                        ("saved_false_alarms", saved.false_alarms),
                        ("saved_detected", saved.detected),
                    ];
                    rates.push(("saved_threshold", Some(saved.threshold)));
                    rates.extend(shares.into_iter().filter(|(_, share)| share.is_some()));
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
