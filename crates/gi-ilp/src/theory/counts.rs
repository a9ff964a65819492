//! How many examples each clause of a theory covers.

use std::fmt;

use gi_core::Budget;

use super::Theory;
use crate::syntax::{Clause, Literal};
use crate::task::{Task, TaskError};

/// What the calls of a recursive theory go by while the target has one clause alone.
/// Prolog keeps such names for itself.
const WHOLE: &str = "$whole";

/// The examples that one clause derives, whether or not another does too. It displays as
/// `3 positives, 1 negative`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ClauseCounts {
    /// The positive ones.
    pub positives: u64,
    /// The negative ones.
    pub negatives: u64,
}

impl Theory {
    /// What each clause covers in `task`, or `None` for a clause of another predicate than its
    /// target. A recursive call may use the whole theory.
    ///
    /// ```
    /// use gi_ilp::{Budget, Task, Theory};
    ///
    /// let task = Task::parse("e(a,b). e(b,c). e(c,d).", "path(a,b). path(a,c). path(a,d).", "path(c,a).")?;
    /// let theory: Theory = "path(X,Y) :- e(X,Y). path(X,Z) :- e(X,Y), path(Y,Z).".parse()?;
    /// let counts = theory.counts(&task, &Budget::unlimited())?;
    /// assert_eq!(counts[1].unwrap().to_string(), "2 positives, 0 negatives");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn counts(
        &self,
        task: &Task,
        budget: &Budget,
    ) -> Result<Vec<Option<ClauseCounts>>, TaskError> {
        let mut calls = self.clauses().iter().flat_map(|clause| &clause.body);
        let is_recursive = calls.any(|literal| task.is_target(literal));
        let is_needed = |clause: &&Clause| is_recursive || !task.is_target(&clause.head);
        let rename = |literal: &mut Literal| {
            if task.is_target(literal) {
                literal.predicate = WHOLE.into();
            }
        };
        let mut needed: Vec<_> = self.clauses().iter().filter(is_needed).cloned().collect();
        if is_recursive {
            let given = task.background.relation(task.target).into_iter();
            let rows = given.flat_map(|relation| relation.rows());
            let facts = rows.filter_map(|row| task.vocabulary.literal(task.target, row));
            needed.extend(facts.map(|head| Clause {
                head,
                body: Vec::new(),
            }));
        }
        for clause in &mut needed {
            clause
                .body
                .iter_mut()
                .chain([&mut clause.head])
                .for_each(rename);
        }
        let count = |clause: &Clause| {
            let mut alone = clause.clone();
            alone.body.iter_mut().for_each(rename);
            let alone = Self {
                declared_tables: self.declared_tables.clone(),
                ..Self::new(needed.iter().cloned().chain([alone]))
            };
            let confusion = alone.score(task, budget)?;
            Ok(ClauseCounts {
                positives: confusion.true_positives,
                negatives: confusion.false_positives,
            })
        };
        let clauses = self.clauses().iter();
        clauses
            .map(|clause| {
                task.is_target(&clause.head)
                    .then(|| count(clause))
                    .transpose()
            })
            .collect()
    }
}

impl ClauseCounts {
    /// The share of them that are positive.
    pub(crate) fn precision(self) -> f64 {
        self.positives as f64 / (self.positives + self.negatives).max(1) as f64
    }
}

impl fmt::Display for ClauseCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{} positive{}, ", self.positives, plural(self.positives))?;
        write!(f, "{} negative{}", self.negatives, plural(self.negatives))
    }
}
