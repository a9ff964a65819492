//! Regular expressions: read in the syntax of the `regex` crate, and written for any common engine.

mod characters;
mod dialect;
mod eliminate;
mod expression;
mod print;
mod read;
mod spelled;
mod write;

pub use dialect::{RegexDialect, UnknownDialect};
pub use read::RegexReader;
pub use write::RegexWriter;
