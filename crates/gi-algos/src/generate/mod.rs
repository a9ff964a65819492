//! Benchmark problems: a random target automaton, with samples labelled by it.

mod abbadingo;
mod error;
mod forest_fire;
mod problem;
mod stamina;
mod tomita;
mod traces;

pub use abbadingo::Abbadingo;
pub use error::GenerateError;
pub use problem::Problem;
pub use stamina::Stamina;
pub use tomita::tomita;
pub use traces::{characteristic_traces, random_strings, random_traces};
