//! A program that answers a line with a line.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use gi_core::{Budget, Meter};

use super::system::System;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest answer, in bytes.
const MAX_ANSWER: usize = 1 << 16;
/// The longest input, in bytes. It fits in a pipe, so sending it cannot block.
const MAX_INPUT: usize = 4_000;
/// How often a wait looks at the budget.
const POLL: Duration = Duration::from_millis(50);
/// How long to listen for a second line after the first answer, which may have been a greeting.
const GREETING_WAIT: Duration = Duration::from_millis(100);
/// How long a program has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);
const GRACE_POLL: Duration = Duration::from_millis(2);

/// Why a [`Program`] gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// It could not be started.
    #[error("cannot start {}", program.display())]
    Start {
        /// Its name.
        program: OsString,
        /// The cause.
        source: io::Error,
    },
    /// It ended, or closed its input or output.
    #[error("the program ended without an answer ({0})")]
    Ended(ExitStatus),
    /// It was silent for this long.
    #[error(
        "the program gave no answer in {0:?}; it must write a line for each line that it reads, an empty one too, and flush it"
    )]
    Silent(Duration),
    /// It wrote this line without being asked.
    #[error(
        "the program wrote {0:.60?} unasked; it must write one line for each line that it reads"
    )]
    Unasked(String),
    /// Its answer has no end.
    #[error("the program wrote more than {MAX_ANSWER} bytes without ending the line")]
    LongAnswer,
    /// Its answer could not be read, or is not UTF-8.
    #[error("cannot read the program's answer")]
    Unreadable(#[source] io::Error),
    /// This input cannot be sent as a line.
    #[error("an input must be one line of 1 to {MAX_INPUT} bytes, but one is {0:.60?}")]
    Input(String),
}

/// A running program as a [`System`].
///
/// It gets each input as a line on its standard input, and answers with one line on its standard
/// output. An empty line asks for a reset, and any line answers that; a Moore machine or a DFA takes
/// it as the initial output. No shell is involved. When the value is dropped the program's input is
/// closed, and half a second later it is killed; on Unix, so are the processes that it started.
///
/// ```
/// # #[cfg(unix)] {
/// use gi_algos::active::{Explorer, Program};
///
/// let mut echo = Program::start(&mut std::process::Command::new("cat"))?;
/// let inputs = ["ping", "pong"].map(String::from);
/// let learned = Explorer::new().mealy(&inputs, &mut echo)?;
/// assert_eq!(learned.model.run(["pong"]), [Some("pong")]);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Program {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<Result<Answer, ProgramError>>,
    timeout: Duration,
    meter: Meter,
    reset_answer: Option<String>,
    status: Option<ExitStatus>,
}

/// A line, and whether more came with it.
#[derive(Debug)]
struct Answer {
    text: String,
    is_alone: bool,
}

impl Program {
    /// Starts `command`, with pipes for its standard input and output.
    pub fn start(command: &mut Command) -> Result<Self, ProgramError> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let failed = |source| ProgramError::Start {
            program: command.get_program().to_owned(),
            source,
        };
        let mut child = spawned.map_err(failed)?;
        let output = child.stdout.take();
        let (sender, lines) = sync_channel(1);
        let program = Self {
            input: child.stdin.take(),
            child,
            lines,
            timeout: DEFAULT_TIMEOUT,
            meter: Budget::unlimited().start(),
            reset_answer: None,
            status: None,
        };
        let read = move || output.map(|output| read_lines(output, &sender));
        thread::Builder::new().spawn(read).map_err(failed)?;
        Ok(program)
    }

    /// Sets how long an answer may take: ten seconds by default.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Makes a wait end as soon as `budget` is cancelled or out of time.
    #[must_use]
    pub fn budget(mut self, budget: &Budget) -> Self {
        self.meter = budget.start();
        self
    }

    fn exchange(&mut self, line: &str) -> Result<String, ProgramError> {
        self.expect_silence(Duration::ZERO)?;
        let message = [line, "\n"].concat();
        let sent = self
            .input
            .as_mut()
            .map(|input| input.write_all(message.as_bytes()));
        if !matches!(sent, Some(Ok(()))) {
            return Err(self.ended());
        }
        let started = Instant::now();
        loop {
            match self.lines.recv_timeout(POLL.min(self.timeout)) {
                Ok(answer) => {
                    let answer = answer?;
                    if !answer.is_alone {
                        self.expect_silence(GREETING_WAIT)?;
                    }
                    return Ok(answer.text);
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.ended()),
                Err(_) if started.elapsed() < self.timeout && self.meter.check().is_ok() => {}
                Err(_) => return Err(ProgramError::Silent(self.timeout)),
            }
        }
    }

    fn expect_silence(&mut self, wait: Duration) -> Result<(), ProgramError> {
        match self.lines.recv_timeout(wait) {
            Ok(line) => Err(ProgramError::Unasked(line?.text)),
            Err(_) => Ok(()),
        }
    }

    fn ended(&mut self) -> ProgramError {
        match self.end() {
            Ok(status) => ProgramError::Ended(status),
            Err(error) => ProgramError::Unreadable(error),
        }
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        self.input = None;
        let started = Instant::now();
        while self.child.try_wait()?.is_none() && started.elapsed() < GRACE {
            thread::sleep(GRACE_POLL);
        }
        // Killing fails only if there is nothing left to kill.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        Ok(*self.status.insert(self.child.wait()?))
    }
}

/// Sends the lines of `output` until it ends, or nobody listens.
fn read_lines(output: ChildStdout, sender: &SyncSender<Result<Answer, ProgramError>>) {
    let mut reader = BufReader::new(output);
    loop {
        let mut line = String::new();
        let read = reader
            .by_ref()
            .take(MAX_ANSWER as u64 + 1)
            .read_line(&mut line);
        let answer = match (read, line.strip_suffix('\n')) {
            (Err(error), _) => Err(ProgramError::Unreadable(error)),
            (Ok(_), Some(text)) => Ok(Answer {
                text: text.strip_suffix('\r').unwrap_or(text).to_owned(),
                is_alone: reader.buffer().is_empty(),
            }),
            (Ok(length), None) if length > MAX_ANSWER => Err(ProgramError::LongAnswer),
            (Ok(_), None) => return,
        };
        if sender.send(answer).is_err() {
            return;
        }
    }
}

impl System for Program {
    type Input = String;
    type Output = String;
    type Error = ProgramError;

    fn reset(&mut self) -> Result<(), ProgramError> {
        let answer = self.exchange("")?;
        if self.reset_answer.replace(answer).is_none() {
            self.expect_silence(GREETING_WAIT)?;
        }
        Ok(())
    }

    fn step(&mut self, input: &String) -> Result<String, ProgramError> {
        if input.is_empty() || input.len() > MAX_INPUT || input.contains(['\n', '\r']) {
            return Err(ProgramError::Input(input.clone()));
        }
        self.exchange(input)
    }

    fn initial_output(&mut self) -> Result<Option<String>, ProgramError> {
        Ok(self.reset_answer.clone())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Nobody is left to tell of a failure.
        let _ = self.end();
    }
}
