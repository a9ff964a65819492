//! When to stop testing.
//!
//! No finite test proves a black box right, so this is an estimate. The tests that a wrong hypothesis
//! passes seldom cost many times more than all that came before it. The chance that they cost x times
//! as much is taken to be (1 + x) to the power of -[`TAIL`]. A hypothesis that came cheaply is charged
//! as if it had taken a look at each pair of transitions.

use super::table::Table;

/// On models of real devices and programs, waits fall off faster than this.
const TAIL: f64 = 2.0;
/// The least that a hypothesis is charged.
const BASE_CHARGE: usize = 300;
/// The charge for each pair of inputs, which is what finds the first states.
const INPUT_PAIR_CHARGE: usize = 10;
/// The most transitions that are charged for after each one.
const MAX_FOLLOWERS: usize = 16;

/// What the tests of one hypothesis are measured by.
#[derive(Clone, Copy, Debug)]
pub struct Stakes {
    scale: f64,
}

impl Stakes {
    /// For a hypothesis that it took `asked` new inputs to reach.
    pub fn new(asked: usize, table: &Table) -> Self {
        let input_count = table.input_count();
        let pairs = table.edge_count() * input_count.min(MAX_FOLLOWERS);
        let charge = BASE_CHARGE + pairs + INPUT_PAIR_CHARGE * input_count.pow(2);
        Self {
            scale: (asked + charge) as f64,
        }
    }

    /// The estimated chance that the hypothesis is right, after passing tests of this cost.
    pub fn confidence(self, passed: u64) -> f64 {
        1.0 - (1.0 + passed as f64 / self.scale).powf(-TAIL)
    }
}
