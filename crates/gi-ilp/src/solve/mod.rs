//! Deciding, counting and listing the substitutions that match a query to a database.
//!
//! Each independent part of a query goes to one of two searches.
//!
//! | | Bit matrices (`dense`) | Column indexes (`sparse`) |
//! |---|---|---|
//! | Takes | Unary and binary literals and `\=`, up to 64 variables and 256 constants | Anything |
//! | Binds | A variable at a time | A literal at a time |
//! | Chooses | Fewest values for its open neighbours and its failures | Fewest matching facts for its failures |
//! | Before searching | Numbers the constants so that those in most facts are tried first. For one predicate without loops, keeps variables in cliques to constants in cliques | |
//! | Checks forward | With one AND of two vectors, a lane for each variable, 16 to 256 bits a lane | By looking up the neighbouring literals |
//! | On a dead end | Takes the next node off a stack, up to 16 at once so that their instructions overlap | Jumps back to the latest choice that the failure depends on |
//! | When a search grows long | Keeps arc consistency for an eighth of its steps, and restarts | Makes the relations arc consistent once |
//! | Counts | By multiplying domains once no constraint is left | By multiplying literals that share nothing |
//!
//! The vector code is plain Rust over fixed-size arrays, compiled a second time for AVX2 and chosen at
//! run time. Both versions take the same steps.
//!
//! A batch that wants only verdicts, and has no step limit, tries `join` first if the processor has
//! AVX-512. That takes what bit matrices do, up to 64 constants, and leaves long searches to them.

mod answers;
mod batch;
mod binding;
mod consistency;
mod coverage;
mod dense;
mod gauge;
mod instance;
#[cfg_attr(not(all(feature = "simd", target_arch = "x86_64")), allow(dead_code))]
mod join;
mod matcher;
mod outcome;
mod plain;
mod solver;
mod sparse;

pub use answers::{Answer, Answers, Details};
pub use batch::{ExampleLayout, MatchBatch};
pub(crate) use binding::holds;
pub use coverage::{Coverage, each_pair};
pub(crate) use dense::{Dense, Leaves};
pub(crate) use gauge::Gauge;
pub use matcher::{Matcher, Subject};
pub use outcome::{Count, Verdict};
pub use plain::PlainMatcher;
pub(crate) use solver::{FirstSolution, Solver};
