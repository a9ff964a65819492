//! The scores of probabilistic models, on one sample or on the folds of one.

use gi_core::{AnomalyScore, Pfa, Sample};

use super::scores::{Alarms, SavedThreshold, Scores};
use crate::evaluate::Detection;

/// What one model made of some rows.
pub(super) struct Judged {
    /// The score, label and count of each labelled row.
    rows: Vec<(f64, bool, u32)>,
    strings: usize,
    /// The events of the rows that are not negative, and their summed surprisal.
    events: f64,
    bits: f64,
    threshold: Option<f64>,
}

impl Judged {
    pub fn new(pfa: &Pfa, sample: &Sample, score: AnomalyScore) -> Self {
        let scores = sample.rows().zip(pfa.anomaly_scores_by(sample, score));
        let rows = scores.filter_map(|(row, score)| Some((score, *row.label?, row.count)));
        let fitted = sample.rows().filter(|row| row.label != Some(&false));
        let events = fitted
            .map(|row| f64::from(row.count) * (row.word.len() + 1) as f64)
            .sum();
        Self {
            rows: rows.collect(),
            strings: sample.rows().map(|row| row.count as usize).sum(),
            events,
            bits: pfa
                .perplexity(sample)
                .map_or(0.0, |perplexity| events * perplexity.log2()),
            threshold: pfa.threshold(score),
        }
    }

    /// The scores of all the rows together, where this share of the normal ones may be flagged.
    pub fn total(parts: &[Self], false_alarms: f64) -> Scores {
        let events: f64 = parts.iter().map(|part| part.events).sum();
        let bits: f64 = parts.iter().map(|part| part.bits).sum();
        let rows = parts.iter().flat_map(|part| part.rows.iter().copied());
        let alarms = Detection::of_rows(rows).map(|detection| {
            let threshold = detection.threshold(false_alarms);
            Alarms {
                auc: detection.auc(),
                threshold,
                false_alarms: detection.false_alarms(threshold),
                detected: detection.detected(threshold),
            }
        });
        let thresholds: Option<f64> = parts.iter().map(|part| part.threshold).sum();
        Scores::Distribution {
            strings: parts.iter().map(|part| part.strings).sum(),
            perplexity: (events > 0.0).then(|| (bits / events).exp2()),
            alarms,
            saved: thresholds.map(|sum| SavedThreshold {
                threshold: sum / parts.len() as f64,
                false_alarms: share_flagged(parts, true),
                detected: share_flagged(parts, false),
            }),
        }
    }
}

/// The share of the rows with `label` that are above their model's threshold.
fn share_flagged(parts: &[Judged], label: bool) -> Option<f64> {
    let mut all = 0.0;
    let mut flagged = 0.0;
    for part in parts {
        for &(score, _, count) in part.rows.iter().filter(|row| row.1 == label) {
            all += f64::from(count);
            if score > part.threshold? {
                flagged += f64::from(count);
            }
        }
    }
    (all > 0.0).then(|| flagged / all)
}
