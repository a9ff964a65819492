//! How many substitutions a clause would have if each example's relations were independent.
//!
//! Where the negatives agree with that, it is a baseline without sampling noise. The ratio of a
//! clause's count to its expectation is then the likelihood ratio between "this example hides a
//! match" and "this example is random".
//!
//! Each example has its own number of constants, and its own density for each relation. Two
//! relations that meet too often in both classes, such as a copy and its original, have no
//! expectation together, and still have one with all the others.

use gi_core::Stop;

use super::hypothesis::Hypothesis;
use super::refine::Statistic;
use super::space::{Id, Space, work_of};
use crate::query::{Arg, Goal, Kind, Plan, Shape, Var};

/// The most by which the typical count in the negatives may miss its expectation, as a logarithm.
const TOLERANCE: f64 = 0.08;
/// By how many standard deviations two relations must meet too often, to count as dependent.
const DEPENDENCE: f64 = 4.0;
/// A binary literal brings no, one or two new variables.
const NEW_VARIABLE_COUNTS: usize = 3;

/// A figure for each class.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByClass {
    pub positive: f64,
    pub negative: f64,
}

/// What is expected of one parent's children, by schema and then by their new variables.
#[derive(Debug, Default)]
pub(super) struct Expectations(Vec<Option<[ByClass; NEW_VARIABLE_COUNTS]>>);

impl Expectations {
    pub(super) fn of(&self, schema: Option<usize>, new_variables: usize) -> Option<ByClass> {
        self.0[schema?].as_ref()?.get(new_variables).copied()
    }
}

/// The sizes of one example, or their logarithms.
#[derive(Clone, Debug)]
struct Sizes {
    constants: f64,
    /// Each schema's facts, as a share of all possible ones.
    densities: Vec<f64>,
}

impl Sizes {
    fn of(space: &Space<'_>, id: Id) -> Self {
        let facts = space.facts(id);
        let constants = facts.constants().len().max(1) as f64;
        let schemas = space.language.schemas.iter();
        let lengths =
            schemas.map(|schema| facts.relation(schema.pred).map_or(0, |rows| rows.len()));
        Self {
            constants,
            densities: lengths.map(|len| len as f64 / constants.powi(2)).collect(),
        }
    }
}

/// The substitutions of two literals in all the examples of each class.
struct Join {
    schemas: [usize; 2],
    new_variables: usize,
    observed: ByClass,
    expected: ByClass,
}

/// The model of a task whose examples are graphs: they have no arguments, each schema is a binary
/// relation of its own, and every positive has some fact of each.
#[derive(Clone, Debug)]
pub(super) struct Chance {
    positives: Vec<Sizes>,
    negatives: Vec<Sizes>,
    /// The logarithms of the positives' sizes, averaged.
    typical: Sizes,
    /// For each schema, those that are not independent of it. It is one of them.
    dependents: Vec<Vec<usize>>,
}

impl Chance {
    /// The model, if most pairs of relations in the negatives agree with it.
    pub(super) fn fit(space: &Space<'_>) -> Result<Option<Self>, Stop> {
        let mut model = Self::of(space);
        let joins = model.joins(space)?;
        let misses = joins
            .iter()
            .map(|join| (join.observed.negative / join.expected.negative).ln().abs());
        if median(misses).is_none_or(|miss| miss >= TOLERANCE) {
            return Ok(None);
        }
        for new_variables in 0..NEW_VARIABLE_COUNTS {
            let alike = || {
                joins
                    .iter()
                    .filter(|join| join.new_variables == new_variables)
            };
            // What all pairs have in excess says nothing of any one.
            let usual = median(alike().map(|join| join.observed.negative / join.expected.negative));
            let usual = usual.map_or(1.0, |ratio| ratio.max(1.0));
            let is_excess = |observed: f64, expected: f64| {
                observed > usual * expected + DEPENDENCE * expected.sqrt()
            };
            for join in alike() {
                if is_excess(join.observed.positive, join.expected.positive)
                    && is_excess(join.observed.negative, join.expected.negative)
                {
                    model.dependents[join.schemas[0]].push(join.schemas[1]);
                }
            }
        }
        Ok(Some(model))
    }

    fn of(space: &Space<'_>) -> Self {
        let sizes = |positive| {
            let ids = space.of_class(&space.everything(), positive);
            Vec::from_iter(ids.into_iter().map(|id| Sizes::of(space, id)))
        };
        let positives = sizes(true);
        let mean_logarithm = |size: &dyn Fn(&Sizes) -> f64| {
            positives.iter().map(|own| size(own).ln()).sum::<f64>() / positives.len() as f64
        };
        let schemas = 0..space.language.schemas.len();
        let typical = Sizes {
            constants: mean_logarithm(&|own| own.constants),
            densities: schemas
                .clone()
                .map(|schema| mean_logarithm(&|own| own.densities[schema]))
                .collect(),
        };
        Self {
            negatives: sizes(false),
            positives,
            typical,
            dependents: schemas.map(|schema| vec![schema]).collect(),
        }
    }

    /// Every way for two relations to share a variable, if chance lets them meet in the negatives.
    fn joins(&self, space: &Space<'_>) -> Result<Vec<Join>, Stop> {
        let language = &space.language;
        let root = Hypothesis::most_general(language);
        let ids = space.everything();
        let mut refiner = space.refiner();
        let mut joins = Vec::new();
        for (first, schema) in language.schemas.iter().enumerate() {
            let args = [0, 1].map(|var| Arg::Var(Var::new(var)));
            let parent = root.with(language, Goal::new(Kind::Fact(schema.pred), args));
            let refinements = space.refine(&parent, &ids, Statistic::Roots, &mut refiner)?;
            space.meter.spend(refinements.work)?;
            let means = self.means_after(space, &parent);
            let tally = &refinements.tally;
            let children = refinements
                .catalog
                .children()
                .filter(|child| !child.detached);
            joins.extend(children.filter_map(|child| {
                let mean = means.of(child.plain, child.new_variables)?;
                (mean.negative > 0.0).then_some(Join {
                    schemas: [first, child.plain?],
                    new_variables: child.new_variables,
                    observed: ByClass {
                        positive: tally.positive.bindings[child.index],
                        negative: tally.negative.bindings[child.index],
                    },
                    expected: ByClass {
                        positive: mean.positive * self.positives.len() as f64,
                        negative: mean.negative * self.negatives.len() as f64,
                    },
                })
            }));
        }
        Ok(joins)
    }

    /// The mean over the positives of the logarithm of each child's expected count.
    pub(super) fn logarithms_after(&self, space: &Space<'_>, parent: &Hypothesis) -> Expectations {
        let own = self.logarithm(space, parent);
        self.after(&schemas_of(space, parent), |schema, new_variables| {
            ByClass {
                positive: own
                    + self.typical.densities[schema]
                    + new_variables as f64 * self.typical.constants,
                ..ByClass::default()
            }
        })
    }

    /// The mean over each class of each child's expected count.
    pub(super) fn means_after(&self, space: &Space<'_>, parent: &Hypothesis) -> Expectations {
        let used = schemas_of(space, parent);
        let variables = parent.variables().count() as i32;
        let means = |class: &[Sizes]| {
            let zeros = vec![0.0; self.dependents.len()];
            let mut means: [_; NEW_VARIABLE_COUNTS] = std::array::from_fn(|_| zeros.clone());
            for sizes in class {
                let density: f64 = used.iter().map(|&schema| sizes.densities[schema]).product();
                let mut weight = density * sizes.constants.powi(variables) / class.len() as f64;
                for means in &mut means {
                    for (mean, density) in means.iter_mut().zip(&sizes.densities) {
                        *mean += weight * density;
                    }
                    weight *= sizes.constants;
                }
            }
            means
        };
        let positive = means(&self.positives);
        let negative = means(&self.negatives);
        self.after(&used, |schema, new_variables| ByClass {
            positive: positive[new_variables][schema],
            negative: negative[new_variables][schema],
        })
    }

    /// There is no expectation for a relation that depends on one of those `used`.
    fn after(&self, used: &[usize], expected: impl Fn(usize, usize) -> ByClass) -> Expectations {
        let of_schema = |schema| Some(std::array::from_fn(|new| expected(schema, new)));
        let mut all: Vec<_> = (0..self.dependents.len()).map(of_schema).collect();
        for &dependent in used.iter().flat_map(|&schema| &self.dependents[schema]) {
            all[dependent] = None;
        }
        Expectations(all)
    }

    fn logarithm(&self, space: &Space<'_>, hypothesis: &Hypothesis) -> f64 {
        let used = schemas_of(space, hypothesis);
        let densities: f64 = used
            .iter()
            .map(|&schema| self.typical.densities[schema])
            .sum();
        densities + hypothesis.variables().count() as f64 * self.typical.constants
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
        // A count starts with a test of its own.
        space.meter.spend(work_of(&solver, 2 * positives.len()))?;
        Ok(observed - positives.len() as f64 * self.logarithm(space, hypothesis))
    }
}

/// The schema of each goal that has one.
fn schemas_of(space: &Space<'_>, hypothesis: &Hypothesis) -> Vec<usize> {
    let schema = |goal: &Goal| {
        let mut schemas = space.language.schemas.iter();
        schemas.position(|schema| goal.kind == Kind::Fact(schema.pred))
    };
    hypothesis.rule.body.iter().filter_map(schema).collect()
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
