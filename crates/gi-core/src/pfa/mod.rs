//! Probabilistic automata.

mod anomaly;
mod automaton;
mod backoff;
mod compare;
mod error;
mod forward;
mod generate;
mod score;
mod smoothing;
mod weighted;

pub use anomaly::{Explanation, MAX_SURPRISAL, SURPRISING};
pub use automaton::Pfa;
pub use compare::PfaDifference;
pub use error::PfaError;
pub use score::NextSymbol;
pub use smoothing::Smoothing;
