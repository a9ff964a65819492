//! Unary and binary relations over a few constants, as bit matrices.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::planes::Planes;
use super::word::Wide;
use super::{Cliques, Relation, Value, Word, find_cliques};

/// Rows are stored and combined this many at a time.
pub(crate) const CHUNK: usize = 16;
const MAX_CONSTANTS: usize = 256;
/// Matrices are built only if they take at most this much a fact, beyond a small allowance.
const BYTES_PER_FACT: usize = 256;
const FREE_BYTES: usize = 4096;

/// What a relation allows each argument to be, whatever the other is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Projections<W> {
    pub firsts: W,
    pub seconds: W,
    /// The constants related to themselves, or the members of a unary relation.
    pub loops: W,
}

/// Each relation's matrix and its transpose, in the order of the database's relations.
#[derive(Clone, Debug)]
pub(crate) struct Matrices<W> {
    /// Chunks in one matrix.
    pub chunks: usize,
    pub rows: Vec<[W; CHUNK]>,
    pub projections: Vec<Projections<W>>,
    /// All the constants.
    pub everything: W,
    /// Whether some relation leaves out enough constants for its projections to be worth reading.
    pub selective: bool,
    /// See [`cliques`](Self::cliques).
    cliques: OnceLock<Vec<Option<Cliques>>>,
}

impl<W: Word> Matrices<W> {
    /// `cells` are the unary and binary rows in turn, over `constants` numbers.
    fn new(relations: &[Arc<Relation>], cells: &[[u8; 2]], constants: usize) -> Self {
        let mut cells = cells.iter();
        let chunks = constants.div_ceil(CHUNK).max(1);
        let nothing = Projections {
            firsts: W::EMPTY,
            seconds: W::EMPTY,
            loops: W::EMPTY,
        };
        let rows = vec![[W::EMPTY; CHUNK]; 2 * chunks * relations.len()];
        let everything = (0..constants).fold(W::EMPTY, |all, local| all | W::bit(local));
        let mut matrices = Self {
            chunks,
            rows,
            projections: vec![nothing; relations.len()],
            everything,
            selective: false,
            cliques: OnceLock::new(),
        };
        for (index, relation) in relations
            .iter()
            .enumerate()
            .filter(|(_, relation)| has_matrix(relation))
        {
            let (forward, backward) = matrices.rows.as_flattened_mut()
                [2 * chunks * CHUNK * index..]
                .split_at_mut(chunks * CHUNK);
            let mut seen = nothing;
            for row in cells.by_ref().take(relation.len()) {
                let [a, b] = row.map(usize::from);
                forward[a] = forward[a] | W::bit(b);
                backward[b] = backward[b] | W::bit(a);
                seen = Projections {
                    firsts: seen.firsts | W::bit(a),
                    seconds: seen.seconds | W::bit(b),
                    loops: seen.loops | W::bit_if(a, a == b),
                };
            }
            matrices.projections[index] = seen;
            // It leaves out more than a quarter of the constants.
            matrices.selective |=
                4 * seen.firsts.count().min(seen.seconds.count()) < 3 * everything.count();
        }
        matrices
    }

    /// The constants in cliques of a relation, taken both ways; unless it has loops, or there are
    /// more than 64 constants.
    pub(crate) fn cliques(&self, relation: usize) -> Option<Cliques> {
        let side = self.chunks * CHUNK;
        let of = |(rows, projections): (&[W], &Projections<W>)| {
            let both_ways = |node: usize| {
                (rows[node] | rows[side + node])
                    .members()
                    .fold(0, |all, next| all | 1 << next)
            };
            (side <= 64 && projections.loops == W::EMPTY)
                .then(|| find_cliques(&Vec::from_iter((0..side).map(both_ways))))
        };
        let all = || {
            self.rows
                .as_flattened()
                .chunks(2 * side)
                .zip(&self.projections)
                .map(of)
                .collect()
        };
        self.cliques.get_or_init(all)[relation]
    }

    /// Adds or removes one pair.
    #[inline]
    pub(crate) fn set(&mut self, relation: usize, a: usize, b: usize, present: bool) {
        self.cliques.take();
        let put = |word: &mut W, index, present| {
            *word = *word & !W::bit(index) | W::bit_if(index, present)
        };
        let side = self.chunks * CHUNK;
        let (forward, backward) =
            self.rows.as_flattened_mut()[2 * side * relation..].split_at_mut(side);
        put(&mut forward[a], b, present);
        put(&mut backward[b], a, present);
        let projections = &mut self.projections[relation];
        put(&mut projections.firsts, a, forward[a] != W::EMPTY);
        put(&mut projections.seconds, b, backward[b] != W::EMPTY);
        if a == b {
            put(&mut projections.loops, a, present);
        }
    }
}

fn has_matrix(relation: &Relation) -> bool {
    matches!(relation.arity(), 1 | 2)
}

/// [`Matrices`] in the narrowest word that holds the constants.
#[derive(Clone, Debug)]
pub(crate) enum Widths {
    W16(Matrices<u16>),
    W32(Matrices<u32>),
    W64(Matrices<u64>),
    W128(Matrices<u128>),
    W256(Matrices<Wide>),
}

/// Evaluates `$body` with `$matrices` bound to whichever width `$widths` has.
macro_rules! with_matrices {
    ($widths:expr, $matrices:ident => $body:expr) => {
        match $widths {
            $crate::store::Widths::W16($matrices) => $body,
            $crate::store::Widths::W32($matrices) => $body,
            $crate::store::Widths::W64($matrices) => $body,
            $crate::store::Widths::W128($matrices) => $body,
            $crate::store::Widths::W256($matrices) => $body,
        }
    };
}
pub(crate) use with_matrices;

/// How a [`BitIndex`] numbers its constants, which decides the solution that a search meets first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
    AsMet,
    BusiestLast,
}

/// A database's unary and binary relations, over constants numbered from 0.
#[derive(Clone, Debug)]
pub(crate) struct BitIndex {
    pub constants: Vec<Value>,
    pub locals: HashMap<Value, u8>,
    pub matrices: Widths,
    planes: OnceLock<Option<Planes>>,
}

impl BitIndex {
    /// The index, unless there are too many constants or too few facts for matrices to pay.
    pub(crate) fn new(relations: &[Arc<Relation>], numbering: Numbering) -> Option<Self> {
        let mut constants = Vec::new();
        let mut locals = HashMap::new();
        let mut cells = Vec::new();
        // An example's constants tend to have neighbouring values, so this saves most of the hashing.
        let mut recent = [(Value::UNBOUND, 0); MAX_CONSTANTS];
        let mut local = |value: Value| {
            let slot = &mut recent[value.0 as usize % MAX_CONSTANTS];
            if slot.0 != value {
                if !locals.contains_key(&value) {
                    locals.insert(value, u8::try_from(constants.len()).ok()?);
                    constants.push(value);
                }
                *slot = (value, locals[&value]);
            }
            Some(slot.1)
        };
        for row in relations
            .iter()
            .filter(|relation| has_matrix(relation))
            .flat_map(|relation| relation.rows())
        {
            cells.push([local(row[0])?, local(row[row.len() - 1])?]);
        }
        let bits = constants
            .len()
            .next_power_of_two()
            .clamp(CHUNK, MAX_CONSTANTS);
        if relations.len() * 2 * constants.len() * bits / 8
            > FREE_BYTES + BYTES_PER_FACT * cells.len()
        {
            return None;
        }
        if numbering == Numbering::BusiestLast {
            constants = busiest_last(&constants, &mut locals, &mut cells);
        }
        let matrices = match bits {
            16 => Widths::W16(Matrices::new(relations, &cells, constants.len())),
            32 => Widths::W32(Matrices::new(relations, &cells, constants.len())),
            64 => Widths::W64(Matrices::new(relations, &cells, constants.len())),
            128 => Widths::W128(Matrices::new(relations, &cells, constants.len())),
            _ => Widths::W256(Matrices::new(relations, &cells, constants.len())),
        };
        Some(Self {
            constants,
            locals,
            matrices,
            planes: OnceLock::new(),
        })
    }

    /// The matrices as they are when this is first called, if they have few enough constants.
    #[inline]
    pub(crate) fn planes(&self) -> Option<&Planes> {
        self.planes
            .get_or_init(|| with_matrices!(&self.matrices, matrices => Planes::new(matrices)))
            .as_ref()
    }
}

/// Renumbers the constants by how many facts they are in. The search tries the highest number first,
/// and a constant with many neighbours is the likeliest to be in a solution.
fn busiest_last(
    constants: &[Value],
    locals: &mut HashMap<Value, u8>,
    cells: &mut [[u8; 2]],
) -> Vec<Value> {
    let mut uses = [0u32; MAX_CONSTANTS];
    let mut renamed = [0u8; MAX_CONSTANTS];
    cells
        .as_flattened()
        .iter()
        .for_each(|&local| uses[usize::from(local)] += 1);
    let mut order = Vec::from_iter(0..constants.len());
    order.sort_by_key(|&local| uses[local]);
    order
        .iter()
        .zip(0..=u8::MAX)
        .for_each(|(&old, new)| renamed[old] = new);
    cells
        .as_flattened_mut()
        .iter_mut()
        .chain(locals.values_mut())
        .for_each(|local| *local = renamed[usize::from(*local)]);
    order.into_iter().map(|local| constants[local]).collect()
}
