//! Limits on results that can be far larger than their input.

/// The most states that determinisation or a product may create, unless its inputs have more.
pub const MAX_STATES: usize = 1 << 21;

/// The most transitions that an operation may create, unless its inputs have more. It also bounds
/// the summed sizes of the state sets in determinisation.
pub const MAX_TRANSITIONS: usize = 1 << 25;

const MEGABYTE: usize = 1 << 20;
/// So little memory is taken for granted.
const SURE_MEGABYTES: usize = 64;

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

    /// Fails if the process cannot get `bytes` more of memory, and gives what it can get as the limit.
    ///
    /// It reserves that much and frees it untouched. So it knows of a limit on the address space and
    /// of the size of the machine, but not of a container's limit or of what other processes use.
    pub fn check_memory(operation: &'static str, bytes: usize) -> Result<(), Self> {
        let megabytes = bytes.div_ceil(MEGABYTE);
        if megabytes <= SURE_MEGABYTES || can_reserve(megabytes) {
            return Ok(());
        }
        let mut limit = 0;
        for bit in (0..=megabytes.ilog2()).rev() {
            if can_reserve(limit | 1 << bit) {
                limit |= 1 << bit;
            }
        }
        Err(Self {
            operation,
            limit,
            unit: "MB of available memory",
        })
    }
}

fn can_reserve(megabytes: usize) -> bool {
    let mut block = Vec::<u8>::new();
    let outcome = block.try_reserve_exact(megabytes.saturating_mul(MEGABYTE));
    // The compiler may drop an allocation that nothing uses, and take it to have succeeded.
    std::hint::black_box(&block);
    outcome.is_ok()
}
