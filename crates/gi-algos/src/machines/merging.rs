//! The order in which states with outputs are merged.
//!
//! Merging by evidence needs the least data, and standard order is exact on a characteristic
//! sample, so both are tried, and the smaller machine is kept. By evidence, the merges with ample
//! evidence are taken as they come, and the rest best first. If the two differ, merging by apartness
//! is tried too.

use gi_core::{Learned, Meter, StateId, Stop};
use gi_lattice::merge::{Blue, Event, Hypothesis, MergeReport, MergeRule, Merged, Strategy};

use super::apartness::merge_by_apartness;

/// The default step limit. It allows 1,000 states over few inputs, and 350 over many.
pub const DEFAULT_STEPS: u64 = 4_000_000;
/// A merge with this many agreeing outputs is made without looking for a better one.
const AMPLE_EVIDENCE: u32 = 32;
/// More steps than any run takes. Charging them ends a run.
const ALL_STEPS: u64 = 1 << 40;

/// The bounds on the number of inputs by which the cost of a state grows.
const MIN_CHARGED_INPUTS: usize = 8;
const MAX_CHARGED_INPUTS: usize = 64;

/// A hypothesis, with what has been done to it.
struct Attempt<'r, R: MergeRule> {
    hypothesis: Hypothesis<'r, R>,
    report: MergeReport,
}

impl<'r, R: MergeRule<Score = u32>> Attempt<'r, R> {
    fn new(hypothesis: Hypothesis<'r, R>) -> Self {
        let mut report = MergeReport::default();
        report.tree_size = hypothesis.tree_size();
        Self { hypothesis, report }
    }

    /// The highest score of `blue`, with the oldest red state that has it.
    fn best_merge(&mut self, blue: Blue, meter: &Meter) -> Result<Option<(u32, StateId)>, Stop> {
        let mut best: Option<(u32, StateId)> = None;
        for age in 0..self.hypothesis.reds().len() {
            let red = self.hypothesis.reds()[age];
            self.report.attempts += 1;
            if let Some(score) = self.hypothesis.score(red, blue) {
                meter.check()?;
                if best.is_none_or(|(highest, _)| score > highest) {
                    best = Some((score, red));
                }
            }
        }
        Ok(best)
    }

    /// Makes forced promotions and merges with ample evidence. They fold most of a large tree, which
    /// [`Strategy::BestEvidence`] would score again after every merge.
    fn take_sure_steps(
        &mut self,
        meter: &Meter,
        state_cost: impl Fn(usize) -> u64,
    ) -> Result<(), Stop> {
        loop {
            let steps_before = self.report.merges + self.report.promotions;
            for blue in self.hypothesis.blues() {
                match self.best_merge(blue, meter)? {
                    None => {
                        meter.spend(1 + state_cost(self.hypothesis.reds().len() + 1))?;
                        if self.hypothesis.promote(blue) {
                            self.report.promotions += 1;
                        }
                    }
                    Some((AMPLE_EVIDENCE.., red)) => {
                        meter.spend(1)?;
                        if self.hypothesis.merge(red, blue).is_some() {
                            self.report.merges += 1;
                        }
                    }
                    Some(_) => {}
                }
            }
            if self.report.merges + self.report.promotions == steps_before {
                return Ok(());
            }
        }
    }

    /// Runs `strategy`, and charges `state_cost(n)` more steps for the nth state.
    fn run(
        &mut self,
        strategy: Strategy,
        meter: &Meter,
        state_cost: impl Fn(usize) -> u64 + Sync,
    ) -> Stop {
        let mut states = self.hypothesis.reds().len();
        let (report, stop) = self.hypothesis.run(strategy, meter, |event| {
            if matches!(event, Event::Promoted { .. }) {
                states += 1;
                // An observer cannot fail; the run stops at its next step if this spends the budget.
                let _ = meter.spend(state_cost(states));
            }
        });
        self.report.merges += report.merges;
        self.report.promotions += report.promotions;
        self.report.attempts += report.attempts;
        stop
    }

    fn finish(self, stop: Stop) -> Learned<Merged<R::State, R::Edge>, MergeReport> {
        Learned {
            model: self.hypothesis.to_merged(|_| true),
            report: self.report,
            stop,
        }
    }
}

/// The steps for the `states`th state. It is scored against the transitions of those before it, and
/// the scores are kept.
pub fn state_cost(input_count: usize, states: usize) -> u64 {
    let charged_inputs = input_count.clamp(MIN_CHARGED_INPUTS, MAX_CHARGED_INPUTS);
    (states * charged_inputs + input_count / 2) as u64
}

/// Merges the states of `tree` in each way, and keeps the smallest result. Standard order wins a tie.
pub fn merge_each_way<'r, R: MergeRule<Score = u32> + 'r>(
    tree: impl Fn() -> Hypothesis<'r, R>,
    input_count: usize,
    meter: &Meter,
) -> Learned<Merged<R::State, R::Edge>, MergeReport> {
    let cost = |states| state_cost(input_count, states);
    let mut attempt = Attempt::new(tree());
    let stop = match attempt.take_sure_steps(meter, cost) {
        Ok(()) => attempt.run(Strategy::BestEvidence, meter, cost),
        Err(stop) => stop,
    };
    let mut best = attempt.finish(stop);
    let most = best.model.states.len();
    if !stop.is_finished() || most == 1 {
        return best;
    }

    let rival_meter = || meter.remaining().with_steps(ALL_STEPS).start();
    let give_up_beyond = |most| move |states| if states > most { ALL_STEPS } else { 0 };
    let mut in_order = Attempt::new(tree());
    let stop = in_order.run(Strategy::FirstFit, &rival_meter(), give_up_beyond(most));
    if stop.is_finished() && in_order.hypothesis.reds().len() <= most {
        let in_order = in_order.finish(stop);
        if in_order.model == best.model {
            return in_order;
        }
        best = in_order;
    }

    let fewer = best.model.states.len() - 1;
    let mut apart = Attempt::new(tree());
    let outcome = merge_by_apartness(
        &mut apart.hypothesis,
        &mut apart.report,
        &rival_meter(),
        give_up_beyond(fewer),
        |evidence| Some(evidence.into()),
    );
    match outcome {
        Ok(()) if apart.hypothesis.reds().len() <= fewer => apart.finish(Stop::Finished),
        Ok(()) | Err(Stop::StepLimit) => best,
        Err(stop) => Learned { stop, ..best },
    }
}
