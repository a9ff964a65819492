//! Counting a search's steps, and looking at the clock only now and then.

use std::sync::Arc;

use gi_core::{Budget, Meter, Stop};

/// Steps between two looks at the clock.
const POLL_EVERY: u64 = 1 << 12;

/// A step limit for each test, under a clock and a cancel token that all tests share.
#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    meter: Arc<Meter>,
    limit: u64,
    /// Steps of all tests so far.
    total: u64,
    test_start: u64,
    poll_at: u64,
    /// The earlier of the next poll and the end of this test's steps.
    check_at: u64,
    /// What each step costs the meter, and how many have been paid for.
    rate: u64,
    paid: u64,
}

impl Gauge {
    pub(crate) fn new(meter: Arc<Meter>, limit: Option<u64>) -> Self {
        Self {
            meter,
            limit: limit.unwrap_or(u64::MAX),
            total: 0,
            test_start: 0,
            poll_at: 0,
            check_at: 0,
            rate: 0,
            paid: 0,
        }
    }

    pub(crate) fn start(budget: &Budget) -> Self {
        Self::new(Arc::new(budget.start()), budget.step_limit())
    }

    /// From now on, each look at the clock also charges the meter `rate` steps for each of its own.
    pub(crate) fn charging(self, rate: u64) -> Self {
        Self {
            rate,
            paid: self.total,
            ..self
        }
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Starts a test, which costs one step.
    #[inline]
    pub(crate) fn begin(&mut self) -> Result<(), Stop> {
        self.test_start = self.total;
        self.check_at = self.poll_at.min(self.total.saturating_add(self.limit));
        self.spend(1)
    }

    #[inline(always)]
    pub(crate) fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.total += steps;
        if self.total > self.check_at {
            self.check_limits()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), Stop> {
        if self.total > self.poll_at {
            if self.rate > 0 {
                self.meter.spend(self.rate * (self.total - self.paid))?;
                self.paid = self.total;
            }
            self.meter.check()?;
            self.poll_at = self.total + POLL_EVERY;
        }
        let end = self.test_start.saturating_add(self.limit);
        self.check_at = self.poll_at.min(end);
        if self.total > end {
            Err(Stop::StepLimit)
        } else {
            Ok(())
        }
    }

    /// The steps of the latest test.
    #[inline(always)]
    pub(crate) fn steps(&self) -> u64 {
        self.total - self.test_start
    }

    pub(crate) fn total(&self) -> u64 {
        self.total
    }
}
