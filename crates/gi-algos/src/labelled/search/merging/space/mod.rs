//! Partial automata, built one transition at a time and taken apart in reverse.
//!
//! One beam runs over either of two spaces. [`tree::TreeSpace`] is the merge engine. [`SuffixSpace`], for
//! short binary strings, keeps each blue tree as a row of bits, one for each suffix, so that
//! estimating a merge is a few vector instructions.
//!
//! Red states go by their ages: the root is 0, and each promotion makes the next.

mod interface;
mod rows;
mod suffixes;
pub mod tree;

pub use self::interface::{Decision, Estimates, Slot, Space};
pub use self::suffixes::{SuffixSpace, suits_suffixes};
