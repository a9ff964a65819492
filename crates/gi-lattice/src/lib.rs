//! The search space of regular inference, and the engine that searches it.
//!
//! Merging states of an automaton generalises its language. The [`merge`] module does that fast,
//! under a rule that you can write yourself.
//!
//! # Features
//!
//! `parallel`, on by default, scores merges on the threads of the current rayon pool. It never
//! changes a result.

pub mod merge;

pub use gi_core;
