//! Learners that ask a system questions, in place of reading a sample.

mod lstar;
mod observation_table;
mod oracle;

pub use lstar::{LStar, LStarError, LStarReport};
pub use oracle::{EquivalenceOracle, MembershipOracle};
