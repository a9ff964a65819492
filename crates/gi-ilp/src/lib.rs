#![doc = include_str!("../README.md")]

mod datalog;
pub mod experiments;
mod generality;
pub mod generate;
mod learn;
mod lgg;
mod query;
mod solve;
mod store;
#[cfg(feature = "proptest")]
pub mod strategies;
mod syntax;
mod task;
mod theory;

pub use datalog::MAX_DERIVED_FACTS;
pub use gi_core;
#[doc(no_inline)]
pub use gi_core::{Budget, CancelToken, Confusion, CrossValidation, Learned, Learner, Progress, Stop};
pub use learn::{
    Algorithm, Beam, Contrast, Foil, Genetic, LearnError, Shortfall, TheoryReport, UnknownAlgorithm,
};
pub use lgg::{LggError, MAX_LGG_LITERALS};
pub use query::Query;
pub use solve::{Count, Coverage, Matcher, PlainMatcher, Subject, Verdict, each_pair};
pub use store::{Database, Value, Vocabulary};
pub use syntax::{
    Clause, ClauseError, Float, Interpretation, Literal, MAX_NESTING, Name, ParseError, Substitution, Term,
};
pub use task::{Bias, Mode, ModeArg, Task, TaskBuilder, TaskError};
pub use theory::Theory;
