//! The values that a rule can test for a row, and the conditions that those tests are.

use super::cut::{Cut, Kind};
use crate::tables::cell::{self, Scale};
use crate::tables::column::Column;
use crate::tables::problem::Problem;
use crate::tables::rules::{Bound, Condition, Function, Join, Relation, Test};
use crate::tables::schema::Role;

/// Positions of links, each followed from a row to the row that it refers to.
pub(super) type Parents = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ColumnId {
    pub table: usize,
    pub position: usize,
}

/// One value for each row of a table.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Attribute {
    /// 0 if the parents are there.
    Presence(Parents),
    Column(Parents, ColumnId),
    /// The sign of the difference between two columns. The right one is past `link`, if there is one.
    Comparison {
        parents: Parents,
        left: ColumnId,
        link: Option<usize>,
        right: ColumnId,
    },
    Aggregate(Query),
}

/// From a row to its `parents`, and then to all the rows that refer to that one by `link`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hop {
    pub parents: Parents,
    pub link: usize,
}

/// An attribute of the rows that a hop of a query reaches.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub hop: usize,
    pub attribute: Attribute,
}

/// An aggregate over the join along a route, which has one hop or more.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Query {
    pub route: Vec<Hop>,
    pub filters: Vec<(Term, Cut)>,
    pub function: Function,
    /// A column, unless the function counts.
    pub measured: Option<Box<Term>>,
}

impl Query {
    /// That the maximum is above a bound reads better as that some row is, and the minimum likewise.
    fn as_existence(&self, cut: &Cut) -> Option<Self> {
        let Cut::Bound(bound) = cut else { return None };
        let is_outward = matches!(
            (self.function, bound.relation),
            (Function::Max, Relation::AtLeast | Relation::Greater)
                | (Function::Min, Relation::AtMost | Relation::Less)
        );
        let measured = self.measured.as_deref().filter(|_| is_outward)?;
        Some(Self {
            route: self.route.clone(),
            filters: [&self.filters[..], &[(measured.clone(), cut.clone())]].concat(),
            function: Function::Count,
            measured: None,
        })
    }
}

impl Attribute {
    pub fn parents(&self) -> &[usize] {
        match self {
            Self::Presence(parents)
            | Self::Column(parents, _)
            | Self::Comparison { parents, .. } => parents,
            Self::Aggregate(query) => &query.route[0].parents,
        }
    }

    pub fn query(&self) -> Option<&Query> {
        match self {
            Self::Aggregate(query) => Some(query),
            _ => None,
        }
    }
}

impl Kind {
    pub fn scale(self) -> Scale {
        if self == Self::Date {
            Scale::Date
        } else {
            Scale::Number
        }
    }
}

impl<'a> Problem<'a> {
    pub(super) fn column(&self, id: ColumnId) -> &'a Column {
        &self.tables.tables[id.table].columns[id.position]
    }

    pub(super) fn column_kind(&self, id: ColumnId) -> Kind {
        match self.schema.roles[id.table][id.position] {
            Role::Number => Kind::Number,
            Role::Date => Kind::Date,
            _ => Kind::Category,
        }
    }

    pub(super) fn kind(&self, attribute: &Attribute) -> Kind {
        match attribute {
            Attribute::Presence(_) | Attribute::Comparison { .. } => Kind::Number,
            Attribute::Column(_, id) => self.column_kind(*id),
            Attribute::Aggregate(query) => self.query_kind(query),
        }
    }

    pub(super) fn query_kind(&self, query: &Query) -> Kind {
        query
            .measured
            .as_ref()
            .map_or(Kind::Count, |term| self.kind(&term.attribute))
    }

    /// Adds to `conditions` that the attribute passes `cut`.
    pub(super) fn add_condition(
        &self,
        conditions: &mut Vec<Condition>,
        attribute: &Attribute,
        cut: &Cut,
    ) {
        if let Some(query) = attribute.query().and_then(|query| query.as_existence(cut)) {
            return self.add_condition(
                conditions,
                &Attribute::Aggregate(query),
                &Cut::Bound(Bound::SOME),
            );
        }
        let conditions = self.under_parents(conditions, attribute.parents());
        let name = |id: &ColumnId| self.column(*id).name.clone();
        match (attribute, cut) {
            (Attribute::Column(_, id), _) => {
                conditions.push(Condition::Test(name(id), self.test(*id, cut)))
            }
            (
                Attribute::Comparison {
                    left, link, right, ..
                },
                _,
            ) => {
                let agrees = |relation: &Relation| {
                    [-1.0, 0.0, 1.0]
                        .into_iter()
                        .all(|sign| relation.holds(sign, 0.0) == cut.holds(sign))
                };
                conditions.extend(Relation::ALL.into_iter().find(agrees).map(|relation| {
                    Condition::Compare {
                        left: name(left),
                        scale: self.column_kind(*left).scale(),
                        relation,
                        key: link.map(|link| self.schema.links[link].key.clone()),
                        right: name(right),
                    }
                }));
            }
            (Attribute::Aggregate(query), &Cut::Bound(bound)) => {
                let key = self.schema.links[query.route[0].link].key.clone();
                let inner = self.query_conditions(query);
                conditions.push(
                    if query.function == Function::Count && bound == Bound::SOME {
                        Condition::Join(
                            Join {
                                key,
                                to_parent: false,
                            },
                            inner,
                        )
                    } else {
                        let scale = self.query_kind(query).scale();
                        Condition::Aggregate {
                            key,
                            conditions: inner,
                            function: query.function,
                            scale,
                            bound,
                        }
                    },
                );
            }
            // Joining the parents says all.
            _ => {}
        }
    }

    /// The conditions on the rows that the first hop reaches.
    pub(super) fn query_conditions(&self, query: &Query) -> Vec<Condition> {
        let mut deeper = Vec::new();
        for at in (0..query.route.len()).rev() {
            let mut conditions = Vec::new();
            for (term, cut) in query.filters.iter().filter(|filter| filter.0.hop == at) {
                self.add_condition(&mut conditions, &term.attribute, cut);
            }
            if let Some(Term {
                hop,
                attribute: Attribute::Column(parents, id),
            }) = query.measured.as_deref()
                && *hop == at
            {
                self.under_parents(&mut conditions, parents)
                    .push(Condition::Measured(self.column(*id).name.clone()));
            }
            if let Some(next) = query.route.get(at + 1) {
                let join = Join {
                    key: self.schema.links[next.link].key.clone(),
                    to_parent: false,
                };
                self.under_parents(&mut conditions, &next.parents)
                    .push(Condition::Join(join, deeper));
            }
            deeper = conditions;
        }
        deeper
    }

    /// The conditions on the last of `parents`, which are joined once however often they are tested.
    fn under_parents<'c>(
        &self,
        conditions: &'c mut Vec<Condition>,
        parents: &[usize],
    ) -> &'c mut Vec<Condition> {
        let Some((&link, rest)) = parents.split_first() else {
            return conditions;
        };
        let join = Join {
            key: self.schema.links[link].key.clone(),
            to_parent: true,
        };
        let known = conditions
            .iter()
            .position(|condition| matches!(condition, Condition::Join(own, _) if *own == join));
        let at = known.unwrap_or_else(|| {
            conditions.push(Condition::Join(join, Vec::new()));
            conditions.len() - 1
        });
        match &mut conditions[at] {
            Condition::Join(_, inner) => self.under_parents(inner, rest),
            _ => unreachable!("a join was found or put here"),
        }
    }

    fn test(&self, id: ColumnId, cut: &Cut) -> Test {
        let column = self.column(id);
        let text = |code: u32| cell::category(column.text_of_code(code).unwrap_or_default());
        let one_of = |mut texts: Vec<&str>| {
            texts.sort_unstable();
            texts.dedup();
            Test::OneOf(texts.into_iter().map(Into::into).collect())
        };
        // Only a test that names `NA` passes it, so where that is a value, all values are named.
        let is_known = column.knows();
        let has_na = column
            .texts()
            .any(|text| is_known(text) && cell::is_missing(text));
        let others = |other: Option<&str>| {
            one_of(
                column
                    .texts()
                    .filter(|text| is_known(text) && Some(*text) != other)
                    .collect(),
            )
        };
        match cut {
            Cut::Bound(bound) => Test::Bound(self.column_kind(id).scale(), *bound),
            Cut::OneOf(codes) => one_of(codes.iter().map(|&code| text(code)).collect()),
            Cut::Known if has_na => others(None),
            Cut::Known => Test::Known,
            Cut::Not(code) if has_na => others(Some(text(*code))),
            Cut::Not(code) => Test::Not(text(*code).into()),
        }
    }
}
