//! A partition in the making.

use gi_core::Stop;

use super::negatives::Negatives;
use super::states::{MAX_BORDER_STATES, States, members};

/// Some states placed in blocks; the others are alone for now.
#[derive(Clone)]
pub(super) struct Placement {
    /// The least state of each block.
    pub(super) leaders: States,
    /// For each state, its block.
    pub(super) block: Vec<States>,
    /// For each state, those that may share its block in the end.
    pub(super) near: Vec<States>,
    /// For each leader, earlier ones whose blocks are known to be incompatible with its own.
    pub(super) conflicts: Vec<States>,
}

impl Placement {
    fn keep_apart(&mut self, a: States, b: States) {
        members(a).for_each(|state| self.near[state] &= !b);
        members(b).for_each(|state| self.near[state] &= !a);
    }

    /// Becomes `parent` with `state` in the block of `leader`, which may be itself.
    pub fn place(&mut self, parent: &Self, state: usize, leader: usize) {
        self.leaders = parent.leaders | 1 << leader;
        self.block.copy_from_slice(&parent.block);
        self.near.copy_from_slice(&parent.near);
        self.conflicts.copy_from_slice(&parent.conflicts);
        let block = parent.block[leader] | 1 << state;
        let placed = (1 << state) - 1;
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
    pub fn may_be_maximal(&self, negatives: &mut Negatives<'_>) -> Result<bool, Stop> {
        for later in members(self.leaders) {
            for earlier in members(self.leaders & ((1 << later) - 1) & !self.conflicts[later]) {
                if !negatives.accepts_through(&self.near, earlier, later)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Finds the blocks that the states from `next` on can no longer join.
    pub fn narrow(&mut self, next: usize, negatives: &mut Negatives<'_>) -> Result<(), Stop> {
        for state in next..self.block.len() {
            let unplaced = ((1 << state) - 1) >> next << next;
            for other in members((self.leaders | unplaced) & self.near[state]) {
                if negatives.accepts_through(&self.block, other, state)? {
                    self.keep_apart(self.block[other], 1 << state);
                }
            }
        }
        Ok(())
    }
}
