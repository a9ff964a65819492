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

/// For each of some slots, a row of the merges that are not refused: the red state, and the evidence.
#[derive(Clone, Debug, Default)]
pub struct Estimates {
    merges: Vec<(StateId, Evidence)>,
    row_ends: Vec<usize>,
}

impl Estimates {
    pub fn clear(&mut self) {
        self.merges.clear();
        self.row_ends.clear();
    }

    /// Adds to the row that is being written, unless the merge is refused.
    #[inline]
    pub fn push(&mut self, red: usize, evidence: Option<Evidence>) {
        if let Some(evidence) = evidence {
            self.merges.push((StateId::from_index(red), evidence));
        }
    }

    pub fn end_row(&mut self) {
        self.row_ends.push(self.merges.len());
    }

    pub fn row(&self, index: usize) -> &[(StateId, Evidence)] {
        let start = index.checked_sub(1).map_or(0, |last| self.row_ends[last]);
        &self.merges[start..self.row_ends[index]]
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

    /// Appends a row for each slot. A merge that this refuses, `apply` refuses too.
    fn estimate(&mut self, slots: &[Slot], estimates: &mut Estimates);

    /// The steps that it has taken.
    fn work(&self) -> u64;
}
