//! The probabilistic learners that are too slow to run again for their thresholds.

use gi_core::{Budget, Learned, Learner, Meter, Pfa, Sample};

use super::job::{Found, Job, found};
use crate::anomaly::Calibrator;
use crate::any::options::SetIfGiven;
use crate::any::report::{Details, Summary};
use crate::{BaumWelch, BestFit, LearnError};

pub fn baum_welch(job: &Job<'_>, sample: &Sample) -> Found {
    let meter = job.budget.start();
    let learner = BaumWelch::new().seed(job.seed).budget(job.budget());
    let learned = learner.learn(sample)?;
    let learned = calibrated(job, &meter, learned, sample, |ensemble, rest, budget| {
        ensemble.refit(rest, budget)
    })?;
    found(learned, |ensemble| Details::Ensemble {
        members: ensemble.member_states(),
    })
}

pub fn best_fit(job: &Job<'_>, sample: &Sample) -> Found {
    let meter = job.budget.start();
    let learner = BestFit::new().seed(job.seed).budget(job.budget());
    let learned = learner.learn(sample)?;
    let learned = calibrated(job, &meter, learned, sample, |report, rest, budget| {
        report.refit(rest, budget)
    })?;
    found(learned, |report| Details::BestFit {
        summary: Summary {
            text: report.to_string(),
            is_partial: false,
        },
        chosen: report.chosen,
        trials: report.trials,
    })
}

/// Gives the model its thresholds. `refit` estimates it again from a part of the sample.
fn calibrated<R: Sync>(
    job: &Job<'_>,
    meter: &Meter,
    mut learned: Learned<Pfa, R>,
    sample: &Sample,
    refit: impl Fn(&R, &Sample, Budget) -> Result<Learned<Pfa, ()>, LearnError> + Sync,
) -> Result<Learned<Pfa, R>, LearnError> {
    if job.options.no_threshold {
        return Ok(learned);
    }
    let calibration = Calibrator::new()
        .set(Calibrator::false_alarms, job.options.false_alarms)
        .seed(job.seed)
        .budget(meter.remaining())
        .run(&learned.model, sample, |rest, budget| {
            refit(&learned.report, rest, budget)
        })?;
    learned.model = learned.model.with_calibration(calibration);
    Ok(learned)
}
