//! Learners of probabilistic automata.

mod alergia;
mod baum_welch;
mod best_fit;

use std::time::Duration;

pub use alergia::Alergia;
pub use baum_welch::{BaumWelch, Ensemble};
pub use best_fit::{BestFit, BestFitReport, Candidate, Trial};
use gi_core::Budget;

/// The budget less a quarter of its time, which is kept for the work that follows.
fn with_time_to_spare(budget: Budget) -> Budget {
    let most = |time: Duration| time / 4 * 3;
    match budget.time_limit() {
        Some(time) => budget.with_time(most(time)),
        None => budget,
    }
}
