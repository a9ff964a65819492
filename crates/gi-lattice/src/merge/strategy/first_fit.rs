//! [`Strategy::FirstFit`](super::Strategy::FirstFit).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gi_core::Stop;

use super::driver::{Driver, Event, check_now_and_then};
use super::fringe::{BlueId, Fringe};
use super::sieve::Sieve;
use crate::merge::{Hypothesis, MergeRule};

pub(super) fn run<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    driver: &mut Driver<'_, impl FnMut(Event<R::Score>)>,
) -> Result<(), Stop> {
    let fringe = Fringe::new(hypothesis);
    let mut sieve = Sieve::new(hypothesis);
    in_turn(
        hypothesis,
        fringe,
        driver,
        |hypothesis, fringe, id, driver| settle(hypothesis, fringe, id, &mut sieve, driver),
    )
}

/// Lets `settle` merge or promote each blue state when its turn comes.
pub(super) fn in_turn<'r, 'm, R: MergeRule, O: FnMut(Event<R::Score>)>(
    hypothesis: &mut Hypothesis<'r, R>,
    mut fringe: Fringe,
    driver: &mut Driver<'m, O>,
    mut settle: impl FnMut(
        &mut Hypothesis<'r, R>,
        &mut Fringe,
        BlueId,
        &mut Driver<'m, O>,
    ) -> Result<Event<R::Score>, Stop>,
) -> Result<(), Stop> {
    let mut queue = BinaryHeap::new();
    loop {
        while let Some(id) = fringe.news.pop() {
            queue.push(Reverse((fringe.turn(id), id)));
        }
        let Some(Reverse((turn, id))) = queue.pop() else {
            return Ok(());
        };
        // An entry whose turn has changed has a newer twin.
        if turn == fringe.turn(id) {
            driver.meter.spend(1)?;
            let event = settle(hypothesis, &mut fringe, id, driver)?;
            driver.record(hypothesis, event);
        }
    }
}

fn settle<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    fringe: &mut Fringe,
    id: BlueId,
    sieve: &mut Sieve,
    driver: &mut Driver<'_, impl FnMut(Event<R::Score>)>,
) -> Result<Event<R::Score>, Stop> {
    let blue = fringe.blue(id);
    let mut last_check = hypothesis.work();
    for age in 0..hypothesis.reds.len() {
        let red = hypothesis.reds[age];
        driver.report.attempts += 1;
        if !sieve.rules_out(age) {
            let work = hypothesis.work();
            if hypothesis.store.might_merge(hypothesis.rule, red, blue)
                && let Some(score) = fringe.merge(hypothesis, red, id)
            {
                sieve.note_merge();
                return Ok(Event::Merged {
                    red,
                    blue: blue.state,
                    score,
                });
            }
            sieve.note_miss(hypothesis, age, blue.state, hypothesis.work() - work);
        }
        if R::CONFLICTS_ARE_PERMANENT && driver.is_audited() {
            let score = hypothesis.store.score_uncounted(hypothesis.rule, red, blue);
            assert!(
                score.is_none(),
                "the rule promises CONFLICTS_ARE_PERMANENT, but a conflict went away in a fold"
            );
        }
        driver.record(
            hypothesis,
            Event::Refused {
                red,
                blue: blue.state,
            },
        );
        check_now_and_then(driver.meter, hypothesis.work(), &mut last_check)?;
    }
    sieve.note_promotion();
    fringe.promote(hypothesis, id);
    Ok(Event::Promoted { state: blue.state })
}
