//! Running rules on a task's examples.

use std::borrow::Cow;

use gi_core::internal::threads;

use crate::datalog::{Program, Underivable};
use crate::query::{Plan, Rule, Shape};
use crate::solve::{Gauge, Solver};
use crate::store::{Database, Pred, Relation, Vocabulary};
use crate::task::{Example, Task};

/// Whether `rules` derive each of `examples`.
pub(crate) fn derive(
    task: &Task,
    examples: &[Example],
    vocabulary: &Vocabulary,
    rules: &[(Pred, Rule)],
    gauge: &Gauge,
) -> Result<Vec<bool>, Underivable> {
    // Only what some body calls is derived in full. The target's clauses then run with their heads bound.
    let is_called = |pred| {
        rules
            .iter()
            .flat_map(|(_, rule)| &rule.body)
            .any(|goal| goal.kind.pred() == Some(pred))
    };
    let called: Vec<_> = rules
        .iter()
        .filter(|(pred, _)| is_called(*pred))
        .cloned()
        .collect();
    if let Some((pred, _)) = called.iter().find(|(_, rule)| rule.builds_terms()) {
        return Err(Underivable::BuildsTerms(*pred));
    }
    let program = Program::new(&called).map_err(Underivable::NegatesItself)?;
    let plans: Vec<_> = rules
        .iter()
        .filter(|(pred, _)| *pred == task.target)
        .map(|(_, rule)| Plan::new(rule, Shape::Split))
        .collect();

    // Steps on several threads are not charged, or the budget would end at no fixed place.
    let solver = || Solver::new(vocabulary, gauge.clone().charging(0));
    let saturated = |facts: &Database, examples: &[Example], solver: &mut Solver<'_>| {
        let mut facts = facts.clone();
        let mentioned = examples
            .iter()
            .flat_map(|example| example.head.iter().copied())
            .collect();
        facts.set_relation(Pred::MENTIONED, Some(Relation::new(1, mentioned)));
        program.saturate(&mut facts, solver).map(|()| facts)
    };
    let mut shared = Cow::Borrowed(&*task.background);
    if !called.is_empty() && !task.has_interpretations() {
        let mut solver = Solver::new(vocabulary, gauge.clone());
        shared = Cow::Owned(saturated(&task.background, examples, &mut solver)?);
    }
    threads::try_map_with(examples.len(), solver, |solver, index| {
        let example = &examples[index];
        let facts = match &example.facts {
            Some(own) if !called.is_empty() => {
                Cow::Owned(saturated(own, std::slice::from_ref(example), solver)?)
            }
            own => Cow::Borrowed(own.as_deref().unwrap_or(&shared)),
        };
        for plan in &plans {
            if solver.exists(plan, &facts, &example.head)? {
                return Ok(true);
            }
        }
        Ok(false)
    })
}
