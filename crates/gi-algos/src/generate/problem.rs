//! What a generator gives.

use gi_core::{Dfa, Sample};

/// A target language with samples of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The automaton to be learned.
    pub target: Dfa,
    /// The strings to learn from.
    pub train: Sample,
    /// Strings to test on, none of which is in `train`.
    pub test: Sample,
}
