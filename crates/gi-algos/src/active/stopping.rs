//! When to stop testing.
//!
//! No finite test proves a black box right, so this is an estimate. The tests that a wrong hypothesis
//! passes seldom cost many times more than all that came before it. The chance that they cost x times
//! as much is taken to be (1 + x) to the power of -[`TAIL`].

use super::table::Table;

/// Fitted to the waits on models of real devices and programs, on the cautious side.
const TAIL: f64 = 2.0;

/// What is at stake for one hypothesis.
#[derive(Clone, Copy, Debug)]
pub struct Stakes {
    scale: f64,
}

impl Stakes {
    /// For a hypothesis that it took `asked` new inputs to reach.
    pub fn new(asked: usize, table: &Table) -> Self {
        let floor = knob!(FLOOR, 500.0) as f64 + knob!(FLOORE, 5.0) as f64 * table.edge_count() as f64;
        Self {
            scale: asked as f64 + floor,
        }
    }

    /// The estimated chance that the hypothesis is right, after passing tests of this cost.
    pub fn confidence(self, passed: u64) -> f64 {
        1.0 - (1.0 + passed as f64 / self.scale).powf(-TAIL)
    }
}
