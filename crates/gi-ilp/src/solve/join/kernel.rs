//! The join's inner loops. A block is up to 64 partial substitutions, with a vector for each variable.
#![allow(
    unsafe_code,
    reason = "no safe code compiles to byte shuffles and compressions"
)]

use std::arch::is_x86_feature_detected;
use std::arch::x86_64::{
    __m512i, _mm512_add_epi8, _mm512_and_si512, _mm512_loadu_si512, _mm512_mask_test_epi8_mask,
    _mm512_maskz_compress_epi8, _mm512_or_si512, _mm512_permutexvar_epi8, _mm512_set1_epi8,
    _mm512_storeu_si512,
};
use std::hint::black_box;
use std::ops::ControlFlow;

use super::program::{Domain, Program, Stage};
use crate::query::MAX_SLOTS;
use crate::store::Word;
use crate::store::planes::{LANES, Plane, Planes};

/// The most children of a block.
const MAX_CHILDREN: usize = LANES * LANES;
/// Each lane's own number.
const LANE_NUMBERS: [u8; LANES] = {
    let mut numbers = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        numbers[lane] = lane as u8;
        lane += 1;
    }
    numbers
};

/// The substitutions of one stage that wait for a block to fill.
#[repr(C, align(64))]
struct Level {
    /// Their values, slot by slot.
    columns: [[u8; 2 * LANES]; MAX_SLOTS],
    /// The children of the current block: the lane of each, and its new value.
    parents: [u8; MAX_CHILDREN + LANES],
    values: [u8; MAX_CHILDREN + LANES],
    waiting: usize,
}

/// The join's memory. One exists only if the processor has the instructions.
pub(super) struct Kernel {
    levels: Vec<Box<Level>>,
}

impl Kernel {
    pub(super) fn new() -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| Self { levels: Vec::new() })
    }

    /// Whether every part has a solution within `domains`, unless `max_blocks` were too few to
    /// tell; and the blocks that it took.
    pub(super) fn search(
        &mut self,
        program: &Program,
        planes: &Planes,
        relations: &[usize],
        domains: &[u64; MAX_SLOTS],
        max_blocks: u64,
    ) -> (Option<bool>, u64) {
        while self.levels.len() < program.stages.len() {
            self.levels.push(Box::new(Level {
                waiting: 0,
                columns: [[0; 2 * LANES]; MAX_SLOTS],
                parents: [0; MAX_CHILDREN + LANES],
                values: [0; MAX_CHILDREN + LANES],
            }));
        }
        let mut join = Join {
            program,
            planes: &planes.planes,
            relations,
            domains,
            blocks_left: max_blocks,
        };
        let search = match planes.width {
            2 => Join::all_parts::<2>,
            3 => Join::all_parts::<3>,
            4 => Join::all_parts::<4>,
            6 => Join::all_parts::<6>,
            8 => Join::all_parts::<8>,
            _ => return (None, 0),
        };
        // SAFETY: `new`, the only way to a kernel, found every feature that `all_parts` enables.
        let found = unsafe { search(&mut join, &mut self.levels) };
        (found, max_blocks - join.blocks_left)
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load(bytes: &[u8]) -> __m512i {
    // SAFETY: the slice has the 64 bytes that are read, and they need no alignment.
    unsafe { _mm512_loadu_si512(bytes[..LANES].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store(bytes: &mut [u8], vector: __m512i) {
    // SAFETY: the slice has the 64 bytes that are written, and they need no alignment.
    unsafe { _mm512_storeu_si512(bytes[..LANES].as_mut_ptr().cast(), vector) }
}

/// Why a join ends early.
enum End {
    Found,
    GaveUp,
}

struct Join<'a> {
    program: &'a Program,
    planes: &'a [Plane],
    relations: &'a [usize],
    domains: &'a [u64; MAX_SLOTS],
    blocks_left: u64,
}

// `W` is the bytes of a domain.
impl Join<'_> {
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
    fn all_parts<const W: usize>(&mut self, levels: &mut [Box<Level>]) -> Option<bool> {
        for part in &self.program.parts {
            let stages = &self.program.stages[part.clone()];
            match self.part::<W>(stages, &mut levels[..stages.len()]) {
                ControlFlow::Break(End::Found) => {}
                ControlFlow::Break(End::GaveUp) => return None,
                ControlFlow::Continue(()) => return Some(false),
            }
        }
        Some(true)
    }

    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
    fn part<const W: usize>(
        &mut self,
        stages: &[Stage],
        levels: &mut [Box<Level>],
    ) -> ControlFlow<End> {
        levels.iter_mut().for_each(|level| level.waiting = 0);
        let slot = stages[0].domain.slot;
        let values = _mm512_maskz_compress_epi8(self.domains[slot], load(&LANE_NUMBERS));
        store(&mut levels[0].columns[slot], values);
        levels[0].waiting = self.domains[slot].count() as usize;
        for depth in 0..stages.len() {
            if levels[depth].waiting > 0 {
                self.block::<W>(&stages[depth..], &mut levels[depth..])?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Takes a block off the first level, and adds its children to the next. Whenever those fill
    /// a block, it goes on with that one first.
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
    fn block<const W: usize>(
        &mut self,
        stages: &[Stage],
        levels: &mut [Box<Level>],
    ) -> ControlFlow<End> {
        let Some(blocks_left) = self.blocks_left.checked_sub(1) else {
            return ControlFlow::Break(End::GaveUp);
        };
        self.blocks_left = blocks_left;
        let (level, deeper) = levels.split_at_mut(1);
        let level = &mut *level[0];
        let start = level.waiting.saturating_sub(LANES) % LANES;
        let mut alive = u64::MAX >> (LANES - (level.waiting - start));
        level.waiting = start;
        for check in &self.program.checks[stages[0].checks.clone()] {
            alive = not_empty(alive, self.domain::<W>(check, level, start));
        }
        let Some(next) = stages.get(1) else {
            return if alive == 0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(End::Found)
            };
        };
        let mut children = level.list_children(alive, self.domain::<W>(&next.domain, level, start));
        // The last have the highest values, which are the likeliest to be in a solution.
        while children > 0 {
            let count = children.min(LANES);
            children -= count;
            let below = &mut *deeper[0];
            let end = below.waiting % LANES;
            let parents = load(&level.parents[children..]);
            for slot in next.kept.members() {
                let column = _mm512_permutexvar_epi8(parents, load(&level.columns[slot][start..]));
                store(&mut below.columns[slot][end..], column);
            }
            let values = load(&level.values[children..]);
            store(&mut below.columns[next.domain.slot][end..], values);
            below.waiting += count;
            if below.waiting >= LANES {
                self.block::<W>(&stages[1..], deeper)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The bytes of a domain under each substitution of the block at `start`.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn domain<const W: usize>(&self, domain: &Domain, level: &Level, start: usize) -> [__m512i; W] {
        let initial = self.domains[domain.slot % MAX_SLOTS].to_le_bytes();
        let mut bytes = [_mm512_set1_epi8(0); W];
        for (byte, initial) in bytes.iter_mut().zip(initial) {
            *byte = _mm512_set1_epi8(initial as i8);
        }
        let matrices = self.planes.as_chunks::<W>().0;
        for side in &self.program.lookups[domain.lookups.clone()] {
            let values = load(&level.columns[usize::from(side.to) % MAX_SLOTS][start..]);
            let matrix = 2 * self.relations[side.edge as usize] + usize::from(!side.backward);
            for (byte, plane) in bytes.iter_mut().zip(&matrices[matrix]) {
                *byte = _mm512_and_si512(*byte, _mm512_permutexvar_epi8(values, load(&plane.0)));
            }
        }
        bytes
    }
}

/// Those of the lanes `alive` where a domain has a value.
#[inline]
#[target_feature(enable = "avx512bw")]
fn not_empty<const W: usize>(alive: u64, bytes: [__m512i; W]) -> u64 {
    let mut any = bytes[0];
    for byte in bytes {
        any = _mm512_or_si512(any, byte);
    }
    _mm512_mask_test_epi8_mask(alive, any, any)
}

impl Level {
    /// Lists each value of a domain in each lane that is `alive`, and returns how many there are.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
    fn list_children<const W: usize>(&mut self, alive: u64, bytes: [__m512i; W]) -> usize {
        // Known constants would be loaded between the stores, which is slower than adding.
        let one = _mm512_set1_epi8(black_box(1));
        let numbers = load(&LANE_NUMBERS);
        let mut value = _mm512_set1_epi8(0);
        let mut count = 0;
        for byte in bytes {
            let mut bit = one;
            for _ in 0..u8::BITS {
                let lanes = _mm512_mask_test_epi8_mask(alive, byte, bit);
                let at = count % MAX_CHILDREN;
                store(
                    &mut self.parents[at..],
                    _mm512_maskz_compress_epi8(lanes, numbers),
                );
                store(&mut self.values[at..], value);
                count += lanes.count() as usize;
                bit = _mm512_add_epi8(bit, bit);
                value = _mm512_add_epi8(value, one);
            }
        }
        count
    }
}
