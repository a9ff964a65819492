//! One budget for several runs in a row.

use gi_core::{Budget, Learned, Meter, Stop};

use super::{LearnError, TheoryReport};
use crate::theory::Theory;

/// Gives each run an equal share of what the earlier ones have left.
#[derive(Debug)]
pub(crate) struct Parts {
    budget: Budget,
    meter: Meter,
    done: usize,
    count: usize,
    stop: Stop,
}

impl Parts {
    pub(crate) fn new(budget: &Budget, count: usize) -> Self {
        Self {
            budget: budget.clone(),
            meter: budget.start(),
            done: 0,
            count,
            stop: Stop::Finished,
        }
    }

    pub(crate) fn learn(
        &mut self,
        learn: impl FnOnce(Budget) -> Result<Learned<Theory, TheoryReport>, LearnError>,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let left = u32::try_from(self.count.saturating_sub(self.done).max(1)).unwrap_or(u32::MAX);
        // A lone run keeps the caller's way to report progress.
        let mut share = if self.count == 1 {
            self.budget.clone()
        } else {
            self.meter.remaining()
        };
        if let Some(steps) = share.step_limit() {
            share = share.with_steps(steps / u64::from(left));
        }
        if let Some(time) = share.time_limit() {
            share = share.with_time(time / left);
        }
        let learned = learn(share)?;
        // If this exhausts the budget, the next run says so.
        _ = self.meter.spend(learned.report.steps);
        self.done += 1;
        if self.count > 1 {
            self.meter
                .report("parts", self.done as u64, Some(self.count as u64));
        }
        if self.stop.is_finished() || learned.stop == Stop::Cancelled {
            self.stop = learned.stop;
        }
        Ok(learned)
    }

    pub(crate) fn steps(&self) -> u64 {
        self.meter.spent()
    }

    /// Why the first run that was cut short ended.
    pub(crate) fn stop(&self) -> Stop {
        self.stop
    }
}
