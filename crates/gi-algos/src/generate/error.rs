//! Why a generator fails.

use gi_core::{LimitError, SampleError, Stop};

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
    /// A probabilistic automaton cannot stop, or hardly ever does.
    #[error("its strings do not come to an end")]
    Endless,
    /// The budget ran out first.
    #[error("no problem was generated, because {0}")]
    Stopped(Stop),
    /// The samples would be too large.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// The samples, with their text, would not fit in memory.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
}

/// What a row and a symbol take in a sample that grows, and then in its text.
const BYTES_PER_ROW: usize = 64;
const BYTES_PER_SYMBOL: usize = 10;

impl GenerateError {
    pub(super) fn check_memory(rows: usize, symbols_per_row: usize) -> Result<(), Self> {
        let row = symbols_per_row
            .saturating_mul(BYTES_PER_SYMBOL)
            .saturating_add(BYTES_PER_ROW);
        Ok(LimitError::check_memory(
            "the sample",
            rows.saturating_mul(row),
        )?)
    }

    pub(super) fn check(name: &'static str, value: usize, min: u64, max: u64) -> Result<(), Self> {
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
