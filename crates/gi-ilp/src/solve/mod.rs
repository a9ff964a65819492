//! Deciding, counting and listing the substitutions that match a query to a database.

mod batch;
mod binding;
mod consistency;
mod dense;
mod gauge;
mod matcher;
mod outcome;
mod plain;
mod solver;
mod sparse;

pub use batch::{Coverage, each_pair};
pub(crate) use binding::holds;
pub(crate) use dense::{Leaves, Tables};
pub(crate) use gauge::Gauge;
pub use matcher::{Matcher, Subject};
pub use outcome::{Count, Verdict};
pub use plain::PlainMatcher;
pub(crate) use solver::{FirstSolution, Solver};
