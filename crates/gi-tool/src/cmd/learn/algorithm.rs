//! The learners by name, with their options.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use gi_algos::{Budget, Dfa, Edsm, Learned, Learner, MergeReport, Model, Rpni, Sample, Stop};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Algorithm {
    /// Merge the states with most evidence first
    Edsm,
    /// Merge states in standard order; identifies in the limit
    Rpni,
    /// Accept exactly the positive strings
    Pta,
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

#[derive(Debug, clap::Args)]
pub struct LearnerArgs {
    /// The learner [default: the best one for the sample]
    #[arg(short, long, value_name = "NAME", ignore_case = true)]
    algorithm: Option<Algorithm>,
}

/// A model of any kind, with the learner's own fields for the JSON report.
pub type Outcome = Learned<Model, Value>;

impl LearnerArgs {
    /// The learner that was named, or else the best one for `sample`.
    pub fn algorithm_for(&self, sample: &Sample) -> Algorithm {
        self.algorithm.unwrap_or(if sample.negatives().next().is_some() {
            Algorithm::Edsm
        } else {
            Algorithm::Pta
        })
    }

    pub fn learn(&self, algorithm: Algorithm, sample: &Sample, budget: Budget) -> Result<Outcome> {
        Ok(match algorithm {
            Algorithm::Edsm => outcome(Edsm::new().budget(budget).learn(sample)?, merge_fields),
            Algorithm::Rpni => outcome(Rpni::new().budget(budget).learn(sample)?, merge_fields),
            Algorithm::Pta => Learned {
                model: Dfa::prefix_tree(&sample.labelled()).into(),
                report: json!({}),
                stop: Stop::Finished,
            },
        })
    }
}

fn outcome<R>(learned: Learned<impl Into<Model>, R>, fields: impl FnOnce(R) -> Value) -> Outcome {
    Learned { model: learned.model.into(), report: fields(learned.report), stop: learned.stop }
}

fn merge_fields(report: MergeReport) -> Value {
    json!({"tree_states": report.tree_size, "merges": report.merges, "attempts": report.attempts})
}
