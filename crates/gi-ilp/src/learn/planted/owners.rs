//! Which example each fact belongs to.
//!
//! A fact in an example's body is its own. A fact of the shared background belongs to the example
//! that one of its columns leads to: that column holds the example's name, as in `p(Scene,X,Y)`, or
//! something that only that example has, as in `has(Scene,X), p(X,Y)`.

use std::cmp::Reverse;

use gi_core::Stop;
use hashbrown::{HashMap, HashSet};

use crate::learn::space::{Id, Space};
use crate::store::{Pred, Relation, Value};

/// The most rounds of following constants, and the most columns that are followed.
const MAX_ROUNDS: usize = 8;
const MAX_ROUTES: usize = 8;
/// A column is followed if this share of its facts agree on whose each constant is.
const EXCLUSIVE: f64 = 0.9;
/// The facts of a relation that are looked at to see whether its columns agree.
const AGREEMENT_SAMPLE: usize = 64;
/// How many facts are looked up in one step.
const LOOKUPS_PER_STEP: usize = 4;

/// A column of one of the [`Owned`] relations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Column {
    pub relation: usize,
    pub position: usize,
}

/// Where the constants come from that say whose a fact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// This argument of the target.
    Head(usize),
    /// A column of a relation that was reached earlier.
    Column(Column),
}

/// The argument of a relation that says whose each fact is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub position: usize,
    pub origin: Origin,
}

/// A relation, and how its facts are tied to examples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub pred: Pred,
    pub arity: usize,
    /// Facts in the examples' bodies need none.
    pub key: Option<Key>,
}

impl Source {
    pub(super) fn is_key(self, position: usize) -> bool {
        self.key.is_some_and(|key| key.position == position)
    }
}

/// The facts of one relation that belong to some example.
#[derive(Debug)]
pub(super) struct Owned<'s> {
    pub source: Source,
    pub rows: Vec<(Id, &'s [Value])>,
}

/// The example that each constant of one origin leads to.
struct Route {
    origin: Origin,
    owners: HashMap<Value, Id>,
}

impl Route {
    /// The facts of `relation` whose argument at `position` leads to an example.
    fn follow<'s>(&self, pred: Pred, relation: &'s Relation, position: usize) -> Claim<'s> {
        let owner = |row: &'s [Value]| Some((*self.owners.get(&row[position])?, row));
        let rows = Vec::from_iter(relation.rows().filter_map(owner));
        let examples = HashSet::<Id>::from_iter(rows.iter().map(|row| row.0)).len();
        let agrees = |(id, row): &&(Id, &[Value])| {
            let mut others = row.iter().filter(|value| **value != row[position]);
            others.any(|value| self.owners.get(value) == Some(id))
        };
        let stride = rows.len().div_ceil(AGREEMENT_SAMPLE).max(1);
        let sample = rows.iter().step_by(stride);
        let agreement = sample.clone().filter(agrees).count() as f64 / sample.len().max(1) as f64;
        let source = Source {
            pred,
            arity: relation.arity(),
            key: Some(Key {
                position,
                origin: self.origin,
            }),
        };
        Claim {
            reach: examples as f64 * rows.len() as f64 / relation.len().max(1) as f64,
            examples,
            agreement,
            owned: Owned { source, rows },
        }
    }
}

/// One way to share a relation out among the examples.
///
/// Where scenes, objects and measurements are all numbers, a wrong column leads to examples too.
/// But it leads to fewer of them, or the other columns of its facts lead elsewhere.
struct Claim<'s> {
    owned: Owned<'s>,
    /// The examples that get some fact.
    examples: usize,
    /// Their number, times the share of the facts that get an example.
    reach: f64,
    /// The share of those facts in which another constant leads to the same example.
    agreement: f64,
}

impl Claim<'_> {
    fn strength(&self) -> f64 {
        self.reach * (1.0 + self.agreement)
    }
}

/// The relations of the language, as far as their facts belong to examples.
pub(super) fn owned_relations<'s>(space: &'s Space<'_>) -> Result<Vec<Owned<'s>>, Stop> {
    let schemas = space.language.schemas.iter();
    let mut preds: Vec<_> = schemas
        .filter(|schema| schema.positive && schema.pred != space.task.target)
        .map(|schema| (schema.pred, schema.slots.len()))
        .collect();
    preds.sort_unstable();
    preds.dedup();

    let mut routes = Vec::from_iter(head_route(space));
    let mut owned = Vec::new();
    let mut shared = Vec::new();
    for (pred, arity) in preds {
        let background = space.task.background.relation(pred);
        if is_mostly_in_bodies(space, pred, background.map_or(0, Relation::len)) {
            owned.push(from_bodies(space, pred, arity));
        } else {
            shared.extend(background.map(|rows| (pred, rows)));
        }
    }
    let mut followed = 0;
    for _ in 0..MAX_ROUNDS {
        if shared.is_empty() {
            break;
        }
        add_routes(&owned, followed, &mut routes);
        followed = owned.len();
        owned.extend(claim(space, &routes, &mut shared)?);
        if owned.len() == followed {
            break;
        }
    }
    Ok(owned)
}

/// The argument of the target that tells most examples apart.
fn head_route(space: &Space<'_>) -> Option<Route> {
    let route = |position: usize| {
        // In reverse, so that the first example with a name keeps it.
        let ids = space.everything().into_iter().rev();
        Route {
            origin: Origin::Head(position),
            owners: ids
                .map(|id| (space.example(id).head[position], id))
                .collect(),
        }
    };
    (0..space.task.target().1)
        .map(route)
        .min_by_key(|route| Reverse(route.owners.len()))
}

/// An example with a body also has the background's facts, of which there are `shared`.
fn is_mostly_in_bodies(space: &Space<'_>, pred: Pred, shared: usize) -> bool {
    let bodies = space
        .examples
        .iter()
        .filter_map(|example| example.facts.as_ref());
    let lengths = bodies.filter_map(|facts| Some(facts.relation(pred)?.len()));
    let own: usize = lengths.map(|len| len.saturating_sub(shared)).sum();
    own > shared * space.examples.len()
}

/// A body's facts may repeat the name in its head.
fn from_bodies<'s>(space: &'s Space<'_>, pred: Pred, arity: usize) -> Owned<'s> {
    let mut rows = Vec::new();
    for id in space.everything() {
        let own = space.facts(id).relation(pred).into_iter();
        rows.extend(own.flat_map(Relation::rows).map(|row| (id, row)));
    }
    let repeats = |(position, argument): (usize, usize), &(id, row): &(Id, &[Value])| {
        row[position] == space.example(id).head[argument]
    };
    let places = (0..arity)
        .flat_map(|position| (0..space.task.target().1).map(move |argument| (position, argument)));
    let counted =
        places.map(|place| (rows.iter().filter(|row| repeats(place, row)).count(), place));
    let place = counted.max().filter(|(count, _)| 2 * count > rows.len());
    let key = place.map(|(_, place @ (position, argument))| {
        rows.retain(|row| repeats(place, row));
        Key {
            position,
            origin: Origin::Head(argument),
        }
    });
    Owned {
        source: Source { pred, arity, key },
        rows,
    }
}

/// Adds a route for each column, of the relations from `first` on, that has new constants which
/// belong to one example each.
fn add_routes(owned: &[Owned<'_>], first: usize, routes: &mut Vec<Route>) {
    let mut candidates = Vec::new();
    for (relation, own) in owned.iter().enumerate().skip(first) {
        for position in (0..own.source.arity).filter(|&position| !own.source.is_key(position)) {
            let mut owners = HashMap::new();
            let rows = own.rows.iter();
            let agreeing =
                rows.filter(|(id, row)| owners.entry(row[position]).or_insert(*id) == id);
            if agreeing.count() as f64 >= EXCLUSIVE * own.rows.len() as f64 {
                let origin = Origin::Column(Column { relation, position });
                candidates.push((own.source.arity, Route { origin, owners }));
            }
        }
    }
    // The fullest and plainest list of an example's objects comes first.
    candidates.sort_by_key(|(arity, route)| (Reverse(route.owners.len()), *arity));
    for (_, route) in candidates {
        let is_known = |(value, id): &(&Value, &Id)| {
            routes
                .iter()
                .any(|known| known.owners.get(*value) == Some(*id))
        };
        if routes.len() < MAX_ROUTES
            && 2 * route.owners.iter().filter(is_known).count() < route.owners.len()
        {
            routes.push(route);
        }
    }
}

/// Takes out of `shared` the relations that `routes` lead to best. The others wait, since a route
/// may reach a few facts by accident, as where scenes and objects are both numbered from 1.
fn claim<'s>(
    space: &Space<'_>,
    routes: &[Route],
    shared: &mut Vec<(Pred, &'s Relation)>,
) -> Result<Vec<Owned<'s>>, Stop> {
    let least_examples = space.task.positive_count() / 2;
    let mut claims = Vec::new();
    for &(pred, relation) in shared.iter() {
        let lookups = routes.len() * relation.values().len();
        space.meter.spend((lookups / LOOKUPS_PER_STEP) as u64)?;
        let ways = routes.iter().flat_map(|route| {
            (0..relation.arity()).map(move |position| route.follow(pred, relation, position))
        });
        let best = ways.min_by(|a, b| b.strength().total_cmp(&a.strength()));
        claims.extend(best.filter(|claim| claim.examples > least_examples));
    }
    let best_reach = claims.iter().map(|claim| claim.reach).fold(0.0, f64::max);
    claims.retain(|claim| 2.0 * claim.reach >= best_reach);
    let owned = Vec::from_iter(claims.into_iter().map(|claim| claim.owned));
    let claimed: HashSet<Pred> = owned.iter().map(|own| own.source.pred).collect();
    shared.retain(|(pred, _)| !claimed.contains(pred));
    Ok(owned)
}
