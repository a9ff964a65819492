//! Table 1 and Figure 2: what a learner makes of a generated problem.

use std::time::{Duration, Instant};

use gi_core::{Budget, Stop};

use crate::front::Algorithm;
use crate::generate::Problem;
use crate::learn::LearnError;

use crate::theory::Theory;

/// The test accuracy from which the paper counts a run as a success.
pub const SUCCESS: f64 = 0.8;

/// The paper's three kinds of problem (section 4.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Category {
    /// The target was found, or all of it but one literal.
    Easy,
    /// The theory predicts well, but is not the target.
    Feasible,
    /// It does not predict well.
    Hard,
}

impl Category {
    /// `easy`, `feasible` or `hard`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Feasible => "feasible",
            Self::Hard => "hard",
        }
    }
}

/// One row of Table 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Competence {
    /// What was learned. Its clauses' lengths place it in Figure 2b.
    pub theory: Theory,
    /// The share of training examples classified correctly.
    pub train_accuracy: f64,
    /// The share of test examples classified correctly.
    pub test_accuracy: f64,
    /// Whether the theory is one clause, equivalent to the target.
    pub equivalent: bool,
    /// What kind of problem this was for the learner.
    pub category: Category,
    /// The wall-clock time of learning.
    pub time: Duration,
    /// Why learning ended.
    pub stop: Stop,
}

impl Competence {
    /// The mean number of literals in a clause: m̂.
    pub fn mean_literals(&self) -> f64 {
        let clauses = self.theory.clauses();
        clauses
            .iter()
            .map(|clause| clause.body().len())
            .sum::<usize>() as f64
            / clauses.len().max(1) as f64
    }
}

/// Learns from the problem's training examples, and judges the theory as the paper does. With
/// `max_variables`, clauses have at most that many.
///
/// ```
/// use gi_ilp::experiments::{Category, competence};
/// use gi_ilp::{Algorithm, Budget, generate::RandomModel};
///
/// let problem = RandomModel::new(4, 15, 100, 29)?.problem().generate()?;
/// let row = competence(&problem, Algorithm::Contrast, None, Budget::unlimited())?;
/// assert_eq!((row.category, row.test_accuracy), (Category::Easy, 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn competence(
    problem: &Problem,
    algorithm: Algorithm,
    max_variables: Option<usize>,
    budget: Budget,
) -> Result<Competence, LearnError> {
    let mut task = problem.train_task();
    let unlimited = Budget::unlimited();
    task.bias_mut().max_variables = max_variables;
    let started = Instant::now();
    let learned = algorithm.learn(&task, 0, budget)?;
    let time = started.elapsed();
    let test_accuracy = learned
        .model
        .score(&problem.test_task(), &unlimited)?
        .accuracy()
        .unwrap_or(0.0);
    let target = &problem.without_membership(&problem.target);
    let only = match learned.model.clauses() {
        [only] => Some(problem.without_membership(only)),
        _ => None,
    };
    let equivalent = only
        .as_ref()
        .is_some_and(|clause| clause.is_equivalent(target, &unlimited).is_yes());
    let nearly = only.is_some_and(|clause| {
        clause.body().len() + 1 >= target.body().len()
            && clause.subsumes(target, &unlimited).is_yes()
    });
    let category = match (test_accuracy >= SUCCESS, nearly) {
        (true, true) => Category::Easy,
        (true, false) => Category::Feasible,
        (false, _) => Category::Hard,
    };
    Ok(Competence {
        train_accuracy: learned.report.training.accuracy().unwrap_or(0.0),
        theory: learned.model,
        test_accuracy,
        equivalent,
        category,
        time,
        stop: learned.stop,
    })
}
