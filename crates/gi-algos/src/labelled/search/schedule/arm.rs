//! The arms of the search, and what each has had of the budget.

use crate::labelled::search::method::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// EDSM, or its like for classes.
    Greedy,
    /// A beam on the evidence of walks.
    Walks,
    /// The best repaired sketch, with its lightest transitions decided anew.
    Refine,
    /// A beam on the evidence of labels, whose leaders are repaired.
    Explore,
    /// Local search on the first decisions of those beams.
    Rework,
    /// A beam over sets of merges, which finds other openings.
    Pair,
    Patterns,
    Network,
    /// Revisions of the best table of a method.
    Revise(Method),
}

impl Kind {
    pub fn is_merging(self) -> bool {
        matches!(
            self,
            Self::Greedy | Self::Walks | Self::Refine | Self::Explore | Self::Rework | Self::Pair
        )
    }
}

#[derive(Clone, Copy)]
pub struct Arm {
    pub kind: Kind,
    pub round: u32,
    pub spent: u64,
    /// The rounds since it last made progress.
    pub idle: u32,
    pub is_done: bool,
}

impl Arm {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            round: 0,
            spent: 0,
            idle: 0,
            is_done: false,
        }
    }
}
