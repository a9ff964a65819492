//! Determinate literals: those that give each substitution exactly one new value (Quinlan, 1991).
//!
//! They gain nothing themselves, so a greedy search would never take them; and they multiply
//! nothing, so it can afford to take them all.

use gi_core::Stop;

use super::hypothesis::Hypothesis;
use super::refine::{Refinements, Statistic, Sums};
use super::space::Space;
use crate::query::{Arg, Goal, Kind, Var};

/// The most determinate literals in a hypothesis.
const MAX_DETERMINATE: usize = 16;
/// How many times the root takes all the determinate literals on its variables.
const ROOT_DEPTH: usize = 2;

impl Space<'_> {
    /// The empty body, with the determinate literals that cover every example.
    pub(super) fn root(&self) -> Result<Hypothesis, Stop> {
        let mut root = Hypothesis::most_general(&self.language);
        for _ in 0..ROOT_DEPTH {
            let refinements = self.refine(
                &root,
                &self.everything(),
                Statistic::Bindings,
                &mut self.refiner(),
            )?;
            self.meter.spend(refinements.work)?;
            let Some(longer) = self.with_determinate(&root, &refinements, false, false) else {
                break;
            };
            root = longer;
        }
        Ok(root)
    }

    /// `parent` with its determinate literals, if it has any new ones. With `may_exclude`, a
    /// negative substitution may have no value at all.
    pub(super) fn with_determinate(
        &self,
        parent: &Hypothesis,
        refinements: &Refinements,
        may_exclude: bool,
        may_recurse: bool,
    ) -> Option<Hypothesis> {
        let Refinements { catalog, tally, .. } = refinements;
        let at_most_one = |sums: &Sums, child: usize| sums.bindings[child] == sums.extended[child];
        let exactly_one = |sums: &Sums, child: usize| {
            at_most_one(sums, child) && sums.extended[child] == sums.bindings[catalog.len]
        };
        let mut longer = parent.clone();
        for child in catalog.children().filter(|child| child.new_variables > 0) {
            let on_negatives = if may_exclude {
                at_most_one(&tally.negative, child.index)
            } else {
                exactly_one(&tally.negative, child.index)
            };
            if !on_negatives
                || !exactly_one(&tally.positive, child.index)
                || longer.determinate.len() >= MAX_DETERMINATE
            {
                continue;
            }
            let goal = catalog.goal(self, child.index);
            let is_new = |arg: &Arg| arg.var().is_some_and(|var| var.index() >= parent.rule.vars);
            // A goal that has the same inputs already holds the one value.
            let repeats = |old: &Goal| {
                old.kind == goal.kind
                    && old
                        .args
                        .iter()
                        .zip(&goal.args)
                        .all(|(old, own)| is_new(own) || old == own)
            };
            if (may_recurse || goal.kind != Kind::Fact(self.task.target))
                && !longer.rule.body.iter().any(repeats)
            {
                let shift = longer.rule.vars - parent.rule.vars;
                let renumber = |arg: &Arg| {
                    arg.var()
                        .filter(|_| is_new(arg))
                        .map_or(*arg, |var| Arg::Var(Var::new(var.index() + shift)))
                };
                longer = longer.with(
                    &self.language,
                    Goal::new(goal.kind, goal.args.iter().map(renumber)),
                );
                longer.determinate.push(longer.rule.body.len() - 1);
            }
        }
        (longer.determinate.len() > parent.determinate.len()).then_some(longer)
    }
}
