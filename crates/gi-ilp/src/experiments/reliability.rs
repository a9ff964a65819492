//! Figures 3 and 4: how far information gain can be trusted.

use gi_core::Budget;

use crate::generate::Problem;
use crate::learn::{LearnError, gain_choices};
use crate::{Clause, Database, Matcher, Query, Vocabulary};

/// Where information gain points while a search is held to the right path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reliability {
    /// Figure 3. For each of the target's literals as the first, and each step after it, whether
    /// the literal with the greatest gain kept the clause a generalisation of the target.
    pub paths: Vec<Vec<bool>>,
}

impl Reliability {
    /// For each path, the right literals that must be given before gain makes no more mistakes.
    pub fn needed(&self) -> impl Iterator<Item = usize> {
        self.paths.iter().map(|path| {
            path.iter()
                .rposition(|&right| !right)
                .map_or(1, |wrong| wrong + 2)
        })
    }

    /// Figure 4's t(m, L): the mean of [`needed`](Self::needed) over the paths.
    pub fn mean_needed(&self) -> f64 {
        self.needed().sum::<usize>() as f64 / self.paths.len().max(1) as f64
    }
}

/// Starts from each literal of the target, and adds the right literal with the greatest gain until no
/// negative is covered, noting each time whether a wrong one had more (section 5.2). As in the
/// target, a clause has each predicate once, and no more variables than the target has.
///
/// ```
/// use gi_ilp::{Budget, experiments::reliability, generate::RandomModel};
///
/// let problem = RandomModel::new(4, 10, 100, 18)?.problem().generate()?;
/// assert!(reliability(&problem, &Budget::unlimited())?.mean_needed() > 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn reliability(problem: &Problem, budget: &Budget) -> Result<Reliability, LearnError> {
    let target = &problem.target;
    let mut task = problem.train_task();
    task.bias_mut().max_variables = Some(target.variables().len());
    let starts: Vec<_> = target
        .body
        .iter()
        .map(|literal| Clause {
            head: target.head.clone(),
            body: vec![literal.clone()],
        })
        .collect();
    // A clause that gives one of the target's variables two names has left the path, though it subsumes.
    let is_right = |clause: &Clause| clause.subsumes_injectively(target);
    Ok(Reliability {
        paths: gain_choices(&task, &starts, &is_right, budget)?,
    })
}

impl Clause {
    fn subsumes_injectively(&self, other: &Clause) -> bool {
        let mut vocabulary = Vocabulary::new();
        let facts = Database::freeze(&mut vocabulary, other);
        let query = Query::new(&mut vocabulary, self);
        Matcher::new(&vocabulary)
            .decide(&query.with_object_identity(), &facts)
            .is_yes()
    }
}
