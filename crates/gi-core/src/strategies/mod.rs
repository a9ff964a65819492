//! [`proptest`](mod@proptest) strategies for samples, automata and partitions. Symbols are named `a`, `b`, ...
//!
//! ```
//! use gi_core::strategies;
//! use proptest::prelude::*;
//!
//! proptest!(strategies::seeded(32), |(dfa in strategies::dfa(5, 2))| {
//!     prop_assert!(dfa.minimize().is_equivalent(&dfa));
//! });
//! ```

#[cfg(feature = "automata")]
mod automata;

#[cfg(feature = "automata")]
pub use automata::{dfa, letters, nfa, partition, sample, word};
use proptest::test_runner::{Config, RngSeed};

/// A configuration that tries the same `cases` inputs on every run, and writes no files.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    }
}
