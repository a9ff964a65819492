//! Clauses compiled for matching.

mod compile;
mod graph;
mod network;
mod plan;
mod read;
mod rule;

pub use compile::Query;
pub(crate) use compile::{Case, intern_clause};
pub(crate) use graph::{Edge, Graph, MAX_SLOTS, Side, sorted_sides};
pub(crate) use network::Network;
pub(crate) use plan::{Part, Plan, Shape};
pub(crate) use rule::{Arg, Args, Goal, Kind, Rule, Var};
