//! The saved model, format version 1.

mod layout;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use crate::Smoothing;

const FORMAT: &str = "gi-model";
const VERSION: u64 = 1;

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
