//! The lattice of an automaton's quotients.
//!
//! A [`Lattice`] holds only its base automaton, and an element is a partition of that automaton's
//! states. `quotients` has the order and membership, `deterministic` the elements that are DFAs,
//! `tree` what needs the base to be a prefix tree, and `border` the most general compatible
//! elements, which `maximal` searches for.

mod border;
mod deterministic;
#[cfg(feature = "svg")]
mod draw;
mod maximal;
mod quotients;
mod tree;

pub use border::Border;
pub use maximal::MAX_BORDER_STATES;
pub use quotients::Lattice;
pub use tree::Fission;
