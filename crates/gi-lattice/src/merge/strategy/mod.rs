//! Which merge or promotion comes next.

mod best_evidence;
mod first_fit;
mod fringe;
mod guided;
mod scorer;
mod watch;

use gi_core::{Meter, StateId, Stop};

use super::{Hypothesis, MergeRule};

/// Pairs of states folded between two looks at the clock: about a tenth of a millisecond.
const WORK_PER_CHECK: u64 = 1 << 14;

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

/// A step of a run, as its observer sees it. States go by [`MergeRule::name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<Score> {
    /// `blue` was merged into `red`.
    Merged {
        /// The state that stays.
        red: StateId,
        /// The state that was absorbed.
        blue: StateId,
        /// The evidence for it.
        score: Score,
    },
    /// The rule refused to merge `blue` into `red`. Only [`Strategy::FirstFit`] tells of these.
    Refused {
        /// The state that would have stayed.
        red: StateId,
        /// The state that would have been absorbed.
        blue: StateId,
    },
    /// A blue state turned red.
    Promoted {
        /// The state.
        state: StateId,
    },
}

/// What a run of the merge engine did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeReport {
    /// The number of nodes in the prefix tree.
    pub tree_size: usize,
    /// The merges of a blue state into a red one.
    pub merges: usize,
    /// The blue states that turned red.
    pub promotions: usize,
    /// The merges that were tried, those that were made included.
    pub attempts: u64,
}

/// What a strategy answers to while it runs.
struct Run<'a, O> {
    meter: &'a Meter,
    observer: O,
    report: MergeReport,
}

impl<O> Run<'_, O> {
    fn record<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, event: Event<R::Score>)
    where
        O: FnMut(Event<R::Score>),
    {
        let name = |node| hypothesis.rule.name(node, hypothesis.store.state(node));
        (self.observer)(match event {
            Event::Merged { red, blue, score } => {
                self.report.merges += 1;
                Event::Merged {
                    red: name(red),
                    blue: name(blue),
                    score,
                }
            }
            Event::Promoted { state } => {
                self.report.promotions += 1;
                self.meter
                    .report("states", self.report.promotions as u64 + 1, None);
                Event::Promoted { state: name(state) }
            }
            Event::Refused { red, blue } => Event::Refused {
                red: name(red),
                blue: name(blue),
            },
        });
    }
}

/// Looks at the clock once enough work has been done since it last did.
fn check_now_and_then(meter: &Meter, work: u64, last_check: &mut u64) -> Result<(), Stop> {
    if work - *last_check < WORK_PER_CHECK {
        return Ok(());
    }
    *last_check = work;
    meter.check()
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
        let report = MergeReport {
            tree_size: self.tree_size(),
            ..MergeReport::default()
        };
        let mut run = Run {
            meter,
            observer,
            report,
        };
        let outcome = match strategy {
            Strategy::FirstFit => first_fit::run(self, &mut run),
            Strategy::BestEvidence => best_evidence::run(self, &mut run),
        };
        (run.report, Stop::of(outcome))
    }
}
