//! Figures 3 and 4: how far information gain can be trusted.

use serde::{Deserialize, Serialize};

use super::error::MapError;
use super::map::{Map, table};
use super::plot::{Plane, Scale};
use super::results::{Draws, Swept};
use super::sweep::Sweep;
use crate::experiments::reliability;

const COLUMNS: [&str; 8] = [
    "draw",
    "seed",
    "mean_needed",
    "least_needed",
    "most_needed",
    "critical_m",
    "paths",
    "error",
];

/// How many right literals gain must be given on one problem, before it makes no more mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReliabilityResult {
    /// The mean over the first literals.
    pub mean_needed: f64,
    /// The least.
    pub least_needed: Option<usize>,
    /// The greatest.
    pub most_needed: Option<usize>,
    /// A word for each first literal, with `r` for each right choice and `w` for each wrong one.
    pub paths: String,
}

impl Sweep {
    /// Measures the [`reliability`] of gain on problems drawn at each point.
    pub fn reliability(&self) -> Result<Swept<ReliabilityResult>, MapError> {
        self.run_on_problems("reliability", |_, problem, budget| {
            let found = reliability(problem, &budget)?;
            let words: Vec<String> = found
                .paths
                .iter()
                .map(|path| {
                    path.iter()
                        .map(|&right| if right { 'r' } else { 'w' })
                        .collect()
                })
                .collect();
            Ok(ReliabilityResult {
                mean_needed: found.mean_needed(),
                least_needed: found.needed().min(),
                most_needed: found.needed().max(),
                paths: words.join(" "),
            })
        })
    }
}

impl Swept<ReliabilityResult> {
    /// Figure 4 as the picture, with the paths of Figure 3 in the table.
    pub fn reliability_map(&self) -> Result<Map, MapError> {
        let mut plane = Plane::new(
            "Right literals needed before gain can be trusted",
            &self.points,
        );
        plane.heat(&self.field(|result| result.mean_needed), Scale::Linear);
        plane.predicted_transition();
        Ok(Map {
            name: "reliability",
            csv: table(Draws::Problems, &COLUMNS, &self.finished)?,
            svg: plane.finish(),
        })
    }
}
