//! Table 1 and Figure 2: where a learner succeeds, and where its clauses lie.

use std::time::Duration;

use gi_core::Budget;
use serde::{Deserialize, Serialize};

use super::error::MapError;
use super::map::{Map, table};
use super::plot::{Field, Mark, Plane, Scale};
use super::points::Point;
use super::results::{Draws, Outcome, Swept};
use super::sweep::Sweep;
use crate::experiments::{Category, SUCCESS, competence, generalisations};
use crate::front::Algorithm;
use crate::generate::{Problem, RandomModel, Restatement};
use crate::learn::LearnError;

const COLUMNS: [&str; 13] = [
    "draw",
    "seed",
    "clauses",
    "mean_literals",
    "train_accuracy",
    "test_accuracy",
    "seconds",
    "equivalent",
    "success",
    "category",
    "critical_m",
    "critical_generalisations",
    "error",
];
/// The share of a point's problems that earns it a mark.
const MAJORITY: f64 = 0.5;

/// How to learn from each problem of a [`Sweep::competence`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompetenceSettings {
    /// The learner.
    pub algorithm: Algorithm,
    /// The most variables in a learned clause.
    pub max_variables: Option<usize>,
    /// A time limit for each problem, in place of the learner's default step limit.
    pub time_limit: Option<Duration>,
}

/// What a learner made of one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CompetenceResult {
    /// The number of clauses.
    pub clauses: usize,
    /// The literals in each.
    pub lengths: Vec<usize>,
    /// Their mean.
    pub mean_literals: f64,
    /// The share of training examples classified correctly.
    pub train_accuracy: f64,
    /// The share of test examples classified correctly.
    pub test_accuracy: f64,
    /// The time of learning, to the millisecond.
    pub seconds: f64,
    /// Whether the theory is one clause, equivalent to the target.
    pub equivalent: bool,
    /// Whether the test accuracy reaches [`SUCCESS`].
    pub success: bool,
    /// What kind of problem it was for the learner.
    pub category: Category,
    /// The target's [`generalisations`] of the critical length. It is 0 if the target is shorter than
    /// that, or too large for them to be counted.
    pub critical_generalisations: f64,
}

impl CompetenceSettings {
    fn name(&self) -> String {
        let mut name = self.algorithm.to_string();
        if let Some(limit) = self.max_variables {
            name += &format!("-vars{limit}");
        }
        if let Some(limit) = self.time_limit {
            name += &format!("-{}s", limit.as_secs_f64());
        }
        name
    }

    /// The budget for one problem, given what is `left` of the sweep's.
    fn budget(&self, problem: &Problem, left: Budget) -> Budget {
        match (self.time_limit, left.time_limit()) {
            (Some(own), Some(shared)) => left.with_time(own.min(shared)),
            (Some(own), None) => left.with_time(own),
            // The sweep's time limit must not lift the learner's step limit, or results would depend on it.
            (None, Some(_)) if left.step_limit().is_none() => {
                match self.algorithm.default_steps(&problem.train_task()) {
                    Some(steps) => left.with_steps(steps),
                    None => left,
                }
            }
            (None, _) => left,
        }
    }

    fn measure(
        &self,
        model: RandomModel,
        problem: &Problem,
        restatement: Restatement,
        left: Budget,
    ) -> Result<CompetenceResult, LearnError> {
        let restated = problem.restated(restatement);
        let budget = self.budget(&restated, left);
        let row = competence(&restated, self.algorithm, self.max_variables, budget)?;
        let critical_length = model.critical_literals().ceil() as usize;
        let at_transition = generalisations(&problem.target)
            .and_then(|counts| counts.get(critical_length).copied());
        let clauses = row.theory.clauses();
        Ok(CompetenceResult {
            clauses: clauses.len(),
            lengths: clauses.iter().map(|clause| clause.body().len()).collect(),
            mean_literals: row.mean_literals(),
            train_accuracy: row.train_accuracy,
            test_accuracy: row.test_accuracy,
            seconds: Duration::from_millis(row.time.as_millis() as u64).as_secs_f64(),
            equivalent: row.equivalent,
            success: row.test_accuracy >= SUCCESS,
            category: row.category,
            critical_generalisations: at_transition.unwrap_or(0) as f64,
        })
    }
}

impl Sweep {
    /// Measures a learner's [`competence`] on problems drawn at each point.
    pub fn competence(
        &self,
        settings: CompetenceSettings,
    ) -> Result<Swept<CompetenceResult>, MapError> {
        let mut name = settings.name();
        if self.restatement != Restatement::default() {
            name += &format!("-{}", self.restatement);
        }
        self.run_on_problems(&name, |model, problem, left| {
            settings.measure(model, problem, self.restatement, left)
        })
    }
}

impl Swept<CompetenceResult> {
    /// The number of problems on which the learner succeeded.
    pub fn successes(&self) -> usize {
        self.measured().filter(|(_, result)| result.success).count()
    }

    /// The number of problems whose target it found.
    pub fn targets_found(&self) -> usize {
        self.measured()
            .filter(|(_, result)| result.equivalent)
            .count()
    }

    /// Figure 2a and Table 1: where the learner succeeds. The title names it as `algorithm`.
    pub fn competence_map(&self, algorithm: Algorithm) -> Result<Map, MapError> {
        let title = format!(
            "{algorithm}: {} of {} problems at 80% accuracy or more",
            self.successes(),
            self.measured().count()
        );
        let success = self.field(|result| result.success.into());
        let equivalent = self.field(|result| result.equivalent.into());
        let mark = |point| {
            if equivalent.at(point) >= MAJORITY {
                Mark::Exact
            } else if success.at(point) >= MAJORITY {
                Mark::Success
            } else {
                Mark::Failure
            }
        };
        let mut plane = Plane::new(&title, &self.points);
        plane.marks(success.points().map(|point| (point, mark(point))));
        plane.predicted_transition();
        Ok(Map {
            name: "competence",
            csv: table(Draws::Problems, &COLUMNS, &self.finished)?,
            svg: plane.finish(),
        })
    }

    /// Figure 2b: where the learned clauses lie. The title names the learner as `algorithm`.
    pub fn attractor_map(&self, algorithm: Algorithm) -> Result<Map, MapError> {
        #[derive(Serialize)]
        struct LearnedClause {
            literals: usize,
        }

        let mut rows = Vec::new();
        let mut places = Vec::new();
        for (trial, result) in self.measured() {
            for &literals in &result.lengths {
                rows.push((trial, Outcome::Measured(LearnedClause { literals })));
                places.push(Point {
                    literals,
                    constants: trial.model.constants(),
                });
            }
        }
        let title = format!("{algorithm}: learned clauses, by their number of literals");
        let mut plane = Plane::new(&title, &self.points);
        plane.include(places.iter().map(|place| place.literals));
        plane.heat(&Field::count(places), Scale::Linear);
        plane.predicted_transition();
        let columns = ["draw", "literals", "critical_m"];
        Ok(Map {
            name: "attractor",
            csv: table(Draws::Problems, &columns, &rows)?,
            svg: plane.finish(),
        })
    }
}
