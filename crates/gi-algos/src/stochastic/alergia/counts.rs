//! What the states and transitions of ALERGIA's automaton carry.

use gi_lattice::merge::MergeRule;

/// How many rows pass through a state, and how many of them end there.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counts {
    pub visits: u32,
    pub stops: u32,
}

/// Adds counts up. The tests of `selector` decide what merges.
pub struct AddCounts;

impl MergeRule for AddCounts {
    type State = Counts;
    type Edge = u32;
    type Score = u8;

    const MERGES_ARE_FINAL: bool = true;

    #[inline]
    fn merge_states(&self, kept: Counts, absorbed: Counts) -> Option<(Counts, u8)> {
        Some((
            Counts {
                visits: kept.visits + absorbed.visits,
                stops: kept.stops + absorbed.stops,
            },
            0,
        ))
    }

    #[inline]
    fn merge_edges(&self, kept: u32, absorbed: u32) -> Option<(u32, u8)> {
        Some((kept + absorbed, 0))
    }

    fn rank(&self, counts: Counts) -> Option<u64> {
        Some((u32::MAX - counts.visits).into())
    }
}
