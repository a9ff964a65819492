//! Counting children when every example is a few binary relations over a few constants.
//!
//! The parent's substitutions are summed into a table for each pair of variables. Each pair of
//! constants knows the relations that hold of it, so one vector addition counts for 32 relations.

use std::ops::ControlFlow;

use gi_core::Stop;
use smallvec::SmallVec;

use super::catalog::{Block, Catalog};
use super::{Refinements, Refiner, Statistic, Tally};
use crate::learn::hypothesis::Hypothesis;
use crate::learn::language::{Language, Slot};
use crate::learn::space::{Id, Space};
use crate::query::{Kind, Network, Var};
use crate::solve::{Gauge, Leaves};
use crate::store::{CHUNK, Word, with_matrices};
use crate::task::Example;

const LANES: usize = 32;
/// The most constants in an example.
const SIDE: usize = 64;
/// The most memory that the index may take.
const MAX_BYTES: usize = 1 << 30;

type Lanes = [f32; LANES];

/// For each byte, 1 in the lanes of its set bits.
static BYTE_LANES: [[f32; 8]; 256] = {
    let (mut table, mut at) = ([[0.0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as f32;
        at += 1;
    }
    table
};

/// Up to 32 relations of one example.
#[derive(Clone, Debug)]
struct Sheet {
    /// For the constants a and b, at a·side + b, the relations that hold of (a, b) and of (b, a).
    cells: Vec<[u32; 2]>,
    /// For each constant, its tuples as the first argument and as the second.
    degrees: Vec<[Lanes; 2]>,
}

/// Each example's sheets.
#[derive(Debug)]
pub(in crate::learn) struct PairIndex(Vec<Vec<Sheet>>);

impl PairIndex {
    /// The index, if the language and the examples are of the kind that it serves.
    pub(in crate::learn) fn new(language: &Language, examples: &[Example]) -> Option<Self> {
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
        let sheets = |example: &Example| {
            let facts = example.facts.as_deref()?;
            let bits = facts.bits().filter(|bits| bits.constants.len() <= SIDE)?;
            let side = bits.constants.len();
            let sheet = |schemas: &[crate::learn::language::Schema]| {
                bytes += side * (8 * side + size_of::<[Lanes; 2]>());
                let mut sheet = Sheet {
                    cells: vec![[0; 2]; side * side],
                    degrees: vec![[[0.0; LANES]; 2]; side],
                };
                for (lane, schema) in schemas.iter().enumerate() {
                    // A relation that is missing somewhere tells something on its own, which only tables count.
                    let relation = facts.position(schema.pred)?;
                    with_matrices!(&bits.matrices, matrices => {
                        let rows = &matrices.rows.as_flattened()[2 * relation * matrices.chunks * CHUNK..][..side];
                        rows.iter().enumerate().for_each(|(a, row)| row.members().for_each(|b| sheet.insert(lane, a, b)));
                    });
                }
                (bytes <= MAX_BYTES).then_some(sheet)
            };
            language.schemas.chunks(LANES).map(sheet).collect()
        };
        examples.iter().map(sheets).collect::<Option<_>>().map(Self)
    }

    pub(super) fn refine(
        &self,
        space: &Space<'_>,
        parent: &Hypothesis,
        network: &Network,
        ids: &[Id],
        statistic: Statistic,
        refiner: &mut Refiner<'_>,
    ) -> Result<Refinements, Stop> {
        let vars: SmallVec<[Var; 8]> = network.slots.iter().filter_map(|slot| slot.var()).collect();
        let (mut catalog, relations, fans) = (
            Catalog::new(parent),
            space.language.schemas.len(),
            space.room(parent) > 0,
        );
        for first in (0..relations).step_by(LANES) {
            let mut both_ways = |a, b, new_variables| {
                for pattern in [[a, b], [b, a]] {
                    catalog.push(
                        Block::Relations { first, pattern },
                        new_variables,
                        LANES.min(relations - first),
                        LANES,
                    );
                }
            };
            slot_pairs(vars.len()).for_each(|(a, b)| both_ways(Some(vars[a]), Some(vars[b]), 0));
            vars.iter()
                .filter(|_| fans)
                .for_each(|&var| both_ways(Some(var), None, 1));
        }
        let (lanes_end, blocks) = (catalog.len, catalog.entries.len());
        catalog.push_tests(space, parent, |_, _| Vec::new());
        // Each test, as its pair of slots and whether it asks for equality.
        let mut tests = Vec::new();
        for entry in &catalog.entries[blocks..] {
            let Block::Test { kind, left, rights } = &entry.block else {
                continue;
            };
            for right in rights.iter().filter_map(|right| right.var()) {
                let pair = slot_pairs(vars.len()).position(|(a, b)| {
                    [[vars[a], vars[b]], [vars[b], vars[a]]].contains(&[*left, right])
                });
                tests.push((pair.unwrap_or(0), *kind == Kind::EQUAL));
            }
        }

        let Refiner { solver, marginals } = refiner;
        let (mut tally, mut covered, mut work) = (
            Tally::new(catalog.len + 1, statistic),
            Vec::with_capacity(ids.len()),
            0,
        );
        let mut counts = vec![0.0; catalog.len + 1];
        let mut extended = vec![
            0.0;
            if statistic == Statistic::Bindings {
                counts.len()
            } else {
                0
            }
        ];
        for &id in ids {
            let facts = space.facts(id);
            let Some(bits) = facts.bits() else { continue };
            marginals.reset(vars.len(), bits.constants.len());
            solver.gauge.begin()?;
            solver
                .tables
                .search(network, (facts, bits), &[], &mut solver.gauge, marginals)?;
            work += 20;
            if marginals.total == 0.0 {
                continue;
            }
            let sheets = &self.0[id as usize];
            for (at, sheet) in sheets.iter().enumerate() {
                let range = at * lanes_end / sheets.len()..(at + 1) * lanes_end / sheets.len();
                multiply(
                    marginals,
                    sheet,
                    &mut counts[range.clone()],
                    extended.get_mut(range),
                );
            }
            for (count, &(pair, equal)) in counts[lanes_end..].iter_mut().zip(&tests) {
                *count = if equal {
                    marginals.diagonals[pair]
                } else {
                    marginals.total - marginals.diagonals[pair]
                };
            }
            counts[catalog.len] = marginals.total;
            if let Some(rest) = extended.get_mut(lanes_end..) {
                rest.copy_from_slice(&counts[lanes_end..]);
            }
            tally.add(space.example(id).positive, 0, &counts, &extended);
            covered.push(id);
            work += marginals.work / 4
                + (marginals.used.iter().sum::<usize>() * sheets.len() / 2 + catalog.len / 12)
                    as u64;
        }
        Ok(Refinements {
            catalog,
            tally,
            covered,
            work,
        })
    }
}

impl Sheet {
    fn insert(&mut self, lane: usize, a: usize, b: usize) {
        let side = self.degrees.len();
        self.cells[a * side + b][0] |= 1 << lane;
        self.cells[b * side + a][1] |= 1 << lane;
        self.degrees[a][0][lane] += 1.0;
        self.degrees[b][1][lane] += 1.0;
    }
}

fn slot_pairs(slots: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..slots).flat_map(move |a| (a + 1..slots).map(move |b| (a, b)))
}

/// One example's substitutions, summed over each variable and each pair of variables.
#[derive(Debug, Default)]
pub(super) struct Marginals {
    side: usize,
    total: f32,
    singles: Vec<[f32; SIDE]>,
    /// The constants that each variable takes.
    supports: Vec<u64>,
    /// A table for each pair; all zero but for the cells listed in `touched`.
    weights: Vec<[f32; SIDE * SIDE]>,
    touched: Vec<[u16; SIDE * SIDE + 1]>,
    /// How many cells of each pair are listed.
    used: Vec<usize>,
    /// For each pair, the substitutions in which its variables are equal.
    diagonals: Vec<f32>,
    work: u64,
}

impl Marginals {
    fn reset(&mut self, slots: usize, side: usize) {
        for ((weights, touched), &used) in
            self.weights.iter_mut().zip(&self.touched).zip(&self.used)
        {
            touched[..used]
                .iter()
                .for_each(|&cell| weights[usize::from(cell) % (SIDE * SIDE)] = 0.0);
        }
        let pairs = slots * (slots - 1) / 2;
        if self.weights.len() < pairs {
            self.weights.resize(pairs, [0.0; SIDE * SIDE]);
            self.touched.resize(pairs, [0; SIDE * SIDE + 1]);
        }
        fn refill<T: Clone>(items: &mut Vec<T>, len: usize, zero: T) {
            items.clear();
            items.resize(len, zero);
        }
        refill(&mut self.singles, slots, [0.0; SIDE]);
        refill(&mut self.supports, slots, 0);
        refill(&mut self.used, pairs, 0);
        refill(&mut self.diagonals, pairs, 0.0);
        (self.side, self.total, self.work) = (side, 0.0, 0);
    }
}

impl Leaves for Marginals {
    #[inline]
    fn leaf<W: Word>(&mut self, domains: &[W], _: &mut Gauge) -> Result<ControlFlow<()>, Stop> {
        add_box(self, domains);
        Ok(ControlFlow::Continue(()))
    }
}

/// Adds every choice of one member from each of `domains`.
#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))
)]
fn add_box<W: Word>(marginals: &mut Marginals, domains: &[W]) {
    let size: f32 = domains.iter().map(|domain| domain.count() as f32).product();
    marginals.total += size;
    let mut pair = 0;
    for (slot, &firsts) in domains.iter().enumerate() {
        let share = size / firsts.count() as f32;
        for a in firsts.members() {
            marginals.singles[slot][a % SIDE] += share;
            marginals.supports[slot] |= 1 << (a % SIDE);
        }
        for &seconds in &domains[slot + 1..] {
            let weight = share / seconds.count() as f32;
            let (weights, touched, mut used) = (
                &mut marginals.weights[pair],
                &mut marginals.touched[pair],
                marginals.used[pair],
            );
            // The smaller set goes outside, where it is nearly always a single value.
            let [(outer, outer_step), (inner, inner_step)] = if firsts.count() <= seconds.count() {
                [(firsts, marginals.side), (seconds, 1)]
            } else {
                [(seconds, 1), (firsts, marginals.side)]
            };
            for a in outer.members() {
                for b in inner.members() {
                    let cell = (a * outer_step + b * inner_step) % (SIDE * SIDE);
                    touched[used] = cell as u16;
                    used += usize::from(weights[cell] == 0.0);
                    weights[cell] += weight;
                }
            }
            marginals.used[pair] = used;
            marginals.diagonals[pair] += weight * (firsts & seconds).count() as f32;
            marginals.work += 2 + u64::from(firsts.count() * seconds.count());
            pair += 1;
        }
    }
}

/// Fills in the counts of one sheet's blocks: two for each pair of slots, then perhaps two for each slot.
#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+bmi1"))
)]
fn multiply(
    marginals: &Marginals,
    sheet: &Sheet,
    counts: &mut [f32],
    mut extended: Option<&mut [f32]>,
) {
    let pairs = marginals.used.len();
    let (on_pairs, on_slots) = counts
        .as_chunks_mut::<{ 2 * LANES }>()
        .0
        .split_at_mut(pairs);
    for (pair, out) in on_pairs.iter_mut().enumerate() {
        let mut sums = [[0.0f32; 8]; 2 * LANES / 8];
        for &cell in &marginals.touched[pair][..marginals.used[pair]] {
            let weight = marginals.weights[pair][usize::from(cell) % (SIDE * SIDE)];
            let [forward, backward] = sheet.cells[usize::from(cell)];
            for (sums, byte) in sums
                .iter_mut()
                .zip((u64::from(backward) << 32 | u64::from(forward)).to_le_bytes())
            {
                add_scaled(sums, weight, &BYTE_LANES[usize::from(byte)]);
            }
        }
        out.copy_from_slice(sums.as_flattened());
    }
    if let Some(extended) = &mut extended {
        extended[..pairs * 2 * LANES].copy_from_slice(on_pairs.as_flattened());
    }
    for (slot, out) in on_slots.iter_mut().enumerate() {
        let mut sums = [[0.0; LANES]; 2];
        for constant in marginals.supports[slot].members() {
            for (sums, degrees) in sums.iter_mut().zip(&sheet.degrees[constant]) {
                add_scaled(sums, marginals.singles[slot][constant], degrees);
            }
        }
        out.copy_from_slice(sums.as_flattened());
        if let Some(extended) = &mut extended {
            let mut sums = [0.0; 2 * LANES];
            for constant in marginals.supports[slot].members() {
                for (sum, &degree) in sums.iter_mut().zip(sheet.degrees[constant].as_flattened()) {
                    *sum += if degree > 0.0 {
                        marginals.singles[slot][constant]
                    } else {
                        0.0
                    };
                }
            }
            extended[(pairs + slot) * 2 * LANES..][..2 * LANES].copy_from_slice(&sums);
        }
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], weight: f32, lanes: &[f32; N]) {
    for lane in 0..N {
        sums[lane] += weight * lanes[lane];
    }
}
