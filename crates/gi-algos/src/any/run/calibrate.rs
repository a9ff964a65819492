//! Giving every probabilistic model its thresholds.

use gi_core::{Budget, Learned, Model, Sample};

use super::job::{Found, Job};
use crate::LearnError;
use crate::anomaly::Calibrator;
use crate::any::algorithm::Algorithm;
use crate::any::error::Error;
use crate::any::notice::Notice;
use crate::any::options::SetIfGiven;

impl Job<'_> {
    /// Runs `algorithm`, and again on folds of the sample if its model has probabilities and no thresholds yet.
    pub(super) fn calibrated(&self, algorithm: Algorithm, sample: &Sample) -> Found {
        let false_alarms = self.options.false_alarms;
        LearnError::require(
            false_alarms.is_none_or(|share| (0.0..=1.0).contains(&share)),
            "the share of false alarms must be from 0 to 1",
        )?;
        let meter = self.budget.start();
        let mut learned = self.on_labels(algorithm, sample)?;
        let pfa = match learned.model {
            Model::Pfa(pfa) if pfa.calibration().is_none() && !self.options.no_threshold => pfa,
            _ => return Ok(learned),
        };
        let Job { options, seed, .. } = *self;
        let learn = |rest: &Sample, budget: Budget| {
            let job = Job {
                options,
                seed,
                budget: &budget,
                listener: &|_| {},
            };
            let Learned { model, stop, .. } = job.on_labels(algorithm, rest)?;
            let Model::Pfa(model) = model else {
                return Err(Error::NoProbabilities("an acceptor"));
            };
            Ok(Learned {
                model,
                report: (),
                stop,
            })
        };
        let calibration = Calibrator::new()
            .set(Calibrator::false_alarms, false_alarms)
            .seed(seed)
            .budget(meter.remaining())
            .run(&pfa, sample, learn)?;
        if calibration.is_none() {
            self.tell(Notice::NoThreshold);
        }
        learned.model = pfa.with_calibration(calibration).into();
        Ok(learned)
    }
}
