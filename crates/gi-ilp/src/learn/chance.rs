//! How many substitutions a clause would have if the relations were independent.
//!
//! Where the negatives agree with that, it is a baseline without sampling noise. The ratio of a
//! clause's count to its expectation is then the likelihood ratio between "this example hides a
//! match" and "this example is random".

use gi_core::Stop;

use super::cover::Scope;
use super::hypothesis::Hypothesis;
use super::refine::Statistic;
use super::space::{Id, Space, work_of};
use crate::query::{Goal, Kind, Plan, Shape};

/// The most by which the typical count in the negatives may miss its expectation, as a logarithm.
const TOLERANCE: f64 = 0.08;

/// Logarithms, averaged over the positive examples.
#[derive(Clone, Debug)]
pub(super) struct Chance {
    /// Of the number of constants.
    constants: f64,
    /// Of each schema's density: its facts, as a share of all possible ones.
    densities: Vec<f64>,
}

impl Chance {
    /// The model, if each example has its own facts and the negatives agree with it.
    pub(super) fn fit(scope: &Scope<'_>) -> Result<Option<Self>, Stop> {
        let space = scope.space;
        let language = &scope.space.language;
        let [positives, negatives] = [true, false].map(|class| space.of_class(&scope.ids, class));
        let models = Self::of(space, &positives)
            .zip(Self::of(space, &negatives))
            .filter(|_| language.head.is_empty());
        let Some((model, of_negatives)) = models else {
            return Ok(None);
        };

        let root = Hypothesis::most_general(language);
        let mut refiner = space.refiner();
        let first = super::refine::relation_goals(space, &root)
            .into_iter()
            .find(|goal| goal.vars().count() > 1);
        let Some(parent) = first.map(|goal| root.with(language, goal)) else {
            return Ok(None);
        };
        let refinements = space.refine(&parent, &negatives, Statistic::Roots, &mut refiner)?;
        space.meter.spend(refinements.work)?;
        let expected = of_negatives.after(space, &parent);
        let misses = refinements
            .catalog
            .children()
            .filter(|child| !child.detached)
            .filter_map(|child| {
                let expected =
                    of_negatives.with_variables(expected[child.plain?]?, child.new_variables);
                Some(
                    ((refinements.tally.bindings(child.index) / negatives.len() as f64).ln()
                        - expected)
                        .abs(),
                )
            });
        let mut misses: Vec<f64> = misses.collect();
        misses.sort_by(f64::total_cmp);
        Ok(misses
            .get(misses.len() / 2)
            .is_some_and(|&median| median < TOLERANCE)
            .then_some(model))
    }

    fn of(space: &Space<'_>, ids: &[Id]) -> Option<Self> {
        let mut model = Self {
            constants: 0.0,
            densities: vec![0.0; space.language.schemas.len()],
        };
        for &id in ids {
            let facts = space.example(id).facts.as_deref()?;
            let constants = if space.pairs.is_some() {
                facts.bits()?.constants.len()
            } else {
                facts.constants().len()
            };
            let constants = (constants as f64).ln();
            model.constants += constants / ids.len() as f64;
            for (density, schema) in model.densities.iter_mut().zip(&space.language.schemas) {
                let rows = facts.relation(schema.pred)?;
                *density +=
                    ((rows.len() as f64).ln() - rows.arity() as f64 * constants) / ids.len() as f64;
            }
        }
        (!ids.is_empty()).then_some(model)
    }

    fn density(&self, space: &Space<'_>, goal: &Goal) -> Option<f64> {
        let schema = space
            .language
            .schemas
            .iter()
            .position(|schema| goal.kind == Kind::Fact(schema.pred))?;
        (goal.vars().count() == goal.args.len()).then(|| self.densities[schema])
    }

    fn expected(&self, space: &Space<'_>, hypothesis: &Hypothesis) -> f64 {
        let densities: f64 = hypothesis
            .rule
            .body
            .iter()
            .filter_map(|goal| self.density(space, goal))
            .sum();
        densities + hypothesis.variables().count() as f64 * self.constants
    }

    /// For each schema, the expectation once `parent` has a literal of it on old variables. There is
    /// none for a relation that `parent` has already, which is not independent of itself.
    pub(super) fn after(&self, space: &Space<'_>, parent: &Hypothesis) -> Vec<Option<f64>> {
        let own = self.expected(space, parent);
        let schemas = space.language.schemas.iter();
        schemas
            .zip(&self.densities)
            .map(|(schema, density)| (!parent.calls(schema.pred)).then_some(own + density))
            .collect()
    }

    /// An expectation, for a literal that brings `new_variables`.
    pub(super) fn with_variables(&self, expected: f64, new_variables: usize) -> f64 {
        expected + new_variables as f64 * self.constants
    }

    /// The log-likelihood ratio of a hypothesis, on positives that it covers.
    pub(super) fn surprise_of(
        &self,
        space: &Space<'_>,
        hypothesis: &Hypothesis,
        positives: &[Id],
    ) -> Result<f64, Stop> {
        let plan = Plan::new(&hypothesis.rule, Shape::Split);
        let mut solver = space.solver();
        let counts = positives
            .iter()
            .map(|&id| solver.count(&plan, space.facts(id), &[]).lower_bound());
        let observed: f64 = counts.map(|count| (count as f64).ln()).sum();
        space.meter.spend(work_of(&solver, 2 * positives.len()))?;
        Ok(observed - positives.len() as f64 * self.expected(space, hypothesis))
    }
}
