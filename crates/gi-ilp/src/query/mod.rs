//! Clauses compiled for matching.

mod compile;
mod network;
mod plan;
mod rule;

pub use compile::Query;
pub(crate) use compile::intern_clause;
pub(crate) use network::{MAX_SLOTS, Network, Side};
pub(crate) use plan::{Part, Plan, Shape};
pub(crate) use rule::{Arg, Args, Goal, Kind, Rule, Var};
