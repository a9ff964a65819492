//! Finite automata and the operations on them, one kind of operation a file.
//!
//! An automaton is immutable, and stores its transitions sorted by state and symbol, so memory is
//! linear on any alphabet. A [`Dfa`] is an [`Nfa`] that is known to be deterministic. Nothing
//! recurses on the length of a string.

mod annotated;
mod classify;
mod compare;
mod construct;
mod determinize;
mod dfa;
mod empty_moves;
mod error;
mod isomorphism;
mod listing;
mod minimize;
mod nfa;
mod product;
mod reshape;
mod transition;
mod words;

pub use dfa::Dfa;
pub(crate) use empty_moves::EmptyMoveNfa;
pub use error::AutomatonError;
pub(crate) use listing::write_listing;
pub use nfa::Nfa;
pub use transition::Transition;
pub use words::Words;
