//! Hill climbing over the aggregates of one join: their filters, function and column.

use super::attribute::Attribute;
use super::cut::{Cut, Kind, highest};
use super::gain::Tally;
use super::grow::EXAMPLES_PER_STEP;
use super::language::functions;
use super::shape::{Climber, Scored, Shape};
use super::sweep::{Ladder, Sweep};
use crate::tables::column::NULL;
use crate::tables::rules::Function;

const MAX_FILTERS: usize = 4;
/// How many filters in a row may fail to pay for themselves.
const PATIENCE: usize = 2;
/// The most changes to an aggregate between two new filters.
const MAX_ADJUSTMENTS: usize = 12;
/// Each rung for counts is one more than the last, or this many times it.
const COUNT_RUNG_RATIO: f64 = 1.03;
/// When a filter is fitted again, so many counts on each side of its bound are rungs too.
const NEAR_COUNTS: i32 = 8;
/// The rungs that are spread evenly over other aggregates.
const EVEN_RUNGS: usize = 8;

impl Climber<'_> {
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
