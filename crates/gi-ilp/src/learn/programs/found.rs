//! The best program of a run so far, and how long the search for a better one goes on.

use super::program::Program;

/// After an exact program, a search goes on for this many steps times the square of its cost: a
/// large program is likely to be an accident of the sample, and a small one is not.
pub(super) const PATIENCE: u64 = 8_000;

/// The exact program of least [cost](Program::cost) that has been offered.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    pub program: Option<Program>,
}

impl Found {
    /// The cost that a program must stay below to be of interest.
    pub(super) fn bound(&self) -> usize {
        self.program.as_ref().map_or(usize::MAX, Program::cost)
    }

    pub(super) fn is_recursive(&self) -> bool {
        self.program
            .as_ref()
            .is_some_and(|program| program.is_recursive)
    }

    /// Whether it gives further outputs where the examples have one.
    pub(super) fn is_ambiguous(&self) -> bool {
        self.program
            .as_ref()
            .is_some_and(|program| program.is_ambiguous)
    }

    /// Keeps `program` if it is the best, and says whether it is.
    pub(super) fn offer(&mut self, program: Program) -> bool {
        let is_best = program.cost() < self.bound();
        if is_best {
            self.program = Some(program);
        }
        is_best
    }
}

/// When a search is to end, in the steps of the run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    latest: u64,
    end: u64,
}

impl Deadline {
    /// For a search that starts `now`, with at most `steps`.
    pub(super) fn new(now: u64, steps: u64) -> Self {
        let latest = now.saturating_add(steps);
        Self {
            latest,
            end: latest,
        }
    }

    /// If there is a program, leaves a third as many steps as the run has taken, and some for its cost.
    pub(super) fn shorten(&mut self, now: u64, found: &Found, patience: u64) {
        let extra = patience.saturating_mul((found.bound() as u64).saturating_pow(2));
        let end = (now + now / 3).saturating_add(extra);
        self.end = self.latest.min(end);
    }

    pub(super) fn has_passed(&self, now: u64) -> bool {
        now >= self.end
    }
}
