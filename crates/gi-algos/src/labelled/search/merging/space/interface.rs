//! What a beam asks of a space.

use gi_core::{StateId, Symbol, Transition};

use crate::labelled::search::merging::evidence::Evidence;

/// A transition out of a red state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub from: StateId,
    pub symbol: Symbol,
}

/// Where a slot leads. If that is the next age, the decision is a promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decision {
    pub slot: Slot,
    pub to: StateId,
}

impl Decision {
    pub fn transition(self) -> Transition {
        Transition::new(self.slot.from, self.slot.symbol, self.to)
    }
}

pub trait Space: Clone + Send + Sync {
    /// Whether [`estimate`](Self::estimate) gives what [`apply`](Self::apply) would.
    const ESTIMATES_ARE_EXACT: bool;

    fn red_count(&self) -> usize;

    /// Takes a decision and returns its evidence. If it is refused, or its slot holds no blue
    /// state, nothing has changed.
    fn apply(&mut self, decision: Decision) -> Option<Evidence>;

    /// Takes the last decision back.
    fn undo(&mut self);

    /// The slots that hold blue states, in order, each with the amount of data below it.
    fn blues(&self, blues: &mut Vec<(u32, Slot)>);

    /// Appends, for each slot and then each red state, the evidence for that merge. A merge that
    /// this refuses, `apply` refuses too.
    fn estimate(&mut self, slots: &[Slot], estimates: &mut Vec<Option<Evidence>>);

    /// The steps that it has taken.
    fn work(&self) -> u64;
}
