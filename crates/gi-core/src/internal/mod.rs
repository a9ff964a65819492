//! What the `gi` crates share among themselves. It is no part of the API, and may change in any version.

use std::fmt::{Display, Write};

mod disjoint_sets;
pub mod random;
#[cfg(feature = "text")]
pub mod replacement;
pub mod threads;

pub use disjoint_sets::DisjointSets;

/// Writes `name` into a reused buffer.
#[inline]
pub fn render(buffer: &mut String, name: impl Display) -> &str {
    buffer.clear();
    // Writing to a string fails only if `Display` does, and then what it wrote is all there is.
    let _ = write!(buffer, "{name}");
    buffer
}
