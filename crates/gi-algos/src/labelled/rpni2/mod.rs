//! Incremental RPNI.
//!
//! It does not use the merge engine, which cannot take new examples. One log undoes both merges and
//! insertions ([`tree`]). A state's rank is a prefix, never a number, so nothing is renumbered
//! ([`history`]). Bit signatures of the red states rule out most merges ([`signature`]).

mod examples;
mod history;
mod learner;
mod probe;
#[cfg(feature = "json")]
mod saved;
mod signature;
mod tree;

pub use learner::Rpni2;
#[cfg(feature = "json")]
pub use saved::ResumeError;
