//! What a sweep measured.

use gi_core::Stop;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::generate::RandomModel;

/// One measurement at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// The point.
    pub model: RandomModel,
    /// Its number among the trials at that point, from 0.
    pub draw: u32,
    /// The seed of its random choices.
    pub seed: u64,
}

/// How a trial ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Outcome<T> {
    /// Its problem could not be made, or not be learned from.
    Failed {
        /// Why.
        error: String,
    },
    /// It gave this result.
    Measured(T),
}

/// What the trials of a sweep draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Draws {
    /// Many tests in one trial.
    Tests,
    /// One learning problem each.
    Problems,
}

impl Draws {
    /// The fields of a trial's file, which are also the columns that a table can have.
    pub(super) fn record<T: Serialize>(
        self,
        trial: Trial,
        outcome: &Outcome<T>,
    ) -> serde_json::Result<Value> {
        let mut record = serde_json::to_value(outcome)?;
        record["critical_m"] = trial.model.critical_literals().into();
        match self {
            Self::Tests => record["expected_models"] = trial.model.expected_models().into(),
            Self::Problems => {
                record["draw"] = trial.draw.into();
                record["seed"] = trial.seed.into();
            }
        }
        Ok(record)
    }
}

/// The result of a [`Sweep`](super::Sweep), which may be partial.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swept<T> {
    /// Every point, whether it was reached or not.
    pub points: Vec<RandomModel>,
    /// The trials that this run or an earlier one finished, point by point.
    pub finished: Vec<(Trial, Outcome<T>)>,
    /// The number of trials in all shards.
    pub total: usize,
    /// Why this run ended.
    pub stop: Stop,
}

impl<T> Swept<T> {
    /// The trials that gave a result.
    pub fn measured(&self) -> impl Iterator<Item = (Trial, &T)> {
        self.finished
            .iter()
            .filter_map(|(trial, outcome)| match outcome {
                Outcome::Measured(result) => Some((*trial, result)),
                Outcome::Failed { .. } => None,
            })
    }

    /// The trials that failed, each with its reason. Pictures leave them blank.
    pub fn failed(&self) -> impl Iterator<Item = (Trial, &str)> {
        self.finished
            .iter()
            .filter_map(|(trial, outcome)| match outcome {
                Outcome::Measured(_) => None,
                Outcome::Failed { error } => Some((*trial, error.as_str())),
            })
    }
}
