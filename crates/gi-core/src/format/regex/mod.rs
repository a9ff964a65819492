//! Regular expressions in the syntax of the `regex` crate, both ways.

mod eliminate;
mod expression;
mod print;
mod read;
mod write;

pub use read::RegexReader;
pub use write::RegexWriter;
