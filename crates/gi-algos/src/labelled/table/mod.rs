//! A complete automaton with a class in each state: the form in which candidates of every method
//! are measured, repaired and made consistent.

mod automaton;
mod description;
mod exceptions;
mod fit;
mod repair;
#[cfg(test)]
mod tests;

pub use self::automaton::{MAX_ENTRIES, Table};
pub use self::description::dfa_bits;
pub use self::fit::Fit;
pub use self::repair::Repairer;
