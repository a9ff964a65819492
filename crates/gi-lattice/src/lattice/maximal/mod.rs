//! The search for the border, on sets of states that fit a machine word.
//!
//! States are placed in order, each in an earlier block or in a new one, so no partition is met
//! twice. A state may join a block only if that is compatible. Two blocks that are kept apart must
//! end up incompatible, so a branch is left once no way of placing the rest could make them so.
//! The last few states, where nearly all the partitions are, are placed in every way at once.

mod reader;
mod tail;

use gi_core::{Meter, Nfa, Partition, Sample, Stop};

use self::reader::Reader;
use self::tail::Tails;
use super::MAX_BORDER_STATES;
use crate::LatticeError;

type States = u64;

fn members(mut states: States) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let state = (states != 0).then(|| states.trailing_zeros() as usize)?;
        states &= states - 1;
        Some(state)
    })
}

/// Some states placed in blocks; the others are alone for now.
#[derive(Clone)]
struct Placement {
    /// The least state of each block.
    leaders: States,
    /// For each state, its block.
    block: Vec<States>,
    /// For each state, those that may share its block in the end.
    near: Vec<States>,
    /// For each leader, earlier ones whose blocks are known to be incompatible with its own.
    conflicts: Vec<States>,
}

impl Placement {
    fn keep_apart(&mut self, a: States, b: States) {
        members(a).for_each(|state| self.near[state] &= !b);
        members(b).for_each(|state| self.near[state] &= !a);
    }

    /// Becomes `parent` with `state` in the block of `leader`, which may be itself.
    fn place(&mut self, parent: &Self, state: usize, leader: usize) {
        self.leaders = parent.leaders | 1 << leader;
        self.block.copy_from_slice(&parent.block);
        self.near.copy_from_slice(&parent.near);
        self.conflicts.copy_from_slice(&parent.conflicts);
        let (block, placed) = (parent.block[leader] | 1 << state, (1 << state) - 1);
        members(block).for_each(|member| self.block[member] = block);
        let everything = States::MAX >> (MAX_BORDER_STATES - self.block.len());
        self.keep_apart(
            block,
            everything & !block & (placed | !(parent.near[leader] & parent.near[state])),
        );
        if leader == state {
            self.conflicts[state] = parent.leaders & !parent.near[state];
        }
    }

    /// Whether every two blocks can still end up incompatible. With no state left to place, this is
    /// exactly whether the partition is maximal.
    fn may_be_maximal(&self, reader: &mut Reader<'_>) -> Result<bool, Stop> {
        for later in members(self.leaders) {
            for earlier in members(self.leaders & ((1 << later) - 1) & !self.conflicts[later]) {
                if !reader.accepts_through(&self.near, earlier, later)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Finds the blocks that the states from `next` on can no longer join.
    fn narrow(&mut self, next: usize, reader: &mut Reader<'_>) -> Result<(), Stop> {
        for state in next..self.block.len() {
            let unplaced = ((1 << state) - 1) >> next << next;
            for other in members((self.leaders | unplaced) & self.near[state]) {
                if reader.accepts_through(&self.block, other, state)? {
                    self.keep_apart(self.block[other], 1 << state);
                }
            }
        }
        Ok(())
    }
}

/// Gives `found` each element of the border of a compatible `base`.
pub fn search(
    base: &Nfa,
    sample: &Sample,
    meter: &Meter,
    found: &mut dyn FnMut(Partition) -> Result<(), LatticeError>,
) -> Result<(), LatticeError> {
    let count = base.state_count();
    let start = Placement {
        leaders: 0,
        block: (0..count).map(|state| 1 << state).collect(),
        near: vec![States::MAX.unbounded_shr((MAX_BORDER_STATES - count) as u32); count],
        conflicts: vec![0; count],
    };
    meter.check()?;
    descend(
        &mut vec![start; count + 1],
        0,
        &mut Reader::new(base, sample, meter),
        &mut Tails::default(),
        found,
    )
}

/// Places `state` and all later ones. `levels` starts with the placement of the earlier ones.
fn descend(
    levels: &mut [Placement],
    state: usize,
    reader: &mut Reader<'_>,
    tails: &mut Tails,
    found: &mut dyn FnMut(Partition) -> Result<(), LatticeError>,
) -> Result<(), LatticeError> {
    let Some((current, deeper)) = levels.split_first_mut() else {
        return Ok(());
    };
    if !current.may_be_maximal(reader)? {
        return Ok(());
    }
    if deeper.is_empty() {
        return found(Partition::from_keys(&current.block));
    }
    current.narrow(state, reader)?;
    if Tails::suits(current, state, reader) {
        return tails.complete(current, reader, found);
    }
    for leader in members(current.leaders & current.near[state] | 1 << state) {
        deeper[0].place(current, state, leader);
        descend(deeper, state + 1, reader, tails, found)?;
    }
    Ok(())
}
