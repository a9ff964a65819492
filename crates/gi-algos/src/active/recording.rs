//! Runs that were made earlier, and where new ones are kept.

use gi_core::Symbol;

use super::error::LogError;
use crate::vocabulary::Vocabulary;

/// What happened between two resets.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub initial_output: Option<Symbol>,
    pub steps: Vec<(Symbol, Symbol)>,
}

/// Runs in the order in which they began. Inputs and outputs are numbered by `names`.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub names: Vocabulary,
    pub runs: Vec<Run>,
}

/// Where answers are kept as they come.
pub trait Journal {
    /// Adds a step to a run, by its place in the recording. An initial output has an empty input.
    fn add(&mut self, run: usize, input: &str, output: &str) -> Result<(), LogError>;

    /// Makes what was added outlast the process.
    fn flush(&mut self) -> Result<(), LogError>;
}
