//! The aggregates of one join, and how well each tells the examples of a goal apart.

use std::cell::Cell;

use super::attribute::{Attribute, Query, Term};
use super::cut::{Cut, Domain, Kind, highest};
use super::examples::Examples;
use super::gain::{Entropy, Goal, Tally};
use super::grow::EXAMPLES_PER_STEP;
use super::joined::Joined;
use super::language::{function_bits, route_bits};
use super::sweep::split_gain;
use crate::tables::column::NULL;
use crate::tables::rules::{Bound, Function};

/// What it costs to say that another filter follows.
const FILTER_BITS: f64 = 1.0;

/// An aggregate, in the positions of its join's features.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shape {
    pub filters: Vec<(usize, Cut)>,
    pub function: Function,
    pub measured: Option<usize>,
}

impl Shape {
    pub const COUNT: Self = Self {
        filters: Vec::new(),
        function: Function::Count,
        measured: None,
    };

    pub fn with(&self, feature: usize, cut: Cut) -> Self {
        let mut shape = self.clone();
        shape.filters.push((feature, cut));
        shape.filters.sort_by_key(|filter| filter.0);
        shape
    }
}

/// A shape, after the information that its best bound gives beyond the cost of both.
pub(super) type Scored = (f64, Shape);

pub(super) struct Climber<'a> {
    pub joined: &'a Joined,
    pub entropy: &'a Entropy,
    pub weights: Vec<Tally>,
    pub all: Tally,
    pub steps: Cell<usize>,
}

impl<'a> Climber<'a> {
    pub fn new(joined: &'a Joined, examples: &'a Examples, goal: &Goal) -> Self {
        let mut weights = vec![Tally::default(); joined.group_count];
        let mut all = Tally::default();
        for (example, &group) in joined.group_of_example.iter().enumerate() {
            let weight = Tally {
                positive: goal.positives[example].into(),
                negative: goal.negatives[example].into(),
            };
            all += weight;
            if group != NULL {
                weights[group as usize] += weight;
            }
        }
        Self {
            joined,
            entropy: &examples.entropy,
            weights,
            all,
            steps: Cell::new(0),
        }
    }

    /// The shape of `query`, if this join has all its terms.
    pub fn shape_of(&self, query: &Query) -> Option<Shape> {
        let find = |term: &Term| self.joined.features.iter().position(|own| own.is(term));
        let filters = query
            .filters
            .iter()
            .map(|(term, cut)| Some((find(term)?, cut.clone())));
        let measured = match &query.measured {
            Some(term) => Some(find(term)?),
            None => None,
        };
        Some(Shape {
            filters: filters.collect::<Option<_>>()?,
            function: query.function,
            measured,
        })
    }

    /// The attribute that a shape is, and its cost.
    pub fn attribute(&self, shape: &Shape) -> (Attribute, f64) {
        let term = |at: usize| self.joined.features[at].term();
        let query = Query {
            route: self.joined.route.clone(),
            filters: shape
                .filters
                .iter()
                .map(|(at, cut)| (term(*at), cut.clone()))
                .collect(),
            function: shape.function,
            measured: shape.measured.map(|at| Box::new(term(at))),
        };
        (Attribute::Aggregate(query), self.bits(shape))
    }

    fn bits(&self, shape: &Shape) -> f64 {
        let feature = |at: usize| &self.joined.features[at].feature;
        let filter_bits = |(at, cut): &(usize, Cut)| {
            FILTER_BITS + feature(*at).bits + feature(*at).domain.bits(cut)
        };
        route_bits(&self.joined.route)
            + function_bits(shape.function)
            + shape.measured.map_or(0.0, |at| feature(at).bits)
            + shape.filters.iter().map(filter_bits).sum::<f64>()
    }

    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    /// For each tuple, its group if it counts, and what it adds.
    pub fn tuples(&self, shape: &Shape) -> (Vec<u32>, Vec<f64>) {
        let weighed = |&group: &u32| {
            if self.weights[group as usize].total() > 0 {
                group
            } else {
                NULL
            }
        };
        let mut groups = Vec::from_iter(self.joined.group_of_tuple.iter().map(weighed));
        let is_measured = shape.measured.map(|at| (at, Cut::Known));
        for (at, cut) in shape.filters.iter().chain(&is_measured) {
            let feature = &self.joined.features[*at].feature;
            let passes = feature.passing_ranks(cut);
            for (group, &rank) in groups.iter_mut().zip(&feature.ranks) {
                *group = if passes[rank as usize] { *group } else { NULL };
            }
        }
        let amounts = shape.measured.map_or(Vec::new(), |at| {
            (0..groups.len())
                .map(|tuple| self.joined.features[at].feature.value(tuple))
                .collect()
        });
        self.spend(groups.len() * (2 + shape.filters.len()) / EXAMPLES_PER_STEP);
        (groups, amounts)
    }

    /// The distinct results in ascending order, each with its examples.
    pub fn results(
        &self,
        function: Function,
        groups: &[u32],
        amounts: &[f64],
    ) -> Vec<(f64, Tally)> {
        let mut results = Vec::from_iter(
            self.weights
                .iter()
                .map(|&weight| (function.of_nothing(), weight)),
        );
        for (tuple, &group) in groups.iter().enumerate() {
            if let Some((result, _)) = results.get_mut(group as usize) {
                *result = function.merge(*result, amounts.get(tuple).copied().unwrap_or(1.0));
            }
        }
        results.retain(|result| result.1.total() > 0 && !result.0.is_nan());
        results
            .iter_mut()
            .for_each(|result| result.0 = function.finish(result.0));
        self.spend(3 * results.len());
        results.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        results.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += next.1;
            }
            is_same
        });
        results
    }

    /// The information in the best bound beyond its cost, and the first result that reaches it.
    pub fn best_bound(&self, function: Function, results: &[(f64, Tally)]) -> (f64, usize) {
        let kind = if function == Function::Count {
            Kind::Count
        } else {
            Kind::Number
        };
        let domain = Domain {
            kind,
            size: results.len(),
            is_stored: false,
        };
        let threshold_bits = domain.threshold_bits();
        let known = results
            .iter()
            .fold(Tally::default(), |sum, result| sum + result.1);
        let mut above = known;
        let bounds = results.windows(2).zip(1..).map(|(pair, at)| {
            above -= pair[0].1;
            let bits = if pair[0].0 == 0.0 {
                domain.bits(&Cut::Bound(Bound::SOME))
            } else {
                threshold_bits
            };
            (split_gain(self.entropy, self.all, known, above) - bits, at)
        });
        highest(bounds).unwrap_or((-threshold_bits, 0))
    }

    pub fn scored(&self, shape: Shape) -> Scored {
        let (groups, amounts) = self.tuples(&shape);
        let (gain, _) = self.best_bound(
            shape.function,
            &self.results(shape.function, &groups, &amounts),
        );
        (gain - self.bits(&shape), shape)
    }
}
