//! Printing what a model scored.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use gi_algos::any;
use gi_core::Confusion;
use serde_json::Value;

use crate::output;
use crate::run::Run;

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
