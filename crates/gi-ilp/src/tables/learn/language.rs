//! The attributes and routes that the keys allow, and what each costs to name.

use super::attribute::{Attribute, ColumnId, Hop, Parents, Query, Term};
use super::cut::Kind;
use crate::tables::problem::Problem;
use crate::tables::rules::Function;

/// The most keys between the target's row and a column that is tested.
const MAX_JOINS: usize = 5;
/// The most keys between the target's row and the rows that are aggregated.
const MAX_ROUTE_JOINS: usize = 4;
/// The nearest this many chains of parents of a row, and routes, are tried.
const MAX_CHAINS: usize = 64;
const MAX_ROUTES: usize = 64;
/// The most attributes of a row that are no columns.
const MAX_COMPUTED: usize = 256;
/// Two tables with more pairs of numbers, or of dates, than this have none of them compared.
const MAX_PAIRS: usize = 36;

const PARENT_BITS: f64 = 1.5;
const CHILD_BITS: f64 = 2.5;
/// What it costs to come back by the key that was just followed.
const RETURN_BITS: f64 = 1.5;
const FUNCTION_BITS: f64 = 2.0;
const COMPARISON_BITS: f64 = 2.0;

fn joins(route: &[Hop]) -> usize {
    route.iter().map(|hop| hop.parents.len() + 1).sum()
}

pub(super) fn route_bits(route: &[Hop]) -> f64 {
    let bits = |hop: &Hop| {
        let returns = hop.parents.last() == Some(&hop.link);
        PARENT_BITS * hop.parents.len() as f64
            + CHILD_BITS
            + if returns { RETURN_BITS } else { 0.0 }
    };
    route.iter().map(bits).sum()
}

/// The functions that take values of this kind.
pub(super) fn functions(kind: Kind) -> &'static [Function] {
    match kind {
        Kind::Number => &[Function::Sum, Function::Min, Function::Max],
        Kind::Date => &[Function::Min, Function::Max],
        Kind::Category | Kind::Count => &[],
    }
}

pub(super) fn function_bits(function: Function) -> f64 {
    if function == Function::Count {
        0.0
    } else {
        FUNCTION_BITS
    }
}

impl Problem<'_> {
    fn tested_columns(&self, table: usize) -> impl Iterator<Item = ColumnId> + Clone {
        let roles = self.schema.roles[table].iter().enumerate();
        roles
            .filter(|role| role.1.is_tested())
            .map(move |(position, _)| ColumnId { table, position })
    }

    fn links_from(&self, child: usize) -> impl Iterator<Item = usize> {
        (0..self.schema.links.len()).filter(move |&link| self.schema.links[link].child == child)
    }

    fn links_to(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.schema.links.len()).filter(move |&link| self.schema.links[link].parent == parent)
    }

    /// The chains of up to `most` parents from the end of `route`, the shortest first, each with its table.
    fn chains(&self, route: &[Hop], most: usize) -> Vec<(Parents, usize)> {
        let arrival = route.last().map(|hop| hop.link);
        let start = arrival.map_or(self.home, |link| self.schema.links[link].child);
        let mut chains = vec![(Parents::new(), start)];
        let mut next = 0;
        while let Some((chain, table)) = chains
            .get(next)
            .filter(|chain| chain.0.len() < most)
            .cloned()
        {
            // The key by which the row was reached only leads back.
            let links = self
                .links_from(table)
                .filter(|&link| !chain.is_empty() || Some(link) != arrival);
            chains.extend(links.map(|link| {
                (
                    [&chain[..], &[link]].concat(),
                    self.schema.links[link].parent,
                )
            }));
            chains.truncate(MAX_CHAINS);
            next += 1;
        }
        chains
    }

    /// The routes to rows that may be aggregated, the cheapest first.
    pub(super) fn routes(&self) -> Vec<Vec<Hop>> {
        let mut routes = vec![Vec::new()];
        let mut next = 0;
        while let Some(route) = routes.get(next).cloned() {
            if let Some(most) = MAX_ROUTE_JOINS.checked_sub(joins(&route) + 1) {
                for (parents, table) in self.chains(&route, most) {
                    let hops = self.links_to(table).map(|link| Hop {
                        parents: parents.clone(),
                        link,
                    });
                    routes.extend(hops.map(|hop| [&route[..], &[hop]].concat()));
                }
            }
            routes.sort_by(|left, right| route_bits(left).total_cmp(&route_bits(right)));
            routes.truncate(1 + MAX_ROUTES);
            next += 1;
        }
        routes.split_off(1)
    }

    /// The attributes of the rows at the end of `route`, with no filters in their aggregates.
    pub(super) fn attributes(&self, route: &[Hop]) -> Vec<Attribute> {
        let mut columns = Vec::new();
        let mut computed = Vec::new();
        for (parents, table) in self.chains(route, MAX_JOINS - joins(route)) {
            columns.extend(
                self.tested_columns(table)
                    .map(|id| Attribute::Column(parents.clone(), id)),
            );
            if !parents.is_empty() {
                computed.push(Attribute::Presence(parents.clone()));
            }
            // Under an aggregate, only what is near is worth its time.
            if route.is_empty()
                || (parents.len() <= 1 && joins(route) + parents.len() < MAX_ROUTE_JOINS)
            {
                computed.extend(self.aggregates(&parents, table, route.is_empty()));
            }
            if route.is_empty() || parents.is_empty() {
                computed.extend(self.comparisons(&parents, table, route.is_empty()));
            }
        }
        computed.sort_by(|left, right| self.bits(left).total_cmp(&self.bits(right)));
        computed.truncate(MAX_COMPUTED);
        [columns, computed].concat()
    }

    /// Under an aggregate, a bound on a minimum or maximum says little that a longer route does not.
    fn aggregates(&self, parents: &Parents, table: usize, has_extremes: bool) -> Vec<Attribute> {
        let mut all = Vec::new();
        for link in self.links_to(table) {
            let mut add = |function, measured| {
                let route = vec![Hop {
                    parents: parents.clone(),
                    link,
                }];
                all.push(Attribute::Aggregate(Query {
                    route,
                    filters: Vec::new(),
                    function,
                    measured,
                }));
            };
            add(Function::Count, None);
            for id in self.tested_columns(self.schema.links[link].child) {
                let functions = functions(self.column_kind(id)).iter();
                for &function in
                    functions.filter(|&&function| has_extremes || function == Function::Sum)
                {
                    add(
                        function,
                        Some(Box::new(Term {
                            hop: 0,
                            attribute: Attribute::Column(Parents::new(), id),
                        })),
                    );
                }
            }
        }
        all
    }

    /// Numbers are compared with those of a parent only `with_parents`, and dates always.
    fn comparisons(&self, parents: &Parents, table: usize, with_parents: bool) -> Vec<Attribute> {
        let mut all = Vec::new();
        for link in [None].into_iter().chain(self.links_from(table).map(Some)) {
            let other = link.map_or(table, |link| self.schema.links[link].parent);
            let has_numbers = link.is_none() || (with_parents && parents.is_empty());
            for kind in [Kind::Date]
                .into_iter()
                .chain(has_numbers.then_some(Kind::Number))
            {
                let columns = |table| {
                    self.tested_columns(table)
                        .filter(move |&id| self.column_kind(id) == kind)
                };
                let pairs =
                    columns(table).flat_map(|left| columns(other).map(move |right| (left, right)));
                let pairs =
                    pairs.filter(|(left, right)| link.is_some() || left.position < right.position);
                let pairs = Vec::from_iter(pairs.take(MAX_PAIRS + 1));
                if pairs.len() <= MAX_PAIRS {
                    all.extend(
                        pairs
                            .into_iter()
                            .map(|(left, right)| Attribute::Comparison {
                                parents: parents.clone(),
                                left,
                                link,
                                right,
                            }),
                    );
                }
            }
        }
        all
    }

    /// The bits that name an attribute which has no filters.
    pub(super) fn bits(&self, attribute: &Attribute) -> f64 {
        let column_bits =
            |id: &ColumnId| (1.0 + self.tested_columns(id.table).count() as f64).log2();
        let parent_bits = PARENT_BITS * attribute.parents().len() as f64;
        match attribute {
            Attribute::Presence(_) => parent_bits,
            Attribute::Column(_, id) => parent_bits + column_bits(id),
            Attribute::Comparison {
                left, link, right, ..
            } => {
                parent_bits
                    + COMPARISON_BITS
                    + column_bits(left)
                    + link.map_or(0.0, |_| PARENT_BITS)
                    + column_bits(right)
            }
            Attribute::Aggregate(query) => {
                let measured = query
                    .measured
                    .as_ref()
                    .map_or(0.0, |term| self.bits(&term.attribute));
                route_bits(&query.route) + function_bits(query.function) + measured
            }
        }
    }
}
