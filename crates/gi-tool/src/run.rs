//! What all commands share: the seed, threads, the time limit, Ctrl-C and progress.

use std::io::{self, IsTerminal};
use std::num::NonZeroU16;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use gi_core::{Budget, CancelToken, Progress};
use indicatif::ProgressBar;

use crate::output;

/// `timeout` signals a process and then its group, so signals this close together are one request.
const SAME_REQUEST: Duration = Duration::from_millis(100);
/// What work without a partial result gets even from a time limit of 0.
pub const LEAST_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, Args)]
#[command(next_help_heading = "Common options")]
pub struct RunArgs {
    /// Print a JSON report
    #[arg(long, global = true)]
    json: bool,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Stop after this long, with the best result so far
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, 0 or more")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, such as 0.02 or 2%")
}

/// One invocation of the command.
#[derive(Debug)]
pub struct Run {
    pub json: bool,
    pub seed: u64,
    pub time_limit: Option<Duration>,
    started: Instant,
    cancel: CancelToken,
    computing: Arc<AtomicBool>,
}

impl Run {
    pub fn new(args: RunArgs) -> Result<Self> {
        if let Some(threads) = args.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.get().into())
                .use_current_thread()
                .build_global()?;
        }
        let run = Self {
            json: args.json,
            seed: args.seed,
            time_limit: args.time_limit,
            started: Instant::now(),
            cancel: CancelToken::new(),
            computing: Arc::default(),
        };
        run.set_handler();
        Ok(run)
    }

    /// For a command that has no partial result: it fails at the time limit.
    pub fn all_or_nothing(&self) -> &Self {
        if let Some(limit) = self.time_limit {
            let left = limit.saturating_sub(self.started.elapsed()).max(LEAST_TIME);
            thread::spawn(move || {
                thread::sleep(left);
                output::abandon(
                    1,
                    Some(
                        "error: the time limit was reached, and this command has no partial result",
                    ),
                );
            });
        }
        self
    }

    /// Runs `work` on what is left of the time limit, showing its progress on a terminal.
    /// Meanwhile Ctrl-C cancels its budget, and a second one ends the process.
    pub fn compute<T>(&self, work: impl FnOnce(Budget) -> T) -> T {
        self.catch_interrupts();
        let mut budget = Budget::unlimited().with_cancel(self.cancel.clone());
        if let Some(limit) = self.time_limit {
            budget = budget.with_time(limit.saturating_sub(self.started.elapsed()));
        }
        let bar = io::stderr().is_terminal().then(ProgressBar::new_spinner);
        if let Some(bar) = bar.clone() {
            budget = budget.with_progress(move |progress| bar.set_message(describe(progress)));
        }
        let result = work(budget);
        self.computing.store(false, Relaxed);
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
        result
    }

    /// From now until the end of the next [`compute`](Self::compute), Ctrl-C cancels the budget
    /// and does not end the process.
    pub fn catch_interrupts(&self) {
        self.computing.store(true, Relaxed);
    }

    /// Ctrl-C or SIGTERM cancels the budget while one is in use, and otherwise ends the process.
    fn set_handler(&self) {
        let cancel = self.cancel.clone();
        let computing = Arc::clone(&self.computing);
        let mut first: Option<Instant> = None;
        on_interrupt(move |code| {
            if first.is_some_and(|first| first.elapsed() < SAME_REQUEST) {
                return;
            }
            if first.is_some() || !computing.load(Relaxed) {
                output::abandon(code, None);
            }
            first = Some(Instant::now());
            cancel.cancel();
        });
    }
}

/// Calls `handler` with the shell's exit code for each signal. If it cannot be set, a signal still
/// ends the process. SIGHUP is left alone, so that `nohup` works.
#[cfg(unix)]
fn on_interrupt(mut handler: impl FnMut(i32) + Send + 'static) {
    use signal_hook::consts::{SIGINT, SIGTERM};
    const SIGNALLED: i32 = 128;
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
        thread::spawn(move || {
            signals
                .forever()
                .for_each(|signal| handler(SIGNALLED + signal))
        });
    }
}

#[cfg(not(unix))]
fn on_interrupt(mut handler: impl FnMut(i32) + Send + 'static) {
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(move || handler(INTERRUPTED));
}

fn describe(
    Progress {
        unit, done, total, ..
    }: Progress,
) -> String {
    match total {
        Some(total) => format!("{done} of {total} {unit}"),
        None => format!("{done} {unit}"),
    }
}
