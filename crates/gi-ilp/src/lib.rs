#![doc = include_str!("../README.md")]

pub mod experiments;
mod generality;
pub mod generate;
mod lgg;
mod parallel;
mod query;
mod random;
mod solve;
mod store;
mod syntax;

pub use gi_core::{Budget, CancelToken, Learned, Learner, Progress, Stop};
pub use lgg::{LggError, MAX_LGG_LITERALS};
pub use query::Query;
pub use solve::{Count, Coverage, Matcher, PlainMatcher, Subject, Verdict, each_pair};
pub use store::{Database, Value, Vocabulary};
pub use syntax::{
    Clause, ClauseError, Float, Interpretation, Literal, MAX_NESTING, Name, ParseError, Substitution, Term,
};
