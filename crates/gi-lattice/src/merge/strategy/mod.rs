//! Which merge or promotion comes next.

mod batch;
mod best_evidence;
mod driver;
mod first_fit;
mod fringe;
mod guided;
mod scorer;
mod sieve;
#[cfg(feature = "parallel")]
mod team;
mod watch;

use driver::Driver;
pub use driver::{Event, MergeReport};
use gi_core::{Meter, Stop};

use super::{Hypothesis, MergeRule};

/// How the next step is chosen. With n nodes in the tree, r red states at the end and b blue ones
/// in all, each fold takes O(n), and usually far less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// RPNI's: the first blue state, by [`rank`](MergeRule::rank), merges into the oldest red state
    /// that takes it, or else turns red. At most r × b folds.
    FirstFit,
    /// Blue-fringe EDSM's: the first blue state that no red state takes turns red; if there is
    /// none, the pair with the highest score merges. Ties go to the first blue state, then to the
    /// oldest red one. At most r × b² folds, and far fewer for a rule that lets results be kept.
    /// Large runs use the threads of the current rayon pool.
    BestEvidence,
}

impl<R: MergeRule> Hypothesis<'_, R> {
    /// Merges and promotes until no blue state is left, or `meter` says stop. Each merge or
    /// promotion spends one step, and is told to `observer`.
    pub fn run(
        &mut self,
        strategy: Strategy,
        meter: &Meter,
        observer: impl FnMut(Event<R::Score>) + Send,
    ) -> (MergeReport, Stop) {
        let mut driver = Driver::new(self.tree_size(), meter, observer);
        let outcome = match strategy {
            Strategy::FirstFit => first_fit::run(self, &mut driver),
            Strategy::BestEvidence => best_evidence::run(self, &mut driver),
        };
        (driver.report, Stop::of(outcome))
    }
}
