//! Hill climbing over the aggregates of one join: their filters, function and column.

use std::cell::Cell;

use super::attribute::{Attribute, Query, Term};
use super::cut::{Cut, Domain, Kind, highest};
use super::examples::Examples;
use super::gain::{Entropy, Goal, Tally};
use super::grow::EXAMPLES_PER_STEP;
use super::joined::Joined;
use super::language::{function_bits, functions, route_bits};
use super::sweep::{Ladder, Sweep, split_gain};
use crate::tables::column::NULL;
use crate::tables::rules::{Bound, Function};

const MAX_FILTERS: usize = 4;
/// How many filters in a row may fail to pay for themselves.
const PATIENCE: usize = 2;
/// The most changes to an aggregate between two new filters.
const MAX_ADJUSTMENTS: usize = 12;
/// What it costs to say that another filter follows.
const FILTER_BITS: f64 = 1.0;
/// Each rung for counts is one more than the last, or this many times it.
const COUNT_RUNG_RATIO: f64 = 1.03;
/// When a filter is fitted again, so many counts on each side of its bound are rungs too.
const NEAR_COUNTS: i32 = 8;
/// The rungs that are spread evenly over other aggregates.
const EVEN_RUNGS: usize = 8;

/// An aggregate, in the positions of its join's features.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shape {
    filters: Vec<(usize, Cut)>,
    function: Function,
    measured: Option<usize>,
}

impl Shape {
    const COUNT: Self = Self {
        filters: Vec::new(),
        function: Function::Count,
        measured: None,
    };

    fn with(&self, feature: usize, cut: Cut) -> Self {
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
    entropy: &'a Entropy,
    weights: Vec<Tally>,
    all: Tally,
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

    fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    /// For each tuple, its group if it counts, and what it adds.
    fn tuples(&self, shape: &Shape) -> (Vec<u32>, Vec<f64>) {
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
    fn results(&self, function: Function, groups: &[u32], amounts: &[f64]) -> Vec<(f64, Tally)> {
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
    fn best_bound(&self, function: Function, results: &[(f64, Tally)]) -> (f64, usize) {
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

    /// Bounds that may suit the aggregate once it has another filter: close together near `near`,
    /// and for a sum also far below, since a filter shrinks it.
    fn rungs(&self, function: Function, results: &[(f64, Tally)], near: Option<f64>) -> Vec<f64> {
        let mut rungs = vec![f64::NEG_INFINITY];
        let Some(&(largest, _)) = results.last() else {
            return rungs;
        };
        if function == Function::Count {
            let counts = std::iter::successors(Some(1.0), |count: &f64| {
                Some((count * COUNT_RUNG_RATIO).floor().max(count + 1.0))
            });
            rungs.extend(counts.take_while(|&count| count <= largest));
            rungs.extend(near.into_iter().flat_map(|near| {
                (-NEAR_COUNTS..=NEAR_COUNTS)
                    .map(move |step| (near.ceil() + f64::from(step)).max(1.0))
            }));
            return ascending(rungs);
        }
        let between = |at: usize| {
            Some(
                results
                    .get(at.checked_sub(1)?)?
                    .0
                    .midpoint(results.get(at)?.0),
            )
        };
        let best = near
            .or_else(|| between(self.best_bound(function, results).1))
            .unwrap_or(largest);
        let centre = results.partition_point(|result| result.0 < best);
        let distances = (0..usize::BITS / 2)
            .map(|power| 1 << (2 * power))
            .take_while(|&distance| distance < results.len());
        let positions =
            distances.flat_map(|distance| [centre + distance, centre.saturating_sub(distance)]);
        let even = (1..EVEN_RUNGS).map(|part| part * results.len() / EVEN_RUNGS);
        rungs.extend(positions.chain(even).filter_map(between).chain([best]));
        if function == Function::Sum && near.is_none() {
            rungs.extend(
                (1..EVEN_RUNGS).map(|part| best * (part as f64 / EVEN_RUNGS as f64).powi(2)),
            );
        }
        ascending(rungs)
    }

    /// The `count` best shapes with one more filter, on one of `features`.
    fn filtered(
        &self,
        shape: &Shape,
        features: impl Iterator<Item = usize>,
        members: &[u32],
        near: Option<f64>,
        count: usize,
    ) -> Vec<Scored> {
        let (groups, amounts) = self.tuples(shape);
        let rungs = self.rungs(
            shape.function,
            &self.results(shape.function, &groups, &amounts),
            near,
        );
        let ladder = Ladder::new(shape.function, &rungs, &self.weights);
        let sweep = Sweep {
            ladder,
            groups: &groups,
            amounts: &amounts,
            entropy: self.entropy,
            all: self.all,
        };
        let active = groups.iter().filter(|&&group| group != NULL).count();
        let mut found = Vec::from_iter(features.filter_map(|at| {
            let own = &self.joined.features[at];
            self.spend(groups.len() / EXAMPLES_PER_STEP + 2 * active + own.feature.values.len());
            sweep
                .best_filter(own, members)
                .map(|(gain, cut)| (gain - own.feature.bits, at, cut))
        }));
        found.sort_by(|left, right| right.0.total_cmp(&left.0));
        found
            .into_iter()
            .take(count)
            .map(|(_, at, cut)| self.scored(shape.with(at, cut)))
            .collect()
    }

    fn extended(&self, shape: &Shape, count: usize) -> Vec<Scored> {
        self.filtered(shape, 0..self.joined.features.len(), &[], None, count)
    }

    /// The shapes with the same filters, and each function of each column at the end of the route.
    fn remeasured(&self, shape: &Shape) -> Vec<Scored> {
        let mut heads = vec![(Function::Count, None)];
        for (at, own) in self.joined.features.iter().enumerate() {
            if own.hop + 1 == self.joined.route.len()
                && matches!(own.feature.attribute, Attribute::Column(..))
            {
                heads.extend(
                    functions(own.feature.domain.kind)
                        .iter()
                        .map(|&function| (function, Some(at))),
                );
            }
        }
        let shapes = heads.into_iter().map(|(function, measured)| Shape {
            function,
            measured,
            ..shape.clone()
        });
        shapes.map(|shape| self.scored(shape)).collect()
    }

    /// Where a climb may start: the best aggregate with no filter, and the best counts with one.
    pub fn starts(&self) -> Vec<Scored> {
        if self.all.positive == 0 || self.all.negative == 0 {
            return Vec::new();
        }
        let mut starts = self.extended(&Shape::COUNT, 2);
        starts.extend(highest(self.remeasured(&Shape::COUNT)));
        starts
    }

    /// The best shape with one filter dropped or fitted again.
    fn refiltered(&self, shape: &Shape) -> Option<Scored> {
        let (groups, amounts) = self.tuples(shape);
        let results = self.results(shape.function, &groups, &amounts);
        let reaching = self.best_bound(shape.function, &results).1;
        let near = reaching
            .checked_sub(1)
            .map(|below| results[below].0.midpoint(results[reaching].0));
        let mut found = Vec::new();
        for position in 0..shape.filters.len() {
            let mut rest = shape.clone();
            let (at, cut) = rest.filters.remove(position);
            found.extend(self.filtered(&rest, at..at + 1, &[], near, 1));
            if let Cut::OneOf(members) = &cut {
                found.extend(self.filtered(&rest, at..at + 1, members, near, 1));
                for dropped in members.iter().filter(|_| members.len() > 1) {
                    let others = members.iter().copied().filter(|member| member != dropped);
                    found.push(self.scored(rest.with(at, Cut::OneOf(others.collect()))));
                }
            }
            // That no row is past a threshold may stand for a bound on the minimum or maximum.
            let own = &self.joined.features[at].feature;
            if matches!(own.attribute, Attribute::Column(..)) && own.domain.kind != Kind::Category {
                let extremes = [Function::Min, Function::Max];
                found.extend(extremes.map(|function| {
                    self.scored(Shape {
                        function,
                        measured: Some(at),
                        ..rest.clone()
                    })
                }));
            }
            found.push(self.scored(rest));
        }
        highest(found)
    }

    /// The best shape that is reached without another filter.
    pub fn adjusted(&self, mut best: Scored) -> Scored {
        for _ in 0..MAX_ADJUSTMENTS {
            let is_better = |other: &Scored| other.0 > best.0;
            match self
                .refiltered(&best.1)
                .filter(is_better)
                .or_else(|| highest(self.remeasured(&best.1)).filter(is_better))
            {
                Some(better) => best = better,
                None => break,
            }
        }
        best
    }

    pub fn climb(&self, start: Scored) -> Scored {
        let mut best = self.adjusted(start.clone());
        let mut shape = if best.0 > 0.0 {
            best.1.clone()
        } else {
            start.1
        };
        let mut failures = 0;
        for _ in 0..2 * MAX_FILTERS {
            if shape.filters.len() >= MAX_FILTERS || failures == PATIENCE {
                break;
            }
            let Some(longer) = self.extended(&shape, 1).pop() else {
                break;
            };
            shape = longer.1.clone();
            let adjusted = self.adjusted(longer);
            if adjusted.0 > best.0 {
                shape = adjusted.1.clone();
                best = adjusted;
            } else {
                failures += 1;
            }
        }
        best
    }
}

fn ascending(mut rungs: Vec<f64>) -> Vec<f64> {
    rungs.retain(|rung| !rung.is_nan());
    rungs.sort_by(f64::total_cmp);
    rungs.dedup();
    rungs
}
