//! Running the libraries away from the interpreter.
//!
//! Each call has a thread pool of its own. Rayon's global pool would have no threads in a forked
//! child, and would make the calls of several Python threads wait for each other.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use gi_algos::any::Notice;
use gi_core::{Budget, CancelToken};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::failure::Failure;

/// How soon Ctrl-C is noticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// What a call may spend.
#[derive(Clone, Copy, Debug, Default, FromPyObject)]
pub struct Limits {
    seconds: Option<f64>,
    steps: Option<u64>,
    threads: Option<usize>,
}

/// What the work has in place of the interpreter.
#[derive(Clone, Debug)]
pub struct Job {
    pub budget: Budget,
    warnings: Sender<String>,
}

impl Limits {
    /// For work that does not use threads.
    pub const ONE_THREAD: Self = Self {
        seconds: None,
        steps: None,
        threads: Some(1),
    };

    pub fn budget(self) -> Budget {
        let mut budget = Budget::unlimited();
        if let Some(seconds) = self.seconds {
            let time = Duration::try_from_secs_f64(seconds);
            budget = budget.with_time(time.unwrap_or(Duration::MAX));
        }
        if let Some(steps) = self.steps {
            budget = budget.with_steps(steps);
        }
        budget
    }

    /// Runs `work` while other Python threads go on, and then gives its warnings.
    ///
    /// On Ctrl-C it cancels the budget and returns without waiting, since some work, such as reading
    /// from a pipe, never looks at a budget.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Job) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let cancel = CancelToken::new();
        let (warnings, warned) = mpsc::channel();
        let job = Job {
            budget: self.budget().with_cancel(cancel.clone()),
            warnings,
        };
        let (done, mut finished) = mpsc::channel();
        pool.spawn(move || _ = done.send(catch_unwind(AssertUnwindSafe(|| work(&job)))));
        let outcome = loop {
            // A receiver cannot be shared between threads, but a unique borrow of it can be sent.
            let finished = &mut finished;
            match py.detach(move || finished.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(outcome) => break outcome,
                Err(RecvTimeoutError::Timeout) => {
                    py.check_signals().inspect_err(|_| cancel.cancel())?;
                }
                Err(lost) => return Err(PyRuntimeError::new_err(lost.to_string())),
            }
        };
        let result = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        for warning in warned.try_iter() {
            let module = py.import("gilearn._warnings")?;
            module.call_method1("warn", (warning,))?;
        }
        Ok(result?)
    }
}

impl Job {
    pub fn warn(&self, message: impl Display) {
        // After Ctrl-C nobody listens.
        _ = self.warnings.send(message.to_string());
    }

    /// Passes on a notice if it is a warning, with the rows that it names.
    pub fn tell(&self, notice: &Notice) {
        fn lines(items: &[impl Display]) -> String {
            items.iter().map(|item| format!("\n  {item}")).collect()
        }
        let rows = match notice {
            Notice::Mislabelled { first, .. } | Notice::Outliers { first, .. } => lines(first),
            Notice::SuspectOutputs { first, .. } => lines(first),
            _ => String::new(),
        };
        if notice.is_warning() {
            self.warn(format_args!("{notice}{rows}"));
        }
    }
}
