//! Terms and clauses as people write them, with Prolog's text form in both directions.

mod clause;
mod operators;
mod parser;
mod plain;
mod print;
mod scanner;
mod term;

pub(crate) use clause::{Builtin, Comparison};
pub use clause::{Clause, ClauseError, Interpretation, Literal, Substitution};
pub use parser::MAX_NESTING;
pub(crate) use parser::Parser;
pub(crate) use plain::as_plain_literals;
pub use scanner::ParseError;
pub(crate) use scanner::Scanner;
pub use term::{Float, Name, Term};
