//! Lists of rules: what they mean, and their forms in Prolog and SQL.

mod evaluate;
mod goals;
mod list;
mod parse;
mod predict;
mod print;
mod sql;

pub(super) use evaluate::Evaluator;
pub use list::RuleList;
pub(super) use list::{Bound, Class, Condition, Function, Join, Relation, Rule, Test};
pub use predict::{Predictions, Scores};
#[cfg(feature = "sqlite")]
pub(super) use sql::identifier;
