//! The saved model, which has format version 2 if it has a calibration or the settings of a log.
//! A reader of version 1 would pass over both, and give other scores.

mod calibration;
mod layout;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use crate::Smoothing;

const FORMAT: &str = "gi-model";
const VERSION: u64 = 1;
const VERSION_FOR_LOGS: u64 = 2;

#[derive(Deserialize, Serialize)]
#[serde(remote = "Smoothing", tag = "method", rename_all = "lowercase")]
enum SavedSmoothing {
    None,
    Backoff {
        strength: f64,
    },
    Edits {
        insertion: f64,
        deletion: f64,
        substitution: f64,
    },
}
