//! Printing what a model scored.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gi_algos::any;
use gi_core::{AnomalyScore, Confusion};
use serde_json::Value;

use crate::output;
use crate::run::Run;

// The choice of an anomaly score.
#[derive(Debug, clap::Args)]
pub struct ScoreArgs {
    /// Probabilistic models: how a trace's surprisals make its anomaly score [default: balanced]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = score_parser())]
    pub score: Option<AnomalyScore>,
}

fn score_parser() -> impl TypedValueParser<Value = AnomalyScore> {
    PossibleValuesParser::new(AnomalyScore::ALL.iter().map(|score| score.name()))
        .try_map(|name| name.parse::<AnomalyScore>())
}

/// A model's scores, with the fields of their JSON report.
pub struct Scores {
    scores: any::Scores,
    fields: Value,
}

impl Scores {
    pub fn new(scores: any::Scores) -> Self {
        Self {
            fields: scores.to_json(),
            scores,
        }
    }

    /// A confusion matrix, with the noun for what it counts.
    pub fn of_verdicts(confusion: Confusion, counted: &str) -> Self {
        let mut scores = Self::new(any::Scores::Verdicts(confusion));
        if let Some(fields) = scores.fields.as_object_mut() {
            fields.remove("strings");
        }
        scores.with(counted, confusion.total())
    }

    /// Adds a field to the report.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields[field] = value.into();
        self
    }

    /// The scores as fields of a report.
    pub fn to_json(&self) -> Value {
        self.fields.clone()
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
        self.scores.fmt(f)
    }
}
