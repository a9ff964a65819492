//! Evidence for a merge: how much likelier it makes the sample, in bits.

/// Bits in fixed point, so that a sum does not depend on the order of its terms.
pub type Evidence = i64;

/// The evidence that stands for one bit.
pub const BIT: f64 = 1024.0;
