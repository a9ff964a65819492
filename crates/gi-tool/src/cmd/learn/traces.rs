//! The learners for traces and logs: their options, how their data is read, and how each is run.

use anyhow::{Result, bail};
use gi_algos::{Alergia, Budget, KTails, Learned, Learner, Mealy, Model, Moore, Sample};
use gi_core::Smoothing;
use gi_core::format::{Labels, SampleFile, SampleReader};
use serde_json::json;

use super::algorithm::{Algorithm, Outcome, merge_fields, outcome};
use super::classic::{checked, ignore_negatives};
use crate::{UsageError, samples};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for traces and logs")]
pub struct TraceArgs {
    /// Learners of DFAs: every prefix of a positive string is positive, and a rejected string stays rejected
    #[arg(long)]
    prefix_closed: bool,
    /// k-tails: compare only the futures that end a trace, as Biermann and Feldman do
    #[arg(long)]
    accepted_tails: bool,
    /// alergia: the significance of its tests; lower gives fewer states [default: 0.05]
    #[arg(long, alias = "significance", value_name = "P")]
    alpha: Option<f64>,
    /// alergia: how much probability goes to what was never seen; 0 gives none [default: 1]
    #[arg(long, value_name = "STRENGTH")]
    smoothing: Option<f64>,
}

/// How to read the data of the learner that was named, if one was.
pub fn reader(algorithm: Option<Algorithm>) -> SampleReader {
    let reader = SampleReader::new();
    match algorithm {
        Some(Algorithm::Mealy) => reader.steps(true).labels(Labels::Ignored),
        Some(Algorithm::Moore) => reader.steps(true).labels(Labels::Classes),
        None
        | Some(
            Algorithm::Alergia
            | Algorithm::KTails
            | Algorithm::Search
            | Algorithm::Patterns
            | Algorithm::Recurrent,
        ) => reader.labels(Labels::BooleanOrClasses),
        Some(_) => reader,
    }
}

/// Whether the labels are several classes, which only a Moore machine can learn.
pub fn has_classes(file: &SampleFile) -> bool {
    samples::classes(file).len() > 1
}

/// Learns a machine with outputs, and returns too the inputs that it was learned from.
pub fn learn_machine(
    algorithm: Algorithm,
    file: SampleFile,
    budget: Budget,
) -> Result<(Outcome, Sample)> {
    if algorithm == Algorithm::Moore && file.has_labels && (has_classes(&file) || !file.has_steps())
    {
        let classes = file.into_classes();
        let learned = outcome(Moore::new().budget(budget).learn(&classes)?, merge_fields);
        return Ok((learned, classes.map_labels(|class| class.map(|_| true))));
    }
    if !file.has_steps()
        && !file
            .sample
            .alphabet()
            .names()
            .any(|name| name.contains('/'))
    {
        let or_classes = if algorithm == Algorithm::Moore {
            ", or a tab and a class after each string"
        } else {
            ""
        };
        bail!(
            "there are no outputs: {algorithm} needs steps written input/output, or --output-column{or_classes}"
        );
    }
    let traces = file.into_traces()?;
    let learned = match algorithm {
        Algorithm::Moore => outcome(Moore::new().budget(budget).learn(&traces)?, merge_fields),
        _ => outcome(Mealy::new().budget(budget).learn(&traces)?, merge_fields),
    };
    Ok((learned, traces.into_inputs()))
}

impl TraceArgs {
    /// Refuses an option that `algorithm` would ignore.
    pub fn check(&self, algorithm: Algorithm) -> Result<(), UsageError> {
        let makes_no_dfa = matches!(
            algorithm,
            Algorithm::Alergia | Algorithm::Mealy | Algorithm::Moore
        );
        let misplaced = [
            ("prefix-closed", self.prefix_closed && makes_no_dfa),
            (
                "accepted-tails",
                self.accepted_tails && algorithm != Algorithm::KTails,
            ),
            (
                "alpha",
                self.alpha.is_some() && algorithm != Algorithm::Alergia,
            ),
            (
                "smoothing",
                self.smoothing.is_some() && algorithm != Algorithm::Alergia,
            ),
        ];
        match misplaced.into_iter().find(|option| option.1) {
            Some((name, _)) => Err(UsageError(format!(
                "--{name} is not an option of {algorithm}"
            ))),
            None => Ok(()),
        }
    }

    /// Calls `learn`, on all prefixes and for a prefix-closed result if that was asked for.
    pub fn around(
        &self,
        sample: &Sample,
        learn: impl FnOnce(&Sample) -> Result<Outcome>,
    ) -> Result<Outcome> {
        if !self.prefix_closed {
            return learn(sample);
        }
        let learned = learn(&sample.with_prefixes()?)
            .map_err(|error| error.context("with --prefix-closed"))?;
        if matches!(learned.model, Model::Pfa(_)) {
            return Err(UsageError("--prefix-closed does not go with probabilities".into()).into());
        }
        Ok(Learned {
            model: learned.model.to_dfa()?.prefix_closed_part().into(),
            ..learned
        })
    }

    pub fn k_tails(&self, k: Option<usize>, sample: &Sample, budget: Budget) -> Outcome {
        ignore_negatives(Algorithm::KTails, sample);
        let Ok(learned) = KTails::new()
            .k(k)
            .accepted_tails(self.accepted_tails)
            .budget(budget)
            .learn(sample);
        let report = json!({"k": k.unwrap_or(KTails::DEFAULT_K)});
        Learned {
            model: Model::acceptor(learned.model),
            report,
            stop: learned.stop,
        }
    }

    pub fn alergia(&self, sample: &Sample, budget: Budget) -> Result<Outcome> {
        ignore_negatives(Algorithm::Alergia, sample);
        let smoothing = |strength| {
            if strength == 0.0 {
                Smoothing::None
            } else {
                Smoothing::Backoff { strength }
            }
        };
        let learner = self
            .alpha
            .into_iter()
            .fold(Alergia::new().budget(budget), Alergia::significance);
        let learner = self
            .smoothing
            .map(smoothing)
            .into_iter()
            .fold(learner, Alergia::smoothing);
        Ok(outcome(checked(learner.learn(sample))?, merge_fields))
    }
}
