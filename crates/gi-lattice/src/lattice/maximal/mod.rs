//! The search for the border, on sets of states that fit a machine word.
//!
//! States are placed in order, each in an earlier block or in a new one, so no partition is met
//! twice. A state may join a block only if that is compatible. Two blocks that are kept apart must
//! end up incompatible, so a branch is left once no way of placing the rest could make them so.
//! The last few states, where nearly all the partitions are, are placed in every way at once.

mod negatives;
mod placement;
mod states;
mod tail;

use gi_core::{Meter, Nfa, Partition, Sample};

use self::negatives::Negatives;
use self::placement::Placement;
pub use self::states::MAX_BORDER_STATES;
use self::states::{States, members};
use self::tail::Tails;
use crate::LatticeError;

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
        &mut Negatives::new(base, sample, meter),
        &mut Tails::default(),
        found,
    )
}

/// Places `state` and all later ones. `levels` starts with the placement of the earlier ones.
fn descend(
    levels: &mut [Placement],
    state: usize,
    negatives: &mut Negatives<'_>,
    tails: &mut Tails,
    found: &mut dyn FnMut(Partition) -> Result<(), LatticeError>,
) -> Result<(), LatticeError> {
    let Some((current, deeper)) = levels.split_first_mut() else {
        return Ok(());
    };
    if !current.may_be_maximal(negatives)? {
        return Ok(());
    }
    if deeper.is_empty() {
        return found(Partition::from_keys(&current.block));
    }
    current.narrow(state, negatives)?;
    if Tails::suits(current, state, negatives) {
        return tails.complete(current, negatives, found);
    }
    for leader in members(current.leaders & current.near[state] | 1 << state) {
        deeper[0].place(current, state, leader);
        descend(deeper, state + 1, negatives, tails, found)?;
    }
    Ok(())
}
