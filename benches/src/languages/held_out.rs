//! The kinds that were written after the design of the search was fixed. Nothing is tuned on them.

use super::kind::Kind;

pub const KINDS: &[Kind] = &[];
