//! Stands in for the kernel in a build that has none.

use super::program::Program;
use crate::query::MAX_SLOTS;
use crate::store::planes::Planes;

pub(super) enum Kernel {}

impl Kernel {
    pub(super) fn new() -> Option<Self> {
        None
    }

    pub(super) fn search(
        &mut self,
        _: &Program,
        _: &Planes,
        _: &[usize],
        _: &[u64; MAX_SLOTS],
        _: u64,
    ) -> (Option<bool>, u64) {
        match *self {}
    }
}
