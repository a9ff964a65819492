//! What normal traces score, under a model that did not learn from them.

use std::collections::BTreeMap;

use super::AnomalyScore;

/// The levels that normal traces rarely pass. `gi_algos::anomaly::Calibrator` measures them.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// The surprisal, in bits, that one normal trace in a hundred has an event above.
    pub usual_peak: f64,
    /// The share of normal traces that were allowed to score above a threshold.
    pub false_alarms: f64,
    /// How many held-out traces were scored.
    pub traces: u64,
    /// For each score, the level above which a trace raises an alarm.
    pub thresholds: BTreeMap<AnomalyScore, f64>,
}
