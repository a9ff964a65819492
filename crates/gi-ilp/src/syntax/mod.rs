//! Terms and clauses as people write them, with Prolog's text form in both directions.

mod builtin;
mod clause;
mod operators;
mod parser;
mod plain;
mod print;
mod scanner;
mod substitution;
mod term;

pub(crate) use builtin::{Builtin, Comparison};
pub use clause::{Clause, ClauseError, Interpretation, Literal};
pub(crate) use operators::Operators;
pub use parser::MAX_NESTING;
pub(crate) use parser::Parser;
pub(crate) use plain::as_plain_literals;
pub use scanner::ParseError;
pub(crate) use scanner::Scanner;
pub use substitution::Substitution;
pub use term::{Float, Name, Term};
