//! The refinement operator: every way to add one literal, with its substitutions counted.
//!
//! A child's substitutions are never listed. The parent's are, once for each example, and are
//! summed over the few variables that a new literal mentions. That gives the counts of all the
//! children at once.
//!
//! Any language goes through sorted tables and the column indexes (`tables`), and a row of
//! thresholds costs only the places where an example's count changes (`thresholds`). Binary
//! relations over at most 64 constants go through a table for each pair of variables, 32 relations
//! to a vector (`pairs`).

mod catalog;
mod marginals;
mod pairs;
mod refinements;
mod tables;
mod tally;
mod thresholds;

use gi_core::Stop;

pub(super) use self::catalog::{Catalog, relation_goals};
pub(super) use self::refinements::{Refinements, Refiner};
pub(super) use self::tally::{Statistic, Sums, Tally};
use super::hypothesis::Hypothesis;
use super::space::{Id, STEPS_PER_TRY, Space};
use crate::query::{Plan, Shape};

/// The most substitutions, over all examples, of a hypothesis that is refined further.
const MAX_BINDINGS: usize = 2_000_000;
const BINDINGS_PER_EXAMPLE: usize = 20;
/// What planning one refinement costs.
const SETUP_STEPS: u64 = 500;

impl Space<'_> {
    pub(super) fn refiner(&self) -> Refiner<'_> {
        Refiner {
            solver: self.solver(),
            marginals: marginals::Marginals::default(),
        }
    }

    pub(super) fn max_bindings(&self) -> f64 {
        (MAX_BINDINGS + BINDINGS_PER_EXAMPLE * self.examples.len()) as f64
    }

    /// The children of `parent`, counted on `ids`. There are none if it has too many substitutions.
    /// A child that covers none of the parent's positives may go uncounted on the negatives.
    pub(super) fn refine(
        &self,
        parent: &Hypothesis,
        ids: &[Id],
        statistic: Statistic,
        refiner: &mut Refiner<'_>,
    ) -> Result<Refinements, Stop> {
        let plan = Plan::new(&parent.rule, Shape::Whole);
        let before = refiner.solver.gauge.total();
        let mut refinements = match (&self.pairs, &plan.parts[0].network) {
            (Some(index), Some(network)) => {
                index.refine(self, parent, network, ids, statistic, refiner)?
            }
            _ => tables::refine(self, parent, &plan, ids, statistic, &mut refiner.solver)?,
        };
        refinements.work += STEPS_PER_TRY * (refiner.solver.gauge.total() - before) + SETUP_STEPS;
        Ok(refinements)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use gi_core::Budget;
    use proptest::prelude::*;

    use super::*;
    use crate::generate::RandomModel;
    use crate::task::Task;

    /// Walks down the lattice by `path`, checking every child's tally against the engine's counts.
    fn check_counts(task: &Task, path: &[prop::sample::Index]) {
        let space = Space::new(task, &Budget::unlimited()).unwrap();
        let ids = space.everything();
        let mut parent = Hypothesis::most_general(&space.language);
        for step in path {
            let Refinements { catalog, tally, .. } = space
                .refine(&parent, &ids, Statistic::Roots, &mut space.refiner())
                .unwrap();
            let mut alive = Vec::new();
            for child in catalog.children() {
                let hypothesis = parent.with(&space.language, catalog.goal(&space, child.index));
                let plan = Plan::new(&hypothesis.rule, Shape::Whole);
                let mut solver = space.solver();
                let mut total = 0.0;
                let mut roots = 0.0;
                for &id in &ids {
                    let mut count = 0.0f64;
                    let counted = space.for_each_binding(&plan, id, &mut solver, |_| {
                        count += 1.0;
                        ControlFlow::Continue(())
                    });
                    counted.unwrap();
                    total += count;
                    roots += count.sqrt();
                }
                let covered = space.coverage(&hypothesis, &ids).unwrap();
                assert_eq!(
                    tally.covered(child.index).positives,
                    covered.positives,
                    "{hypothesis:?}"
                );
                if covered.positives > 0 {
                    assert_eq!(
                        (tally.bindings(child.index), tally.covered(child.index)),
                        (total, covered),
                        "{hypothesis:?}"
                    );
                    let transformed = tally.positive.transformed[child.index]
                        + tally.negative.transformed[child.index];
                    assert!(
                        (f64::from(transformed) - roots).abs() < 1e-3,
                        "{hypothesis:?}"
                    );
                    alive.push(hypothesis);
                }
            }
            parent = step.get(&alive).clone();
        }
    }

    proptest! {
            #![proptest_config(crate::strategies::seeded(12))]

            #[test]
            fn pair_counts_are_the_engines(seed: u64, path: [prop::sample::Index; 4], literals in prop::sample::select(&[4usize, 35][..])) {
                let problem = RandomModel::new(3, literals, 12, 7).unwrap().problem().examples_per_class(2).seed(seed).generate().unwrap();
                assert!(Space::new(&problem.train_task(), &Budget::unlimited()).unwrap().pairs.is_some());
                check_counts(&problem.train_task(), &path);
            }

            #[test]
            fn table_counts_are_the_engines(facts in prop::collection::vec((0..4, 0..4, 0..3, 0..30), 20..40), recursion: bool, path: [prop::sample::Index; 4]) {
                let facts = facts.iter().map(|(a, b, colour, size)| format!("part(o{a},o{b},k{colour}). size(o{b},{size}). big(o{colour}). "));
                let mut task = Task::parse(&facts.collect::<String>(), "t(o0,o1). t(o2,o2).", "t(o1,o3). t(o3,o0).").unwrap();
    task.bias_mut().negation = !recursion;
    task.bias_mut().recursion = recursion;
                check_counts(&task, &path);
            }
        }
}
