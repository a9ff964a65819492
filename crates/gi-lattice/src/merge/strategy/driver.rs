//! What a strategy tells its caller, and what it answers to while it runs.

use gi_core::{Meter, StateId, Stop};

use crate::merge::{Hypothesis, MergeRule};

/// Pairs of states folded between two looks at the clock: about a tenth of a millisecond.
pub(super) const WORK_PER_CHECK: u64 = 1 << 14;
/// A debug build checks the rule's promises at this many first steps, and then at one in this many.
const AUDITED_STEPS: usize = 32;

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
    /// The rule refused to merge `blue` into `red`. Only [`Strategy::FirstFit`](super::Strategy::FirstFit)
    /// tells of these.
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
pub(super) struct Driver<'a, O> {
    pub(super) meter: &'a Meter,
    pub(super) observer: O,
    pub(super) report: MergeReport,
}

impl<'a, O> Driver<'a, O> {
    pub fn new(tree_size: usize, meter: &'a Meter, observer: O) -> Self {
        let report = MergeReport {
            tree_size,
            ..MergeReport::default()
        };
        Self {
            meter,
            observer,
            report,
        }
    }

    /// Whether to check the rule's promises at this step, which costs a fold for each red state.
    pub fn is_audited(&self) -> bool {
        let steps = self.report.merges + self.report.promotions;
        cfg!(debug_assertions) && (steps < AUDITED_STEPS || steps.is_multiple_of(AUDITED_STEPS))
    }

    #[inline(always)]
    pub fn record<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, event: Event<R::Score>)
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
#[inline]
pub(super) fn check_now_and_then(
    meter: &Meter,
    work: u64,
    last_check: &mut u64,
) -> Result<(), Stop> {
    if work - *last_check < WORK_PER_CHECK {
        return Ok(());
    }
    *last_check = work;
    meter.check()
}
