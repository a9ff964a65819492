//! Sets of states that fit a machine word.

/// The most states in the base of a lattice whose border is enumerated.
pub const MAX_BORDER_STATES: usize = u64::BITS as usize;

/// Bit `i` stands for state `i`.
pub type States = u64;

/// The states of a set, in order.
pub fn members(mut states: States) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let state = (states != 0).then(|| states.trailing_zeros() as usize)?;
        states &= states - 1;
        Some(state)
    })
}
