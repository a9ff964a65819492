//! θ-subsumption and inductive logic programming: match first-order clauses against examples, and
//! learn Prolog from them.
//!
//! # Matching
//!
//! A [`Clause`] covers an example if some substitution turns each of its literals into a fact.
//!
//! ```
//! use gi_ilp::{Clause, Interpretation};
//!
//! let example = Interpretation::parse("bond(a,b). bond(b,c).")?;
//! let clause: Clause = "h :- bond(X,Y), bond(Y,Z).".parse()?;
//! let witness = clause.find_match(&example).expect("there is a path of two bonds");
//! assert_eq!(witness.to_string(), "{X = a, Y = b, Z = c}");
//! # Ok::<(), gi_ilp::ParseError>(())
//! ```
//!
//! For many tests, index each example once as a [`Database`], compile each clause once as a
//! [`Query`], both with one [`Vocabulary`], and give the pairs to a [`Matcher`] or to [`Coverage`].
//! A [`MatchBatch`] does all of that from two texts.
//!
//! # Learning
//!
//! A [`Task`] holds labelled examples and background knowledge. A learner is a plain configuration
//! value whose [`learn`](Learner::learn) method turns a task into a [`Theory`].
//!
//! ```
//! use gi_ilp::{Contrast, CrossValidation, Learner, Task, TheoryLearner};
//!
//! let colours = "col(a,red). col(b,red). col(c,blue). col(d,green).";
//! let task = Task::parse(colours, "ripe(a). ripe(b).", "ripe(c). ripe(d).")?;
//! assert_eq!(Contrast::new().learn(&task)?.model.to_string(), "ripe(A) :- col(A,red).\n");
//!
//! let validated = Contrast::new().cross_validate(&task, &CrossValidation::new(2))?;
//! assert_eq!(validated.total().accuracy(), Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build, read and print clauses | [`Term`], [`Literal`], [`Clause`], [`Interpretation`] |
//! | Compare, reduce and generalise them | [`Clause::subsumes`], [`Clause::reduce`], [`Clause::lgg`] |
//! | Describe a task, or read Aleph, Popper or FOIL files | [`Task`], [`TaskBuilder`], [`Bias`], [`Mode`], [`BiasOverrides`] |
//! | Learn a theory | [`Portfolio`] to start with; [`Programs`], [`Contrast`], [`Foil`], [`Beam`], [`Genetic`] |
//! | Choose the learner at run time, store its options, and get a report | [`AnyLearner`], [`Algorithm`], [`LearningReport`] |
//! | Put learners of different types in one list | [`TheoryLearner`] |
//! | Learn rules from a SQLite file or CSV files, and write them as SQL | [`tables`] |
//! | Apply and judge it | [`Theory::classify`], [`Theory::score`], [`Predictor`], [`TheoryLearner::cross_validate`] |
//! | Limit or cancel any of that | [`Budget`] |
//! | Draw random problems, and repeat the phase-transition experiments | [`generate`], [`experiments`], [`maps`] |
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `files` | yes | Reading tasks from disk; loading and saving theories and problems |
//! | `maps` | yes | Sweeps of the phase-transition plane, with their tables and pictures |
//! | `tables` | yes | Learning from tables, and reading those from CSV files |
//! | `sqlite` | yes | Reading tables from SQLite files; it compiles SQLite, which takes a C compiler |
//! | `serde` | yes | Serialising learners, theories and reports |
//! | `parallel` | yes | Work on the threads of the current rayon pool; it never changes a result |
//! | `simd` | yes | Vector instructions, chosen at run time |
//! | `proptest` | no | Strategies for your own property tests |

mod datalog;
mod derive;
pub mod experiments;
mod front;
mod generality;
pub mod generate;
mod learn;
mod lgg;
#[cfg(feature = "maps")]
pub mod maps;
mod prolog;
mod query;
#[cfg(feature = "files")]
mod save;
mod solve;
mod store;
#[cfg(feature = "proptest")]
pub mod strategies;
mod syntax;
#[cfg(feature = "tables")]
pub mod tables;
mod task;
mod theory;

pub use datalog::{DEFAULT_EVALUATION_STEPS, MAX_DERIVED_FACTS};
pub use front::{
    Algorithm, AnyLearner, FoldReport, LearningReport, ScoreReport, Uncovered, UnknownAlgorithm,
    ValidationReport,
};
pub use gi_core;
#[doc(no_inline)]
pub use gi_core::{
    Budget, CancelToken, Confusion, CrossValidation, Learned, Learner, Progress, Stop,
};
pub use learn::{
    Beam, Contrast, Foil, Genetic, LearnError, Portfolio, Programs, Shortfall, TheoryLearner,
    TheoryReport,
};
pub use lgg::{LggError, MAX_LGG_LITERALS};
pub use query::Query;
#[cfg(feature = "files")]
pub use save::SaveError;
pub use solve::{
    Answer, Answers, Count, Coverage, Details, ExampleLayout, MatchBatch, Matcher, PlainMatcher,
    Subject, Verdict, each_pair,
};
pub use store::{Database, Value, Vocabulary};
pub use syntax::{
    Clause, ClauseError, Float, Interpretation, Literal, MAX_NESTING, Name, ParseError,
    Substitution, Term,
};
pub use task::{
    Bias, BiasOverrides, Mode, ModeArg, Restriction, Task, TaskBuilder, TaskError, TaskPart, Tasks,
};
pub use theory::{
    ClauseCounts, DEFAULT_PROLOG_STEPS, Prediction, Predictions, Predictor, Proof, Theory,
};
