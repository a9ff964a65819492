//! Rules that predict a column of a database, or of some CSV files.
//!
//! [`Tables`] are read into memory. A [`Problem`] names the target, and finds the keys and the role
//! of each column. A [`RuleLearner`] gives a [`RuleList`], which predicts, prints as Prolog, and
//! writes itself as one SQL query.
//!
//! ```
//! use gi_ilp::tables::{Problem, RuleLearner, Tables};
//! use gi_ilp::{Budget, Learner};
//!
//! let mut customers = String::from("id,loyal\n");
//! let mut orders = String::from("customer_id\n");
//! for id in 1..=40 {
//!     let count = id % 5;
//!     customers += &format!("{id},{}\n", if count >= 3 { "yes" } else { "no" });
//!     orders += &format!("{id}\n").repeat(count);
//! }
//! let tables = Tables::from_csv([("customers", &*customers), ("orders", &*orders)])?;
//! let problem = Problem::new(&tables, "customers.loyal")?;
//! let rules = RuleLearner::new().learn(&problem)?.model;
//!
//! assert_eq!(rules.score(&tables, &Budget::unlimited())?.accuracy(), Some(1.0));
//! assert!(rules.to_sql().contains("HAVING"));
//! # Ok::<(), gi_ilp::tables::TableError>(())
//! ```

mod cell;
mod column;
mod error;
mod learn;
mod link;
mod problem;
mod read;
#[cfg(feature = "serde")]
mod report;
mod rules;
mod schema;
mod table;
mod validate;

pub use error::TableError;
pub use learn::RuleLearner;
pub use problem::{KeyUse, MAX_CLASSES, Problem};
pub use rules::{Predictions, RuleList, Scores};
pub use schema::{Corrections, Origin, Role};
pub use table::{ForeignKey, MAX_ROWS, Tables};
pub use validate::{Fold, Validation};
