//! Benchmark problems: a random target automaton, with samples labelled by it.

mod abbadingo;
mod stamina;
mod tomita;
mod traces;

pub use abbadingo::Abbadingo;
use gi_core::{Dfa, Sample, SampleError, Stop};
pub use stamina::Stamina;
pub use tomita::tomita;
pub use traces::{characteristic_traces, random_traces};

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

/// Why no problem was generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// A parameter is outside the range that can be served.
    #[error("the {name} must be from {min} to {max}, not {value}")]
    OutOfRange {
        /// The parameter.
        name: &'static str,
        /// What was asked for.
        value: u64,
        /// The least that it can be.
        min: u64,
        /// The most that it can be.
        max: u64,
    },
    /// No draw met the conditions.
    #[error("found no {0} in many draws")]
    NotFound(&'static str),
    /// The budget ran out first.
    #[error("no problem was generated, because {0}")]
    Stopped(Stop),
    /// The samples would be too large.
    #[error(transparent)]
    Sample(#[from] SampleError),
}

impl GenerateError {
    fn check(name: &'static str, value: usize, min: u64, max: u64) -> Result<(), Self> {
        let value = value as u64;
        if (min..=max).contains(&value) {
            Ok(())
        } else {
            Err(Self::OutOfRange {
                name,
                value,
                min,
                max,
            })
        }
    }
}
