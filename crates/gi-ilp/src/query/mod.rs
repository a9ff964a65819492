//! Clauses compiled for matching.

mod compile;
mod network;
mod plan;
mod rule;

pub use compile::Query;
pub(crate) use compile::{as_plain_literals, intern_clause};
pub(crate) use network::{Network, Side};
pub(crate) use plan::{Part, Plan, Shape};
pub(crate) use rule::{Arg, Args, Goal, Kind, Rule, Var};
