//! The order in which a join binds its variables.

use crate::query::MAX_SLOTS;
use crate::store::Word;

/// The first variables that are tried, from those in most literals down.
const STARTS: usize = 6;
/// More literals than this on one variable leave it no value, as far as an estimate goes.
const MAX_LINKS: usize = 15;

/// What is known of the variables, and expected of the examples.
pub(super) struct Estimate {
    slots: usize,
    /// The number of literals on each pair of slots, row by row.
    links: Vec<u8>,
    /// The slots that share a literal or an inequality with each.
    pub neighbours: [u64; MAX_SLOTS],
    /// For each slot: its literals with known slots in the high byte, and all its literals in the low.
    keys: [u16; MAX_SLOTS],
    /// How many values a variable has left after each number of literals.
    values: [f32; MAX_LINKS + 1],
}

impl Estimate {
    pub(super) fn new(slots: usize, constants: u32, density: f32) -> Self {
        let mut left = constants as f32;
        Self {
            slots,
            links: vec![0; slots * slots],
            neighbours: [0; MAX_SLOTS],
            keys: [0; MAX_SLOTS],
            values: std::array::from_fn(|_| {
                let next = left * density;
                std::mem::replace(&mut left, next)
            }),
        }
    }

    /// Notes that `count` literals, perhaps none, tie `from` to `to`, which may be `from` or be known.
    #[inline]
    pub(super) fn link(&mut self, from: usize, to: usize, count: u8) {
        self.neighbours[from] |= 1 << to;
        let links = &mut self.links[from * self.slots + to];
        *links = links.saturating_add(count);
    }

    /// Ends the linking. The slots in `given` have their values from the start.
    pub(super) fn finish(&mut self, given: u64) {
        for (slot, links) in self.links.chunks(self.slots).enumerate() {
            let sum = |among: u64| {
                let counts = (among & self.neighbours[slot]).members();
                let sum: usize = counts.map(|other| usize::from(links[other])).sum();
                u8::try_from(sum).unwrap_or(u8::MAX)
            };
            let known = given | 1 << slot;
            self.keys[slot] = u16::from_be_bytes([sum(known), sum(!known)]);
            self.neighbours[slot] &= !known;
        }
    }

    /// The number of values that a variable is expected to have after `links` literals.
    fn values(&self, links: usize) -> f32 {
        self.values[links.min(MAX_LINKS)]
    }

    /// The same for `slot`, once the slots in `bound` have values.
    pub(super) fn values_after(&self, slot: usize, bound: u64) -> f32 {
        let links = &self.links[slot * self.slots..][..self.slots];
        let counts = (0..)
            .zip(links)
            .map(|(other, &count)| u64::from(count) * (bound >> other & 1));
        self.values(counts.sum::<u64>() as usize + usize::from(self.keys[slot] >> u8::BITS))
    }

    /// The neighbours of any of `slots`.
    pub(super) fn around(&self, slots: u64) -> u64 {
        slots
            .members()
            .fold(0, |all, slot| all | self.neighbours[slot])
    }

    /// The slots that are connected to `slot`, itself included.
    pub(super) fn component(&self, slot: usize) -> u64 {
        let mut reached = u64::bit(slot);
        let mut pending = reached;
        while pending != 0 {
            let new = self.neighbours[pending.first()] & !reached;
            reached |= new;
            pending = pending.without_first() | new;
        }
        reached
    }

    /// The best of a few greedy orders of a component. Only as many entries count as it has slots.
    pub(super) fn order(&self, component: u64) -> [u8; MAX_SLOTS] {
        let mut best = (f32::INFINITY, [0; MAX_SLOTS]);
        let mut untried = component;
        for _ in 0..STARTS.min(component.count() as usize / 2).max(1) {
            let Some(start) = untried.members().max_by_key(|&slot| self.keys[slot]) else {
                break;
            };
            untried &= !u64::bit(start);
            let (cost, order) = self.greedy(component, start);
            if cost <= best.0 {
                best = (cost, order);
            }
        }
        best.1
    }

    /// Always takes the slot with most literals on those before it. Returns the expected number of
    /// partial substitutions too.
    fn greedy(&self, mut open: u64, start: usize) -> (f32, [u8; MAX_SLOTS]) {
        let mut order = [0; MAX_SLOTS];
        let mut keys = self.keys;
        let mut slot = start;
        let mut width = 1.0;
        let mut cost = 0.0;
        for place in &mut order[..open.count() as usize] {
            *place = slot as u8;
            open &= !u64::bit(slot);
            let values = self.values(usize::from(keys[slot] >> u8::BITS));
            // A variable without an open neighbour is only tested.
            let is_bound = self.neighbours[slot] & open != 0;
            width = f32::MAX.min(width * if is_bound { values } else { values.min(1.0) });
            cost += if is_bound { width } else { 0.0 };
            let links = &self.links[slot * self.slots..][..self.slots];
            let mut best = 0;
            for (other, (key, &links)) in keys.iter_mut().zip(links).enumerate() {
                *key = key.saturating_add(u16::from(links) << u8::BITS);
                let rank = (u32::from(*key) + 1) << u8::BITS | other as u32;
                best = best.max(rank * (open >> other & 1) as u32);
            }
            slot = usize::from(best as u8);
        }
        (cost, order)
    }
}
