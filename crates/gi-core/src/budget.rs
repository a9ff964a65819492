//! Limits on long computations.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Why a computation ended. Running out of budget is an outcome, not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// It ran to its natural end.
    Finished,
    /// The time limit passed.
    TimeLimit,
    /// The step limit was reached.
    StepLimit,
    /// Its [`CancelToken`] was triggered.
    Cancelled,
}

impl Stop {
    /// Whether the computation ran to its natural end.
    pub fn is_finished(self) -> bool {
        self == Self::Finished
    }

    /// A stable name for reports: `finished`, `time-limit`, `step-limit` or `cancelled`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::TimeLimit => "time-limit",
            Self::StepLimit => "step-limit",
            Self::Cancelled => "cancelled",
        }
    }

    /// The reason that a loop over [`Meter::spend`] ended with.
    pub fn of(outcome: Result<(), Stop>) -> Self {
        outcome.err().unwrap_or(Self::Finished)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finished => "it finished",
            Self::TimeLimit => "the time limit was reached",
            Self::StepLimit => "the step limit was reached",
            Self::Cancelled => "it was cancelled",
        })
    }
}

/// Stops computations from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every computation that holds this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// How far a computation has come, as given to [`Budget::with_progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, in the plural: `"states"`, `"examples"`.
    pub unit: &'static str,
    /// How many so far.
    pub done: u64,
    /// How many in all, when that is known.
    pub total: Option<u64>,
}

type ProgressCallback = Arc<dyn Fn(Progress) + Send + Sync>;

/// Time, steps, cancellation and progress for one long computation.
///
/// A budget is a plain setting: its clock starts anew with each computation. What a step is
/// depends on the computation, which documents it. A step limit cuts a run at the same place
/// every time; a time limit does not.
///
/// ```
/// use gi_core::{Budget, Stop};
///
/// let meter = Budget::steps(2).start();
/// assert_eq!(meter.spend(2), Ok(()));
/// assert_eq!(meter.spend(1), Err(Stop::StepLimit));
/// ```
#[derive(Clone, Default)]
pub struct Budget {
    time: Option<Duration>,
    steps: Option<u64>,
    cancel: Option<CancelToken>,
    progress: Option<ProgressCallback>,
}

impl Budget {
    /// No limit of the caller's. A search that has no natural end then uses its own step limit.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A limit on wall-clock time.
    pub fn time(limit: Duration) -> Self {
        Self::default().with_time(limit)
    }

    /// A limit on steps.
    pub fn steps(limit: u64) -> Self {
        Self::default().with_steps(limit)
    }

    /// Sets the limit on wall-clock time.
    #[must_use]
    pub fn with_time(mut self, limit: Duration) -> Self {
        self.time = Some(limit);
        self
    }

    /// Sets the limit on steps.
    #[must_use]
    pub fn with_steps(mut self, limit: u64) -> Self {
        self.steps = Some(limit);
        self
    }

    /// Sets the limit on steps, unless time or steps are limited already.
    #[must_use]
    pub fn or_steps(self, default: u64) -> Self {
        if self.time.is_some() || self.steps.is_some() {
            self
        } else {
            self.with_steps(default)
        }
    }

    /// Stops the computation when `token` is triggered.
    #[must_use]
    pub fn with_cancel(mut self, token: CancelToken) -> Self {
        self.cancel = Some(token);
        self
    }

    /// Calls `callback` as work advances, possibly from several threads. Keep it cheap.
    #[must_use]
    pub fn with_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(callback));
        self
    }

    /// The limit on time, if any.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// The limit on steps, if any.
    pub fn step_limit(&self) -> Option<u64> {
        self.steps
    }

    /// Starts the clock.
    pub fn start(&self) -> Meter {
        Meter {
            // A limit too far away to represent is no limit.
            deadline: self
                .time
                .and_then(|limit| Instant::now().checked_add(limit)),
            spent: AtomicU64::new(0),
            budget: self.clone(),
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time", &self.time)
            .field("steps", &self.steps)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}

/// A running [`Budget`], for those who write long computations. Threads can share one.
///
/// For results that do not depend on the number of threads, [`spend`](Self::spend) from one
/// thread and only [`check`](Self::check) from the workers.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    deadline: Option<Instant>,
    spent: AtomicU64,
}

impl Meter {
    /// Pays for `steps` more steps, or says why the computation must stop.
    pub fn spend(&self, steps: u64) -> Result<(), Stop> {
        let spent = self.spent.fetch_add(steps, Relaxed).saturating_add(steps);
        self.check()?;
        match self.budget.steps {
            Some(limit) if spent > limit => Err(Stop::StepLimit),
            _ => Ok(()),
        }
    }

    /// Looks at cancellation and the clock, which takes some tens of nanoseconds.
    pub fn check(&self) -> Result<(), Stop> {
        if self
            .budget
            .cancel
            .as_ref()
            .is_some_and(CancelToken::is_cancelled)
        {
            Err(Stop::Cancelled)
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// The steps paid for so far.
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// What is left, as a budget for a part of the work. Steps that the part takes are not
    /// charged to this meter, and its progress is not reported.
    pub fn remaining(&self) -> Budget {
        Budget {
            time: self
                .deadline
                .map(|deadline| deadline.saturating_duration_since(Instant::now())),
            steps: self
                .budget
                .steps
                .map(|limit| limit.saturating_sub(self.spent())),
            cancel: self.budget.cancel.clone(),
            progress: None,
        }
    }

    /// Tells the progress callback that `done` of `total` `unit` are done.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        if let Some(callback) = &self.budget.progress {
            callback(Progress { unit, done, total });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_limit_of_zero_stops_at_once() {
        assert_eq!(
            Budget::time(Duration::ZERO).start().check(),
            Err(Stop::TimeLimit)
        );
        assert_eq!(Budget::time(Duration::MAX).start().check(), Ok(()));
    }

    #[test]
    fn cancellation_reaches_the_parts_of_a_run() {
        let token = CancelToken::new();
        let part = Budget::unlimited()
            .with_cancel(token.clone())
            .start()
            .remaining()
            .start();
        assert_eq!(part.check(), Ok(()));
        token.cancel();
        assert_eq!(part.spend(1), Err(Stop::Cancelled));
    }

    #[test]
    fn a_time_limit_replaces_the_default_steps() {
        assert_eq!(Budget::unlimited().or_steps(5).step_limit(), Some(5));
        assert_eq!(Budget::steps(9).or_steps(5).step_limit(), Some(9));
        assert_eq!(
            Budget::time(Duration::from_secs(1))
                .or_steps(5)
                .step_limit(),
            None
        );
    }
}
