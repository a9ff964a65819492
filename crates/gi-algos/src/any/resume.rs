//! RPNI2 across several runs.

use gi_core::{Budget, Learned, Sample};

use super::algorithm::Algorithm;
use super::error::Error;
use super::report::{Details, Outcome, Report};
use crate::{LearnError, Rpni2};

/// Adds `sample` to the `saved` state of [`Rpni2`], if there is one. Returns what is learned, and
/// the state to save for the next run. Read the sample for [`Rpni2::saved_alphabet`].
pub fn resume(
    saved: Option<&str>,
    sample: &Sample,
    budget: Budget,
) -> Result<(Outcome, String), Error> {
    let meter = budget.start();
    let learner = match saved {
        Some(text) => Rpni2::from_json_within(text, budget)?,
        None => Rpni2::new(),
    };
    let mut learner = learner.budget(meter.remaining());
    let stop = match learner.extend(sample) {
        Err(LearnError::Contradiction(error)) if sample.check_consistent().is_ok() => {
            return Err(Error::ContradictsState(error));
        }
        other => other?,
    };
    let state = learner.to_json();
    let learned = Learned {
        model: learner.model().clone().into(),
        report: Details::Incremental {
            examples: learner.len(),
        },
        stop,
    };
    Ok((Report::attach(Algorithm::Rpni2, learned, Vec::new()), state))
}
