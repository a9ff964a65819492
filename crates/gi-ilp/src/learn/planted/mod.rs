//! The search for a pattern that is planted in each positive example's graph.
//!
//! The sharpest statistics and the fastest counting need examples that are small graphs, and few
//! tasks are written that way. So the graphs are cut out of the task, relation by relation: `owners`
//! finds each example's facts, `objects` the columns that connect them, and `views` the binary
//! relations. What is learned on the `graphs` is written back by `lift`, and judged on the task
//! itself. The search in the task's own language takes turns with it, so that what the graphs leave
//! out is not lost.

mod graphs;
mod lift;
mod objects;
mod owners;
mod polish;
mod views;

use std::sync::Arc;

use gi_core::Stop;

use self::graphs::Graphs;
use self::polish::polish;
use super::chance::Chance;
use super::cover::{Clauses, Found, Scope};
use super::frontier::{Criterion, Frontier};
use super::space::Space;
use super::widening::{
    CONVINCING_BITS, FIRST_WIDTH, WIDE, may_skip_covering, one_clause, several_clauses, widen,
    widths,
};

/// Where chance explains the negatives, the shares of a round's width for Welch's t, and for
/// theories of several clauses. Those wait for a wide round, unless there are few examples.
const WELCH_SHARE: f64 = 1.0 / 16.0;
const COVERING_SHARE: f64 = 1.0 / 64.0;
const FEW_EXAMPLES: usize = 50;
/// Before each wide round, the search in the task's own language gets one step for this many that
/// are spent. While it has the better theory, it gets as many as are spent.
const TURN_ONE_IN: u64 = 16;
const LEAST_TURN_STEPS: u64 = 10_000_000;
/// Graphs that chance does not explain are searched only if an object has this many edges, since
/// that is when substitutions are too many for tables; and for at most this many steps.
const DENSE_DEGREE: f64 = 8.0;
const UNEXPLAINED_STEPS: u64 = 300_000_000;

/// Searches the examples' graphs if they have any, and the task's own language.
pub(super) fn search(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let graphs = if may_skip_covering(space) && !space.code.unlabelled {
        Graphs::of(space)?
    } else {
        None
    };
    if let Some(graphs) = graphs
        && let Ok(mut inner) = Space::new(&graphs.task, &space.meter.remaining())
    {
        inner.meter = Arc::clone(&space.meter);
        let mut search = Search {
            space,
            graphs: &graphs,
            found: Clauses::default(),
            lifted_quality: None,
            best,
        };
        let outcome = search.run(&inner);
        search.lift()?;
        if outcome? == Progress::Done {
            return Ok(());
        }
    }
    widen(space, best)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    Done,
    /// More search may find a better theory.
    Open,
}

struct Search<'a> {
    space: &'a Space<'a>,
    graphs: &'a Graphs<'a>,
    /// The best theory of the graphs, and its quality when it was last lifted.
    found: Clauses,
    lifted_quality: Option<f64>,
    /// The best theory of the task.
    best: &'a mut Clauses,
}

impl Search<'_> {
    /// `inner` is the space of the graphs.
    fn run(&mut self, inner: &Space<'_>) -> Result<Progress, Stop> {
        let is_whole = self.graphs.are_all_of(self.space);
        let Some(chance) = Chance::fit(inner)? else {
            if is_whole || self.graphs.degree < DENSE_DEGREE {
                return Ok(Progress::Open);
            }
            for_steps(inner, UNEXPLAINED_STEPS, |inner| {
                widen(inner, &mut self.found)
            })?;
            self.lift()?;
            if self.best.quality <= CONVINCING_BITS || !self.best.is_exact(self.space) {
                return Ok(Progress::Open);
            }
            // An attribute may say the same more briefly.
            return self.take_turn().map(|_| Progress::Done);
        };
        for width in widths() {
            if width >= WIDE && !is_whole && self.take_turn()? == Progress::Done {
                return Ok(Progress::Done);
            }
            round(inner, &chance, width, &mut self.found)?;
            if self.found.is_exact(inner) {
                self.lift()?;
                let stands = self.best.quality > CONVINCING_BITS;
                if is_whole || stands && self.best.is_exact(self.space) {
                    return Ok(Progress::Done);
                }
                return if stands {
                    self.take_turn().map(|_| Progress::Done)
                } else {
                    Ok(Progress::Open)
                };
            }
        }
        Ok(if is_whole {
            Progress::Done
        } else {
            Progress::Open
        })
    }

    /// Offers the best theory of the graphs to the task, if it is new.
    fn lift(&mut self) -> Result<(), Stop> {
        if !self.found.hypotheses.is_empty() && self.lifted_quality != Some(self.found.quality) {
            self.lifted_quality = Some(self.found.quality);
            let lifted = self.graphs.lift(self.space, &self.found)?;
            self.best.keep_better(self.space, lifted);
        }
        Ok(())
    }

    /// Searches the task's own language for a while. It is done if that fits the data, or ends by
    /// itself with something that the graphs do not offer.
    fn take_turn(&mut self) -> Result<Progress, Stop> {
        self.lift()?;
        let space = self.space;
        let leads = |best: &Clauses| best.quality > self.found.quality.max(0.0) + CONVINCING_BITS;
        let one_in = if leads(self.best) { 1 } else { TURN_ONE_IN };
        let steps = LEAST_TURN_STEPS.max(space.meter.spent() / one_in);
        for_steps(space, steps, |space| extend(space, self.best))?;
        let ended = for_steps(space, steps, |space| widen(space, self.best))?;
        if self.best.is_exact(space) && self.best.quality > CONVINCING_BITS
            || ended && leads(self.best)
        {
            Ok(Progress::Done)
        } else {
            Ok(Progress::Open)
        }
    }
}

/// One round on graphs that chance explains. The criteria that know it get most of the effort.
fn round(space: &Space<'_>, chance: &Chance, width: f64, best: &mut Clauses) -> Result<(), Stop> {
    space.meter.report("clauses a beam", width as u64, None);
    let scope = Scope::new(space, space.everything(), 1.0);
    let root = space.root()?;
    let finish = |found: &mut Found| {
        if found.quality > 0.0 {
            polish(&scope, chance, found)
        } else {
            scope.tidy(found)
        }
    };
    for (criterion, width) in [
        (Criterion::Surprise(chance), width),
        (Criterion::Departure(chance), width),
        (Criterion::Contrast, WELCH_SHARE * width),
    ] {
        if width >= 1.0 && !best.is_exact(space) {
            one_clause(&scope, &root, criterion, width, finish, best)?;
        }
    }
    if !best.is_exact(space) && (width >= WIDE || space.examples.len() < FEW_EXAMPLES) {
        several_clauses(space, &root, FIRST_WIDTH.max(width * COVERING_SHARE), best)?;
    }
    Ok(())
}

/// Where a lone clause lets negatives in, looks for the literals that the graphs could not say.
fn extend(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let [clause] = &best.hypotheses[..] else {
        return Ok(());
    };
    if best.covered.negatives == 0 || best.quality <= CONVINCING_BITS {
        return Ok(());
    }
    let scope = Scope::new(space, space.everything(), space.noise());
    let mut found = Some(scope.judge(clause.clone(), best.covered));
    let frontier = Frontier::new(&scope, clause.clone(), Criterion::Gain, FIRST_WIDTH, 1);
    let outcome = frontier.search(&mut found);
    let longer = Vec::from_iter(found.map(|found| found.hypothesis));
    if let Some(theory) = Clauses::measure(space, longer)? {
        best.keep_better(space, theory);
    }
    outcome
}

/// Runs `search` for at most `steps` of the budget. Returns whether it ended by itself.
fn for_steps(
    space: &Space<'_>,
    steps: u64,
    search: impl FnOnce(&Space<'_>) -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let left = space.meter.remaining();
    let steps = steps.min(left.step_limit().unwrap_or(u64::MAX));
    let Ok(part) = Space::new(space.task, &left.with_steps(steps)) else {
        return Ok(true);
    };
    match search(&part) {
        Ok(()) => space.meter.spend(part.meter.spent()).map(|()| true),
        // One step more, so that the whole run stops if these were its last.
        Err(Stop::StepLimit) => space
            .meter
            .spend(part.meter.spent().max(steps + 1))
            .map(|()| false),
        Err(stop) => Err(stop),
    }
}
