//! Random concepts, examples and learning problems, after Giordana, Saitta, Sebag and Botta (2000).
//!
//! ```
//! use gi_ilp::generate::RandomModel;
//!
//! // 4 variables, 8 literals, 100 tuples a relation, 22 constants.
//! let model = RandomModel::new(4, 8, 100, 22)?;
//! assert!((model.critical_literals() - 7.84).abs() < 0.01);
//!
//! let problem = model.problem().examples_per_class(5).seed(1).generate()?;
//! let positive = problem.train.positives[0].to_interpretation(&problem.vocabulary);
//! assert!(problem.target.find_match(&positive).is_some());
//! # Ok::<(), gi_ilp::generate::GenerateError>(())
//! ```

mod draft;
mod files;
mod layout;
mod model;
mod problem;
mod restate;
mod task;

pub(crate) use draft::Draft;
pub use layout::{Layout, Restatement};
pub(crate) use model::concept_plan;
pub use model::{GenerateError, MAX_FACTS, RandomModel};
pub use problem::{Problem, ProblemGenerator, Split};
