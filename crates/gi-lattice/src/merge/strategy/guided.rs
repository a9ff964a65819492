//! A strategy whose choices are the caller's.

use gi_core::{Meter, StateId, Stop};

use super::driver::{Driver, Event, MergeReport};
use super::first_fit::in_turn;
use super::fringe::Fringe;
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
        let mut driver = Driver::new(self.tree_size(), meter, |_| {});
        let fringe = Fringe::new(self).with_final_merges();
        let outcome = in_turn(
            self,
            fringe,
            &mut driver,
            |hypothesis, fringe, id, driver| {
                let blue = fringe.blue(id);
                if let Some(red) = choose(hypothesis, blue).filter(|&red| hypothesis.is_red(red)) {
                    driver.report.attempts += 1;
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
            },
        );
        (driver.report, Stop::of(outcome))
    }
}
