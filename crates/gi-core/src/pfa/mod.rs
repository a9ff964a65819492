//! Probabilistic automata.

mod anomaly;
mod automaton;
mod backoff;
mod calibration;
mod compare;
mod edits;
mod error;
mod forward;
mod generate;
mod likeliest;
mod moves;
mod score;
mod smoothing;
mod surprise;
mod weighted;

pub use anomaly::{Explanation, MAX_SURPRISAL, SURPRISING, Walk};
pub use automaton::Pfa;
pub use calibration::Calibration;
pub use compare::PfaDifference;
pub use error::PfaError;
pub use score::NextSymbol;
pub use smoothing::Smoothing;
pub use surprise::{AnomalyScore, Surprise, UnknownScore};
