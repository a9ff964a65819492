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
//!
//! # Learning
//!
//! A [`Task`] holds labelled examples and background knowledge. A learner is a plain configuration
//! value whose [`learn`](Learner::learn) method turns a task into a [`Theory`].
//!
//! ```
//! use gi_ilp::{Contrast, CrossValidation, Learner, Task};
//!
//! let colours = "col(a,red). col(b,red). col(c,blue). col(d,green).";
//! let task = Task::parse(colours, "ripe(a). ripe(b).", "ripe(c). ripe(d).")?;
//! assert_eq!(Contrast::new().learn(&task)?.model.to_string(), "ripe(A) :- col(A,red).\n");
//!
//! let validated = CrossValidation::new(2).run(&task, |train, budget| Contrast::new().budget(budget).learn(train))?;
//! assert_eq!(validated.total().accuracy(), Some(1.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build, read and print clauses | [`Term`], [`Literal`], [`Clause`], [`Interpretation`] |
//! | Compare, reduce and generalise them | [`Clause::subsumes`], [`Clause::reduce`], [`Clause::lgg`] |
//! | Describe a task, or read Aleph, Popper or FOIL files | [`Task`], [`TaskBuilder`], [`Bias`], [`Mode`] |
//! | Learn a theory | [`Contrast`] to start with; [`Foil`], [`Beam`], [`Genetic`]; [`Algorithm`] by name |
//! | Apply and judge it | [`Theory::classify`], [`Theory::score`], [`CrossValidation`] |
//! | Limit or cancel any of that | [`Budget`] |
//! | Draw random problems, and repeat the phase-transition experiments | [`generate`], [`experiments`] |
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `files` | yes | Reading tasks from disk |
//! | `parallel` | yes | Work on the threads of the current rayon pool; it never changes a result |
//! | `simd` | yes | Vector instructions, chosen at run time |
//! | `proptest` | no | Strategies for your own property tests |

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
pub use gi_core::{
    Budget, CancelToken, Confusion, CrossValidation, Learned, Learner, Progress, Stop,
};
pub use learn::{
    Algorithm, Beam, Contrast, Foil, Genetic, LearnError, Shortfall, TheoryReport, UnknownAlgorithm,
};
pub use lgg::{LggError, MAX_LGG_LITERALS};
pub use query::Query;
pub use solve::{Count, Coverage, Matcher, PlainMatcher, Subject, Verdict, each_pair};
pub use store::{Database, Value, Vocabulary};
pub use syntax::{
    Clause, ClauseError, Float, Interpretation, Literal, MAX_NESTING, Name, ParseError,
    Substitution, Term,
};
pub use task::{Bias, Mode, ModeArg, Task, TaskBuilder, TaskError};
pub use theory::Theory;
