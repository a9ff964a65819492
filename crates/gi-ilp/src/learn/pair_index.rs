//! Examples that are a few binary relations over a few constants, indexed by pairs of constants.

use super::language::{Language, Schema, Slot};
use crate::query::Kind;
use crate::store::{CHUNK, Word, with_matrices};
use crate::task::Example;

/// The relations that one vector holds.
pub(super) const LANES: usize = 32;
/// The most constants in an example.
pub(super) const SIDE: usize = 64;
/// The most memory that the index may take.
const MAX_BYTES: usize = 1 << 30;

type Lanes = [f32; LANES];

/// Up to 32 relations of one example.
#[derive(Clone, Debug)]
pub(super) struct RelationGroup {
    /// For the constants a and b, at a·side + b, the relations that hold of (a, b) and of (b, a).
    pub(super) cells: Vec<[u32; 2]>,
    /// For each constant, its tuples as the first argument and as the second.
    pub(super) degrees: Vec<[Lanes; 2]>,
}

#[derive(Debug)]
pub(super) struct PairIndex {
    /// Each example's relations.
    pub groups: Vec<Vec<RelationGroup>>,
}

impl PairIndex {
    /// The index, if the language and the examples are of the kind that it serves.
    pub(super) fn new(language: &Language, examples: &[Example]) -> Option<Self> {
        let slot @ Slot::Output(kind) = *language.schemas.first()?.slots.first()? else {
            return None;
        };
        let binary = language
            .schemas
            .iter()
            .all(|schema| schema.slots == [slot, slot] && !schema.negative);
        let plain = language.tests.iter().all(|test| {
            matches!(test.kind, Kind::EQUAL | Kind::DIFFER) && test.right == Slot::Input(kind)
        });
        if !binary || !plain || !language.head.is_empty() {
            return None;
        }
        let mut bytes = 0;
        let groups = |example: &Example| {
            let facts = example.facts.as_deref()?;
            let bits = facts.bits().filter(|bits| bits.constants.len() <= SIDE)?;
            let side = bits.constants.len();
            let group = |schemas: &[Schema]| {
                bytes += side * (side * size_of::<[u32; 2]>() + size_of::<[Lanes; 2]>());
                let mut group = RelationGroup {
                    cells: vec![[0; 2]; side * side],
                    degrees: vec![[[0.0; LANES]; 2]; side],
                };
                for (lane, schema) in schemas.iter().enumerate() {
                    // A relation that is missing somewhere tells something on its own, which only tables count.
                    let relation = facts.position(schema.pred)?;
                    with_matrices!(&bits.matrices, matrices => {
                        let rows = &matrices.rows.as_flattened()[2 * relation * matrices.chunks * CHUNK..][..side];
                        rows.iter().enumerate().for_each(|(a, row)| row.members().for_each(|b| group.insert(lane, a, b)));
                    });
                }
                (bytes <= MAX_BYTES).then_some(group)
            };
            language.schemas.chunks(LANES).map(group).collect()
        };
        Some(Self {
            groups: examples.iter().map(groups).collect::<Option<_>>()?,
        })
    }
}

impl RelationGroup {
    fn insert(&mut self, lane: usize, a: usize, b: usize) {
        let side = self.degrees.len();
        self.cells[a * side + b][0] |= 1 << lane;
        self.cells[b * side + a][1] |= 1 << lane;
        self.degrees[a][0][lane] += 1.0;
        self.degrees[b][1][lane] += 1.0;
    }
}
