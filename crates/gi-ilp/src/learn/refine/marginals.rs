//! Sums of substitutions over pairs of variables, and their products with the relations.

use std::ops::ControlFlow;

use gi_core::Stop;

use crate::learn::pair_index::{LANES, RelationGroup, SIDE};
use crate::solve::{Gauge, Leaves};
use crate::store::Word;

/// For each byte, 1 in the lanes of its set bits.
static BYTE_LANES: [[f32; 8]; 256] = {
    let mut table = [[0.0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as f32;
        at += 1;
    }
    table
};

/// One example's substitutions, summed over each variable and each pair of variables.
#[derive(Debug, Default)]
pub(super) struct Marginals {
    side: usize,
    pub total: f32,
    singles: Vec<[f32; SIDE]>,
    /// The constants that each variable takes.
    supports: Vec<u64>,
    /// A table for each pair; all zero but for the cells listed in `touched`.
    weights: Vec<[f32; SIDE * SIDE]>,
    touched: Vec<[u16; SIDE * SIDE + 1]>,
    /// How many cells of each pair are listed.
    pub used: Vec<usize>,
    /// For each pair, the substitutions in which its variables are equal.
    pub diagonals: Vec<f32>,
    pub work: u64,
}

impl Marginals {
    pub(super) fn reset(&mut self, slots: usize, side: usize) {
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
        self.side = side;
        self.total = 0.0;
        self.work = 0;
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
            let weights = &mut marginals.weights[pair];
            let touched = &mut marginals.touched[pair];
            let mut used = marginals.used[pair];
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

/// Fills in the counts of one group's blocks: two for each pair of slots, then perhaps two for each slot.
#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+bmi1"))
)]
pub(super) fn multiply(
    marginals: &Marginals,
    group: &RelationGroup,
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
            let [forward, backward] = group.cells[usize::from(cell)];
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
            for (sums, degrees) in sums.iter_mut().zip(&group.degrees[constant]) {
                add_scaled(sums, marginals.singles[slot][constant], degrees);
            }
        }
        out.copy_from_slice(sums.as_flattened());
        if let Some(extended) = &mut extended {
            let mut sums = [0.0; 2 * LANES];
            for constant in marginals.supports[slot].members() {
                for (sum, &degree) in sums.iter_mut().zip(group.degrees[constant].as_flattened()) {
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
