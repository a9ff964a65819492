//! The library as its users see it.

mod generality;
mod generators;
mod learners;
mod oracle;
mod subsumption;
mod syntax;
mod tasks;

use gi_ilp::Clause;
use proptest::test_runner::{Config, RngSeed};

fn clause(text: &str) -> Clause {
    text.parse().unwrap()
}

/// The same `cases` on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
