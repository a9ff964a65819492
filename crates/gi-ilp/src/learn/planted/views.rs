//! Binary relations between an example's objects, cut out of the relations that the task has.

use std::collections::BTreeMap;

use super::objects::Objects;
use super::owners::Owned;
use crate::learn::language::Slot;
use crate::learn::space::{Id, Space};
use crate::store::{Tuple, Value};

/// A relation with more columns of objects has too many pairs of them.
const MAX_OBJECT_COLUMNS: usize = 4;
const MAX_VIEWS: usize = 256;
/// A pattern that all positives have cannot use a relation that many lack. One that this share of
/// them have is kept, and the others are set aside, as long as enough remain.
const LEAST_PRESENCE: f64 = 0.9;
const LEAST_REMAINING: f64 = 0.5;
/// No positive is set aside for a relation that is this many times smaller than the largest.
const SPARSE_ONE_IN: usize = 4;
/// With fewer edges in an example, a relation marks some objects and makes no graph. A search would
/// start from it, as the cheapest, and see nothing but their neighbours.
const LEAST_EDGES: usize = 2;

/// Two columns of a relation, in those of its facts that have some given constants.
#[derive(Debug)]
pub(super) struct View {
    pub relation: usize,
    pub positions: [usize; 2],
    /// The position of each given constant.
    pub labels: Vec<(usize, Value)>,
    /// The positives that have no such fact.
    pub lacking: Vec<Id>,
}

pub(super) type Edges = Vec<(Id, [Value; 2])>;

/// The views that a pattern in nearly all positives can use, each with its facts.
pub(super) fn views(
    space: &Space<'_>,
    owned: &[Owned<'_>],
    objects: &Objects,
) -> Vec<(View, Edges)> {
    let positives = space.of_class(&space.everything(), true);
    let most_lacking = ((1.0 - LEAST_PRESENCE) * positives.len() as f64).round() as usize;
    let connecting = || {
        let relations = owned.iter().zip(&objects.positions).enumerate();
        relations.filter(|(_, (_, positions))| (2..=MAX_OBJECT_COLUMNS).contains(&positions.len()))
    };
    let all_rows: usize = connecting().map(|(_, (own, _))| own.rows.len()).sum();

    let mut views = Vec::new();
    for (relation, (own, positions)) in connecting() {
        let labelled = label_positions(space, own, positions, 2 * own.rows.len() > all_rows);
        let mut groups = BTreeMap::<Tuple, Vec<_>>::new();
        for &(id, row) in &own.rows {
            let labels = labelled.iter().map(|&position| row[position]).collect();
            groups.entry(labels).or_default().push((id, row));
        }
        groups.retain(|_, rows| rows.len() >= LEAST_EDGES * space.examples.len());
        for (labels, rows) in groups {
            let mut present = vec![false; space.examples.len()];
            rows.iter().for_each(|&(id, _)| present[id as usize] = true);
            let lacking = Vec::from_iter(
                positives
                    .iter()
                    .copied()
                    .filter(|&id| !present[id as usize]),
            );
            if lacking.len() > most_lacking {
                continue;
            }
            for (at, &first) in positions.iter().enumerate() {
                for &second in &positions[at + 1..] {
                    let view = View {
                        relation,
                        positions: [first, second],
                        labels: labelled
                            .iter()
                            .copied()
                            .zip(labels.iter().copied())
                            .collect(),
                        lacking: lacking.clone(),
                    };
                    let edges = rows
                        .iter()
                        .map(|&(id, row)| (id, [row[first], row[second]]));
                    views.push((view, edges.collect()));
                }
            }
        }
    }
    keep_most_present(&mut views, positives.len());
    views
}

/// The positions whose constants split a relation into several: those that its modes leave no
/// choice about. If it `is_bulk` of the facts, it is likely a table of relations with a column for
/// their names, so any position that may be a constant does.
fn label_positions(
    space: &Space<'_>,
    own: &Owned<'_>,
    objects: &[usize],
    is_bulk: bool,
) -> Vec<usize> {
    let is_label = |&position: &usize| {
        let schemas = space.language.schemas.iter();
        let mut constant = schemas
            .filter(|schema| schema.pred == own.source.pred && schema.positive)
            .map(|schema| is_constant(schema.slots[position]));
        if is_bulk {
            constant.any(|constant| constant)
        } else {
            constant.all(|constant| constant)
        }
    };
    (0..own.source.arity)
        .filter(|position| !objects.contains(position) && !own.source.is_key(*position))
        .filter(is_label)
        .collect()
}

pub(super) fn is_constant(slot: Slot) -> bool {
    matches!(slot, Slot::Constant | Slot::Fixed(_))
}

fn keep_most_present(views: &mut Vec<(View, Edges)>, positives: usize) {
    let sizes = views.iter().map(|(_, edges)| edges.len());
    let sparse = sizes.max().unwrap_or(0) / SPARSE_ONE_IN;
    views.retain(|(view, edges)| view.lacking.is_empty() || edges.len() >= sparse);
    views.sort_by_key(|(view, _)| view.lacking.len());
    let most_lost = (1.0 - LEAST_REMAINING) * positives as f64;
    let mut lost = hashbrown::HashSet::<Id>::new();
    views.retain(|(view, _)| {
        let more = view.lacking.iter().filter(|id| !lost.contains(*id)).count();
        let affordable = (lost.len() + more) as f64 <= most_lost;
        if affordable {
            lost.extend(&view.lacking);
        }
        affordable
    });
    views.truncate(MAX_VIEWS);
}
