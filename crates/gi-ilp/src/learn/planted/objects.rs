//! Which columns hold the objects that an example's relations connect.
//!
//! Types cannot tell: a bias may have only one, and a single stray fact joins two inferred ones.
//! So it goes by what most of a column's constants are.

use hashbrown::{HashMap, HashSet};

use super::owners::{Column, Origin, Owned};
use crate::learn::space::{Id, Space};
use crate::store::Value;

/// The positives that are looked at.
const SAMPLE: usize = 24;
/// Wider relations are tables of attributes.
const MAX_ARITY: usize = 16;
/// Two columns of a relation connect like with like if they share this much of their constants.
const LEAST_OVERLAP: f64 = 0.2;
/// A column of objects shares constants with the model column nearly as well as that one's partner does.
const RELATIVE_OVERLAP: f64 = 0.8;
/// It also has this share of the distinct constants that uniform draws would give.
const LEAST_SPREAD: f64 = 0.6;

/// What one column holds in the sample.
struct Contents {
    column: Column,
    constants: HashSet<(Id, Value)>,
    rows: usize,
}

impl Contents {
    /// The share of its constants that `other` has too.
    fn within(&self, other: &Self) -> f64 {
        self.constants.intersection(&other.constants).count() as f64
            / self.constants.len().max(1) as f64
    }
}

#[derive(Debug)]
pub(super) struct Objects {
    /// For each relation, the positions that hold objects.
    pub positions: Vec<Vec<usize>>,
    /// The column that lists the most objects, of the relations that have just one such column.
    pub list: Option<Column>,
}

impl Objects {
    /// `None` if no relation connects objects of one kind.
    pub(super) fn find(space: &Space<'_>, owned: &[Owned<'_>]) -> Option<Self> {
        let positives = space.of_class(&space.everything(), true);
        let stride = positives.len().div_ceil(SAMPLE).max(1);
        let sample: HashSet<Id> = positives.into_iter().step_by(stride).collect();
        let relations: Vec<_> = (0..owned.len())
            .map(|relation| contents_of(owned, relation, &sample))
            .collect();
        let (model, partner_overlap) = model_column(&relations)?;

        let domain = model.constants.len() as f64;
        let holds_objects = |contents: &&Contents| {
            let uniform = domain * (1.0 - (-(contents.rows as f64) / domain).exp());
            contents.within(model) >= RELATIVE_OVERLAP * partner_overlap
                && contents.constants.len() as f64 >= LEAST_SPREAD * uniform
        };
        let columns: Vec<Vec<&Contents>> = relations
            .iter()
            .map(|relation| relation.iter().filter(holds_objects).collect())
            .collect();
        let lists = columns.iter().filter_map(|columns| match columns[..] {
            [only] => Some(only),
            _ => None,
        });
        let is_key = |column: Column| owned[column.relation].source.is_key(column.position);
        let list = lists
            .filter(|list| !is_key(list.column))
            .min_by_key(|list| {
                let arity = owned[list.column.relation].source.arity;
                (std::cmp::Reverse(list.constants.len()), arity)
            });
        Some(Self {
            list: list.map(|list| list.column),
            positions: columns
                .iter()
                .map(|columns| columns.iter().map(|own| own.column.position).collect())
                .collect(),
        })
    }
}

/// The columns of a relation, but for one that only names the example.
fn contents_of(owned: &[Owned<'_>], relation: usize, sample: &HashSet<Id>) -> Vec<Contents> {
    let own = &owned[relation];
    if own.source.arity > MAX_ARITY {
        return Vec::new();
    }
    let rows = Vec::from_iter(own.rows.iter().filter(|(id, _)| sample.contains(id)));
    let name = own
        .source
        .key
        .filter(|key| matches!(key.origin, Origin::Head(_)));
    (0..own.source.arity)
        .filter(|&position| name.is_none_or(|key| key.position != position))
        .map(|position| Contents {
            column: Column { relation, position },
            constants: rows.iter().map(|(id, row)| (*id, row[position])).collect(),
            rows: rows.len(),
        })
        .collect()
}

/// Of the columns with a partner in their own relation, the one whose constants are in most other
/// columns; and the share of that partner's constants that it has.
fn model_column(relations: &[Vec<Contents>]) -> Option<(&Contents, f64)> {
    let mut occurrences = HashMap::<_, usize>::new();
    for constant in relations.iter().flatten().flat_map(|own| &own.constants) {
        *occurrences.entry(constant).or_default() += 1;
    }
    let mut partnered = Vec::new();
    for relation in relations {
        for contents in relation {
            let others = relation
                .iter()
                .filter(|other| other.column != contents.column);
            let overlap = others
                .map(|other| other.within(contents).min(contents.within(other)))
                .fold(0.0, f64::max);
            if overlap >= LEAST_OVERLAP {
                partnered.push((contents, overlap));
            }
        }
    }
    partnered.into_iter().max_by_key(|(contents, _)| {
        let elsewhere = contents.constants.iter().map(|own| occurrences[own] - 1);
        elsewhere.sum::<usize>()
    })
}
