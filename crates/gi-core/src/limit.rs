//! Limits on results that can be far larger than their input.

/// The most states that determinisation or a product may create, unless its inputs have more.
pub const MAX_STATES: usize = 1 << 21;

/// The most transitions that an operation may create, unless its inputs have more. It also bounds
/// the summed sizes of the state sets in determinisation.
pub const MAX_TRANSITIONS: usize = 1 << 25;

/// An operation refused because its result would be too large.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{operation} exceeds the limit of {limit} {unit}")]
#[non_exhaustive]
pub struct LimitError {
    /// What was being built, such as `"the deterministic automaton"`.
    pub operation: &'static str,
    /// The limit that it passed.
    pub limit: usize,
    /// What the limit counts, such as `"states"`.
    pub unit: &'static str,
}

impl LimitError {
    /// Fails if `size` is above `limit`.
    pub fn check(
        operation: &'static str,
        size: usize,
        limit: usize,
        unit: &'static str,
    ) -> Result<(), Self> {
        if size > limit {
            Err(Self {
                operation,
                limit,
                unit,
            })
        } else {
            Ok(())
        }
    }
}
