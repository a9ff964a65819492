//! A calibration, as a saved model has it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Calibration;

#[derive(Debug, Deserialize, Serialize)]
pub struct SavedCalibration {
    usual_peak: f64,
    false_alarms: f64,
    traces: u64,
    thresholds: BTreeMap<String, f64>,
}

impl From<&Calibration> for SavedCalibration {
    fn from(calibration: &Calibration) -> Self {
        let thresholds = calibration.thresholds.iter();
        Self {
            usual_peak: calibration.usual_peak,
            false_alarms: calibration.false_alarms,
            traces: calibration.traces,
            thresholds: thresholds
                .map(|(score, &level)| (score.to_string(), level))
                .collect(),
        }
    }
}

/// The thresholds of scores that only a later release has are passed over.
impl From<&SavedCalibration> for Calibration {
    fn from(saved: &SavedCalibration) -> Self {
        let thresholds = saved.thresholds.iter();
        Self {
            usual_peak: saved.usual_peak,
            false_alarms: saved.false_alarms,
            traces: saved.traces,
            thresholds: thresholds
                .filter_map(|(name, &level)| Some((name.parse().ok()?, level)))
                .collect(),
        }
    }
}
