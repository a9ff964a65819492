//! Figure 1: coverage and cost.

use serde::{Deserialize, Serialize};

use super::error::MapError;
use super::map::{Map, table};
use super::plot::{Plane, Scale};
use super::results::{Draws, Outcome, Swept};
use super::sweep::Sweep;
use crate::experiments::transition;

const DEFAULT_TESTS: u32 = 1000;

/// The covering test at one point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TransitionResult {
    /// The share of tests in which the concept covered the example.
    pub coverage: f64,
    /// The mean number of partial substitutions that plain backtracking built.
    pub cost: f64,
    /// The number of tests.
    pub draws: u32,
}

impl Sweep {
    /// Measures the [`transition`] at each point.
    pub fn transition(&self) -> Result<Swept<TransitionResult>, MapError> {
        let draws = self.draws.unwrap_or(DEFAULT_TESTS);
        self.run(
            Draws::Tests,
            &format!("transition-draws{draws}"),
            |trial, budget| {
                let point = transition(trial.model, draws, trial.seed, budget)?;
                Ok(Outcome::Measured(TransitionResult {
                    coverage: point.coverage,
                    cost: point.cost,
                    draws,
                }))
            },
        )
    }
}

impl Swept<TransitionResult> {
    /// Figure 1a: the probability that a random concept covers a random example.
    pub fn coverage_map(&self) -> Result<Map, MapError> {
        let mut plane = Plane::new("Probability that a concept covers an example", &self.points);
        plane.heat(&self.field(|result| result.coverage), Scale::Share);
        self.finish_map("coverage", plane)
    }

    /// Figure 1b: the cost of the covering test.
    pub fn cost_map(&self) -> Result<Map, MapError> {
        let mut plane = Plane::new(
            "Partial substitutions tried by plain backtracking",
            &self.points,
        );
        plane.heat(&self.field(|result| result.cost), Scale::Linear);
        self.finish_map("cost", plane)
    }

    fn finish_map(&self, name: &'static str, mut plane: Plane) -> Result<Map, MapError> {
        plane.contours(
            &self.field(|result| result.coverage),
            [0.1, 0.9],
            "coverage 0.1 and 0.9",
        );
        plane.predicted_transition();
        let columns = [name, "draws", "expected_models", "critical_m"];
        Ok(Map {
            name,
            csv: table(Draws::Tests, &columns, &self.finished)?,
            svg: plane.finish(),
        })
    }
}
