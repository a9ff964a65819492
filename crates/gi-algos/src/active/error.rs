//! Why a system could not be learned or tested.

use std::fmt::{self, Display};
use std::path::PathBuf;

use gi_core::LimitError;

/// How many steps of a long run a message shows.
const SHOWN_STEPS: usize = 40;

/// Inputs from the initial state, each with the output that it got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transcript {
    /// The inputs.
    pub inputs: Vec<String>,
    /// Their outputs. The last is missing if the system failed on its input.
    pub outputs: Vec<String>,
}

/// The steps as `input/output`; only the last ones, if they are many.
impl Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hidden = self.inputs.len().saturating_sub(SHOWN_STEPS);
        f.write_str(if hidden > 0 { "…" } else { "reset" })?;
        for (at, input) in self.inputs.iter().enumerate().skip(hidden) {
            write!(f, ", {}", input.escape_debug())?;
            if let Some(output) = self.outputs.get(at) {
                write!(f, "/{}", output.escape_debug())?;
            }
        }
        Ok(())
    }
}

/// Why a system could not be learned or tested. `E` is the system's own error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExploreError<E> {
    /// The system failed.
    #[error("the system failed after [{run}]")]
    System {
        /// What it was given since its last reset.
        run: Transcript,
        /// Its error.
        source: E,
    },
    /// The system answers the same inputs in several ways, and none has a clear majority.
    #[error(
        "the system is not deterministic, or its reset is not complete; it answered\n  in {} of the runs: {}\n  in {} of the runs: {}",
        votes[0], runs[0], votes[1], runs[1]
    )]
    Nondeterministic {
        /// The two commonest runs, which differ in their last output.
        runs: Box<[Transcript; 2]>,
        /// How often each was seen.
        votes: [u32; 2],
    },
    /// There is nothing to ask.
    #[error("there are no inputs to ask")]
    NoInputs,
    /// There is nobody to ask.
    #[error("there is no instance of the system to ask")]
    NoInstances,
    /// An input has no name, or that of another.
    #[error("each input needs a name of its own, but {0:?} is empty or repeated")]
    InputName(String),
    /// A test has an input that the system was not given.
    #[error("the input {0:?} is not among the system's inputs")]
    UnknownInput(String),
    /// A DFA was asked for, and this output neither accepts nor rejects.
    #[error("a DFA needs outputs such as 1 and 0, or yes and no, but the system answered {0:?}")]
    NoVerdict(String),
    /// The system has more states than [`Explorer::max_states`](super::Explorer::max_states).
    #[error(
        "the system has more than {0} states; if its outputs hold a counter or the time, leave that out"
    )]
    TooManyStates(usize),
    /// A Moore machine or a DFA needs [`System::initial_output`](super::System::initial_output).
    #[error(
        "the system shows no output after a reset, so it can only be learned as a Mealy machine"
    )]
    NoInitialOutput,
    /// The log could not be used.
    #[error(transparent)]
    Log(#[from] LogError),
    /// Too much was asked.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// Why a log of queries could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// It could not be read or written.
    #[error("cannot use the log {}", path.display())]
    Io {
        /// The log.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// Another run has it open.
    #[error("the log {} is in use by another run", .0.display())]
    InUse(PathBuf),
    /// The file is something else. It is left as it was.
    #[error("{}, line {line}: not a log of queries, which is a CSV file with the columns id, symb and eval", path.display())]
    Foreign {
        /// The file.
        path: PathBuf,
        /// The first line that does not fit.
        line: u64,
    },
}
