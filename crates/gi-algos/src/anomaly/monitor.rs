//! Listing the traces above a threshold.

use gi_core::format::SampleFile;
use gi_core::{AnomalyScore, Pfa, Place, Surprise};

use super::alarm::{Alarm, Named, Reading};

/// A model, a score and the threshold above which a trace raises an [`Alarm`].
#[derive(Clone, Copy, Debug)]
pub struct Monitor<'a> {
    pub(super) pfa: &'a Pfa,
    pub(super) score: AnomalyScore,
    pub(super) threshold: f64,
}

impl<'a> Monitor<'a> {
    /// A calibrated model has its own [`threshold`](Pfa::threshold).
    pub fn new(pfa: &'a Pfa, score: AnomalyScore, threshold: f64) -> Self {
        Self {
            pfa,
            score,
            threshold,
        }
    }

    /// The score above which a trace raises an alarm.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The alarms that the rows of `file` raise, in its order.
    pub fn alarms(&self, file: &SampleFile) -> Vec<Alarm> {
        let sample = &file.sample;
        let scores = self.pfa.anomaly_scores_by(sample, self.score);
        let rows = sample.rows().enumerate();
        let strange = rows.filter(|&(index, _)| scores[index] > self.threshold);
        let alarms = strange.filter_map(|(index, row)| {
            let (Place::Line(line) | Place::Row(line)) = row.place;
            let trace = file
                .ids
                .as_ref()
                .map_or_else(|| line.to_string(), |ids| ids[index].clone());
            let window = file
                .window_starts
                .as_ref()
                .map(|starts| starts[index] as usize);
            let names = row.word.iter().map(|&symbol| &sample.alphabet()[symbol]);
            self.judge(&trace, window, names.map(|name| self.name(name)))
        });
        alarms.collect()
    }

    pub(super) fn name(&self, event: &str) -> Named {
        Named::new(event, self.pfa.alphabet())
    }

    /// The alarm of a whole trace or window, if it raises one.
    pub(super) fn judge(
        &self,
        trace: &str,
        window: Option<usize>,
        events: impl Iterator<Item = Named>,
    ) -> Option<Alarm> {
        let mut reading = Reading::new(self.pfa);
        events.for_each(|event| reading.read(event));
        self.judge_ended(trace, window, &reading)
    }

    pub(super) fn judge_ended(
        &self,
        trace: &str,
        window: Option<usize>,
        reading: &Reading<'_>,
    ) -> Option<Alarm> {
        let score = self.score_of(&reading.ended());
        (score > self.threshold).then(|| Alarm {
            score,
            trace: trace.to_owned(),
            window,
            cause: reading.cause(self.pfa.alphabet(), window.unwrap_or(0), true),
        })
    }

    pub(super) fn score_of(&self, surprise: &Surprise) -> f64 {
        surprise.score(self.score, self.pfa.usual_peak())
    }
}
