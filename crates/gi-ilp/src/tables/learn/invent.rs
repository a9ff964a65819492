//! New features: the filtered aggregates that would help a list most.

use gi_core::Meter;
use gi_core::internal::threads;
use hashbrown::HashSet;

use super::attribute::{Attribute, Hop, Query, Term};
use super::examples::Examples;
use super::feature::Feature;
use super::gain::Goal;
use super::grow::narrowed;
use super::joined::{Joined, Joiner};
use super::language::route_bits;
use super::list::{Clause, List};
use super::shape::Climber;
use crate::tables::error::TableError;
use crate::tables::problem::Problem;

/// The values that all joins hold together, and that the join for one aggregate alone holds.
const JOINED_CELLS: usize = 3_000_000;
const OWN_CELLS: usize = 1_000_000;
/// A route that costs this many bits more gets half as much room.
const HALVING_BITS: f64 = 1.5;
/// For each goal, this many climbs are made, or as many as fit in [`CLIMBED_CELLS`].
const LEAST_CLIMBS: usize = 2;
const MAX_CLIMBS: usize = 10;
const CLIMBED_CELLS: usize = 1_000_000;
/// A start that falls this many bits short of its cost is not climbed from.
const HOPELESS_BITS: f64 = 10.0;
/// The features that one goal may add.
const MAX_PROPOSALS: usize = 3;
/// How many classes are each set against the rest, where the list has no rule yet.
const MAX_CLASS_GOALS: usize = 8;
/// Goals are searched side by side, this many between two looks at the budget.
const BATCH: usize = 4;

/// What a new feature should tell apart, and the aggregate that it might replace.
struct Request {
    goal: Goal,
    known: Option<Query>,
    /// A join with the terms of `known` alone, if that has room for more examples.
    own_join: Option<Joined>,
}

pub(super) struct Inventor<'a> {
    problem: &'a Problem<'a>,
    joiner: Joiner<'a>,
    joins: Vec<Joined>,
    /// Each goal that was searched, and the feature that it started from.
    searched: HashSet<(Goal, Option<usize>)>,
}

impl<'a> Inventor<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        examples: &Examples,
        meter: &Meter,
    ) -> Result<Self, TableError> {
        let joiner = Joiner::new(problem);
        let routes = problem.routes();
        let share = |route: &Vec<Hop>| (-route_bits(route) / HALVING_BITS).exp2();
        let shares: f64 = routes.iter().map(share).sum();
        let mut joins = Vec::new();
        for route in &routes {
            let of_hop = |hop: usize| {
                problem
                    .attributes(&route[..=hop])
                    .into_iter()
                    .map(move |attribute| Term { hop, attribute })
            };
            let terms = (0..route.len()).flat_map(of_hop).collect();
            let cells = (JOINED_CELLS as f64 * share(route) / shares) as usize;
            joins.push(joiner.join(route, terms, &examples.rows, cells, meter)?);
        }
        joins.retain(|joined| joined.group_count > 1);
        Ok(Self {
            problem,
            joiner,
            joins,
            searched: HashSet::new(),
        })
    }

    /// Adds features that may improve `list`, and tells whether there are any.
    pub fn add_features(
        &mut self,
        examples: &mut Examples,
        list: &List,
        meter: &Meter,
    ) -> Result<bool, TableError> {
        let known = examples.features.len();
        let mut goals = goals(examples, list);
        goals.retain(|goal| {
            !self.joins.is_empty() && goal.0.is_mixed() && self.searched.insert(goal.clone())
        });
        for batch in goals.chunks(BATCH) {
            let requests = batch
                .iter()
                .map(|(goal, feature)| self.request(examples, goal, *feature, meter));
            let mut requests = requests.collect::<Result<Vec<_>, _>>()?;
            let joins = &self.joins;
            for (proposals, steps) in
                threads::map(&mut requests, |request| propose(joins, examples, request))
            {
                for (attribute, bits) in proposals {
                    if examples
                        .features
                        .iter()
                        .all(|feature| feature.attribute != attribute)
                    {
                        let feature =
                            Feature::new(self.problem, attribute, bits, &examples.rows, meter)?;
                        examples.features.push(feature);
                    }
                }
                meter.spend(steps as u64)?;
            }
            meter.report("features", examples.features.len() as u64, None);
        }
        Ok(examples.features.len() > known)
    }

    fn request(
        &self,
        examples: &Examples,
        goal: &Goal,
        feature: Option<usize>,
        meter: &Meter,
    ) -> Result<Request, TableError> {
        let known = feature
            .and_then(|at| examples.features[at].attribute.query())
            .cloned();
        let is_partial = |query: &&Query| {
            let is_whole = |joined: &Joined| {
                joined.route == query.route && joined.group_of_example.len() == examples.rows.len()
            };
            !query.filters.is_empty() && !self.joins.iter().any(is_whole)
        };
        let own_join = known.as_ref().filter(is_partial).map(|query| {
            let terms = query
                .filters
                .iter()
                .map(|filter| &filter.0)
                .chain(query.measured.as_deref());
            self.joiner.join(
                &query.route,
                terms.cloned().collect(),
                &examples.rows,
                OWN_CELLS,
                meter,
            )
        });
        Ok(Request {
            goal: goal.clone(),
            own_join: own_join.transpose()?,
            known,
        })
    }
}

/// The places in a list where a better feature would tell, each with the aggregate that is there now.
fn goals(examples: &Examples, list: &List) -> Vec<(Goal, Option<usize>)> {
    let is_aggregate = |feature: &usize| examples.features[*feature].attribute.query().is_some();
    let mut goals = Vec::new();
    for (position, clause) in list.clauses.iter().enumerate() {
        let goal = list.goal(examples, position);
        for (at, literal) in clause.literals.iter().enumerate() {
            goals.push((
                narrowed(&goal, &clause.literals, Some(at)),
                Some(literal.feature).filter(is_aggregate),
            ));
        }
        goals.push((narrowed(&goal, &clause.literals, None), None));
        // Several aggregates, in one clause or in several, may stand in for one that is not known yet.
        let plain = clause
            .literals
            .iter()
            .filter(|literal| !is_aggregate(&literal.feature));
        let plain = Clause {
            literals: plain.cloned().collect(),
            class: clause.class,
        };
        let covered = plain.covered(&list.reaching(examples, position));
        goals.push((
            Goal::of_class(&examples.classes[clause.class], &covered),
            None,
        ));
    }
    let left = list.reaching(examples, list.clauses.len());
    let classes = examples.classes_in(&left);
    // Of two classes, each is the rest of the other.
    for &class in classes
        .iter()
        .skip(usize::from(classes.len() == 2))
        .take(MAX_CLASS_GOALS)
    {
        goals.push((Goal::of_class(&examples.classes[class], &left), None));
    }
    goals
}

/// The best aggregates for a request with their costs, and the steps that finding them took.
fn propose(
    joins: &[Joined],
    examples: &Examples,
    request: &Request,
) -> (Vec<(Attribute, f64)>, usize) {
    let climber = |joined| Climber::new(joined, examples, &request.goal);
    let climbers = Vec::from_iter(joins.iter().map(climber));
    // A join that holds a part of the examples shows that part of the gain.
    let scaled = |climber: &Climber, score: f64| {
        let scale = examples.rows.len() as f64 / climber.joined.group_of_example.len() as f64;
        if score > 0.0 { score * scale } else { score }
    };
    let mut starts = Vec::new();
    for climber in &climbers {
        starts.extend(
            climber
                .starts()
                .into_iter()
                .map(|start| (scaled(climber, start.0), climber, start)),
        );
    }
    starts.retain(|start| start.0 > -HOPELESS_BITS);
    starts.sort_by(|left, right| right.0.total_cmp(&left.0));
    let mut found = Vec::new();
    let mut cells = 0;
    for (_, climber, start) in starts.into_iter().take(MAX_CLIMBS) {
        cells += climber.joined.cells();
        if found.len() >= LEAST_CLIMBS && cells > CLIMBED_CELLS {
            break;
        }
        let (score, shape) = climber.climb(start);
        found.push((scaled(climber, score), climber.attribute(&shape)));
    }
    found.retain(|found| found.0 > 0.0);
    found.sort_by(|left, right| right.0.total_cmp(&left.0));
    found.dedup_by(|next, kept| next.1 == kept.1);
    let mut proposals = Vec::from_iter(found.into_iter().take(MAX_PROPOSALS).map(|found| found.1));
    let own = request.own_join.as_ref().map(climber);
    if let Some(known) = &request.known {
        for climber in climbers
            .iter()
            .chain(&own)
            .filter(|climber| climber.joined.route == known.route)
        {
            let climbed = climber
                .shape_of(known)
                .map(|shape| climber.climb(climber.scored(shape)));
            proposals.extend(climbed.map(|(_, shape)| climber.attribute(&shape)));
        }
    }
    (
        proposals,
        climbers
            .iter()
            .chain(&own)
            .map(|climber| climber.steps.get())
            .sum(),
    )
}
