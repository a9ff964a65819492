//! Explaining why a theory leaves positive examples out.

use gi_core::Stop;

use super::cover::Scope;
use super::frontier::{Criterion, Frontier};
use super::hypothesis::Hypothesis;
use super::refine::relation_goals;
use super::report::Shortfall;
use super::space::{Id, Space};
use crate::query::Kind;

/// The most examples for which an inseparable pair is looked for, unless nothing was learned.
const EXPLAINED_UP_TO: usize = 100;
/// The most negatives that are tried, and the width and depth of the search against each.
const SEARCHES: usize = 20;
const WIDTH: f64 = 16.0;
const DEPTH: usize = 6;

impl Space<'_> {
    /// Why a theory of so many `clauses` leaves out the example at `uncovered`, after a search with this `outcome`.
    pub(super) fn shortfall(
        &self,
        clauses: usize,
        uncovered: Option<usize>,
        outcome: Result<(), Stop>,
    ) -> Option<Shortfall> {
        let all = self.count(&self.everything());
        if all.positives == 0 {
            return Some(Shortfall::NoPositives);
        }
        let positive = uncovered? as Id;
        if all.negatives == 0 {
            return Some(Shortfall::NoNegatives);
        }
        if let Err(stop) = outcome {
            return Some(Shortfall::Budget(stop));
        }
        if self.task.bias.max_clauses == Some(clauses) {
            return Some(Shortfall::ClauseLimit(clauses));
        }
        // The search itself finished, so if the budget ends now the general reason is still true.
        if let Ok(Some(clause)) = self.circular(positive) {
            return Some(Shortfall::NoBaseCase(self.write(&clause).to_string()));
        }
        if (clauses == 0 || self.examples.len() <= EXPLAINED_UP_TO)
            && let Ok(Some(negative)) = self.inseparable(positive)
        {
            return Some(Shortfall::Inseparable {
                positive: self.describe(positive),
                negative: self.describe(negative),
            });
        }
        Some(Shortfall::NoGoodClause)
    }

    /// A clause such as `t(A,B) :- t(B,A)` that derives `positive`, and most of the positives but few
    /// negatives, from the other positives.
    fn circular(&self, positive: Id) -> Result<Option<Hypothesis>, Stop> {
        if !self.allows_recursion() {
            return Ok(None);
        }
        let scope = Scope::new(self, self.everything(), self.noise());
        let root = Hypothesis::most_general(&self.language);
        for goal in relation_goals(self, &root) {
            let is_closed = goal.vars().all(|var| var.index() < root.rule.vars);
            if goal.kind != Kind::Fact(self.task.target) || !is_closed {
                continue;
            }
            let clause = root.with(&self.language, goal);
            let covered = self.covered(&clause, &scope.ids, &mut self.solver())?;
            let counts = self.count(&covered);
            if covered.contains(&positive)
                && 2 * counts.positives > scope.all.positives
                && scope.accepts(counts)
            {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    /// A negative that a search on the two examples alone cannot tell from `positive`.
    fn inseparable(&self, positive: Id) -> Result<Option<Id>, Stop> {
        let root = self.root()?;
        let mut suspects = self.of_class(&self.everything(), false);
        for _ in 0..SEARCHES {
            let Some(&negative) = suspects.first() else {
                break;
            };
            let scope = Scope::new(self, vec![positive, negative], 0.0);
            let mut frontier = Frontier::new(&scope, root.clone(), Criterion::Gain, WIDTH, 1);
            let mut found = None;
            for _ in 0..DEPTH {
                if found.is_none() {
                    frontier.advance(&mut found)?;
                }
            }
            match found {
                Some(found) => {
                    suspects = self.covered(&found.hypothesis, &suspects, &mut self.solver())?
                }
                None if self.task.bias.min_positives > 1 => break,
                None => return Ok(Some(negative)),
            }
        }
        Ok(None)
    }

    fn describe(&self, id: Id) -> String {
        let example = self.example(id);
        match self.vocabulary.literal(self.task.target, &example.head) {
            Some(atom) if example.facts.is_none() => atom.to_string(),
            _ => {
                let number = self.examples[..=id as usize]
                    .iter()
                    .filter(|other| other.positive == example.positive)
                    .count();
                format!(
                    "{} example {number}",
                    if example.positive {
                        "positive"
                    } else {
                        "negative"
                    }
                )
            }
        }
    }
}
