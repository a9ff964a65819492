//! The join along a route, written out for as many examples as there is room for.

use std::cell::OnceCell;

use gi_core::Meter;
use hashbrown::HashMap;

use super::attribute::{Attribute, Hop, Term};
use super::feature::Feature;
use crate::tables::column::NULL;
use crate::tables::error::TableError;
use crate::tables::problem::Problem;

/// A join goes past its room, up to this many times, until it has this many groups.
const MAX_OVERRUN: usize = 8;
const WANTED_GROUPS: usize = 300;

/// Positions, sorted by a small key.
#[derive(Debug)]
pub(super) struct Buckets {
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl Buckets {
    /// Keys from `count` on are left out.
    fn new(keys: &[u32], count: usize) -> Self {
        let kept = || {
            keys.iter()
                .map(|&key| key as usize)
                .enumerate()
                .filter(|key| key.1 < count)
        };
        let mut starts = vec![0; count + 1];
        kept().for_each(|(_, key)| starts[key + 1] += 1);
        (0..count).for_each(|key| starts[key + 1] += starts[key]);
        let mut next = starts.clone();
        let mut positions = vec![0; starts[count] as usize];
        for (position, key) in kept() {
            positions[next[key] as usize] = position as u32;
            next[key] += 1;
        }
        Self { starts, positions }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[u32] {
        &self.positions[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// A term with its values on the tuples of a join.
#[derive(Debug)]
pub(super) struct TupleFeature {
    pub hop: usize,
    pub feature: Feature,
    /// The tuples of each rank.
    pub tuples: Buckets,
}

impl TupleFeature {
    pub fn term(&self) -> Term {
        Term {
            hop: self.hop,
            attribute: self.feature.attribute.clone(),
        }
    }

    pub fn is(&self, term: &Term) -> bool {
        self.hop == term.hop && self.feature.attribute == term.attribute
    }
}

/// A tuple has a row for each hop. The tuples that start at one row are a group, which all the
/// examples that have that row as a parent share.
#[derive(Debug)]
pub(super) struct Joined {
    pub route: Vec<Hop>,
    pub group_count: usize,
    /// The group of each of the first examples, or [`NULL`] for one that lacks the parent.
    pub group_of_example: Vec<u32>,
    pub group_of_tuple: Vec<u32>,
    pub features: Vec<TupleFeature>,
}

impl Joined {
    pub fn cells(&self) -> usize {
        self.group_of_tuple.len() * self.features.len().max(1)
    }
}

pub(super) struct Joiner<'a> {
    problem: &'a Problem<'a>,
    /// For each link, the rows that refer to each row.
    children: Vec<OnceCell<Buckets>>,
}

/// The rows of each hop, as they are found.
struct Tuples {
    rows: Vec<Vec<u32>>,
    path: Vec<u32>,
    visits: usize,
    max_visits: usize,
}

impl<'a> Joiner<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self {
            problem,
            children: problem
                .schema
                .links
                .iter()
                .map(|_| OnceCell::new())
                .collect(),
        }
    }

    /// The join for the first of `examples`, in about `cells` values of `terms`.
    pub fn join(
        &self,
        route: &[Hop],
        terms: Vec<Term>,
        examples: &[u32],
        cells: usize,
        meter: &Meter,
    ) -> Result<Joined, TableError> {
        let room = cells / terms.len().max(1);
        let mut tuples = Tuples {
            rows: vec![Vec::new(); route.len()],
            path: Vec::new(),
            visits: 0,
            max_visits: room * MAX_OVERRUN,
        };
        let mut groups = HashMap::new();
        let mut group_of_example = Vec::new();
        let mut group_of_tuple = Vec::new();
        for start in self.problem.ancestors(examples, &route[0].parents) {
            if start != NULL && !groups.contains_key(&start) {
                let is_full = tuples.visits > room && groups.len() >= WANTED_GROUPS;
                if is_full || self.descend(route, start, &mut tuples).is_none() {
                    break;
                }
                group_of_tuple.resize(tuples.rows[0].len(), groups.len() as u32);
                groups.insert(start, groups.len() as u32);
            }
            group_of_example.push(groups.get(&start).copied().unwrap_or(NULL));
        }
        let mut features = Vec::new();
        for Term { hop, attribute } in terms {
            let bits = self.problem.bits(&attribute);
            let feature = Feature::new(
                self.problem,
                attribute,
                bits,
                &tuples.rows[hop][..group_of_tuple.len()],
                meter,
            )?;
            let is_summed =
                matches!(feature.attribute, Attribute::Column(..)) && !feature.values.is_empty();
            if feature.varies() || is_summed {
                let tuples = Buckets::new(&feature.ranks, feature.values.len());
                features.push(TupleFeature {
                    hop,
                    feature,
                    tuples,
                });
            }
        }
        Ok(Joined {
            route: route.to_vec(),
            group_count: groups.len(),
            group_of_example,
            group_of_tuple,
            features,
        })
    }

    /// Adds the tuples under `row`, which is past the parents of the first hop. `None` if they are too many.
    fn descend(&self, route: &[Hop], row: u32, tuples: &mut Tuples) -> Option<()> {
        let links = &self.problem.schema.links;
        let link = &links[route[0].link];
        let children = self.children[route[0].link].get_or_init(|| {
            Buckets::new(
                &link.parent_rows,
                self.problem.tables.tables[link.parent].rows,
            )
        });
        for &child in children.get(row as usize) {
            tuples.visits += 1;
            if tuples.visits > tuples.max_visits {
                return None;
            }
            tuples.path.push(child);
            if let Some(next) = route.get(1) {
                let parent = |row: u32, &link: &usize| {
                    Some(links[link].parent_rows[row as usize]).filter(|&row| row != NULL)
                };
                if let Some(start) = next.parents.iter().try_fold(child, parent) {
                    self.descend(&route[1..], start, tuples)?;
                }
            } else {
                tuples
                    .rows
                    .iter_mut()
                    .zip(&tuples.path)
                    .for_each(|(rows, &row)| rows.push(row));
            }
            tuples.path.pop();
        }
        Some(())
    }
}
