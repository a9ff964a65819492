//! [`Strategy::FirstFit`](super::Strategy::FirstFit).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gi_core::Stop;

use super::fringe::{BlueId, Fringe};
use super::{Event, Run, check_now_and_then};
use crate::merge::{Hypothesis, MergeRule};

pub(super) fn run<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    run: &mut Run<'_, impl FnMut(Event<R::Score>)>,
) -> Result<(), Stop> {
    in_turn(hypothesis, run, settle)
}

/// Lets `settle` merge or promote each blue state when its turn comes.
pub(super) fn in_turn<'r, 'm, R: MergeRule, O: FnMut(Event<R::Score>)>(
    hypothesis: &mut Hypothesis<'r, R>,
    run: &mut Run<'m, O>,
    mut settle: impl FnMut(
        &mut Hypothesis<'r, R>,
        &mut Fringe,
        BlueId,
        &mut Run<'m, O>,
    ) -> Result<Event<R::Score>, Stop>,
) -> Result<(), Stop> {
    let mut fringe = Fringe::new(hypothesis);
    let mut line = BinaryHeap::new();
    loop {
        while let Some(id) = fringe.news.pop() {
            line.push(Reverse((fringe.turn(id), id)));
        }
        let Some(Reverse((turn, id))) = line.pop() else {
            return Ok(());
        };
        // An entry whose turn has changed has a newer twin.
        if turn == fringe.turn(id) {
            run.meter.spend(1)?;
            let event = settle(hypothesis, &mut fringe, id, run)?;
            run.record(hypothesis, event);
        }
    }
}

fn settle<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    fringe: &mut Fringe,
    id: BlueId,
    run: &mut Run<'_, impl FnMut(Event<R::Score>)>,
) -> Result<Event<R::Score>, Stop> {
    let blue = fringe.blue(id);
    let mut last_check = hypothesis.work();
    for age in 0..hypothesis.reds.len() {
        let red = hypothesis.reds[age];
        run.report.attempts += 1;
        if hypothesis.store.might_merge(hypothesis.rule, red, blue)
            && let Some(score) = fringe.merge(hypothesis, red, id)
        {
            return Ok(Event::Merged {
                red,
                blue: blue.state,
                score,
            });
        }
        run.record(
            hypothesis,
            Event::Refused {
                red,
                blue: blue.state,
            },
        );
        check_now_and_then(run.meter, hypothesis.work(), &mut last_check)?;
    }
    fringe.promote(hypothesis, id);
    Ok(Event::Promoted { state: blue.state })
}
