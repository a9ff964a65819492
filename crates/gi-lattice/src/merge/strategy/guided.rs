//! A strategy whose choices are the caller's.

use gi_core::{Meter, StateId, Stop};

use super::first_fit::in_turn;
use super::{Event, MergeReport, Run};
use crate::merge::{Blue, Hypothesis, MergeRule};

impl<R: MergeRule> Hypothesis<'_, R> {
    /// As [`run`](Self::run), but `choose` names the red state that the first blue one, by
    /// [`rank`](MergeRule::rank), merges into. If it names none, or the rule refuses, the blue
    /// state turns red.
    pub fn run_guided(
        &mut self,
        meter: &Meter,
        mut choose: impl FnMut(&Self, Blue) -> Option<StateId>,
    ) -> (MergeReport, Stop) {
        let report = MergeReport {
            tree_size: self.tree_size(),
            ..MergeReport::default()
        };
        let mut run = Run {
            meter,
            observer: |_| {},
            report,
        };
        let outcome = in_turn(self, &mut run, |hypothesis, fringe, id, run| {
            let blue = fringe.blue(id);
            if let Some(red) = choose(hypothesis, blue).filter(|&red| hypothesis.is_red(red)) {
                run.report.attempts += 1;
                if let Some(score) = fringe.merge(hypothesis, red, id) {
                    return Ok(Event::Merged {
                        red,
                        blue: blue.state,
                        score,
                    });
                }
            }
            fringe.promote(hypothesis, id);
            Ok(Event::Promoted { state: blue.state })
        });
        (run.report, Stop::of(outcome))
    }
}
