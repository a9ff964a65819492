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
/// are spent.
const TURN_ONE_IN: u64 = 16;
const LEAST_TURN_STEPS: u64 = 10_000_000;
/// Graphs are worth a search of their own if an object has this many edges. With fewer, short
/// clauses have few substitutions and leave examples out, so any search is guided.
const DENSE_DEGREE: f64 = 8.0;
/// A theory that is wrong on at most one in this many examples is final, once a wide round has
/// failed to better it.
const NOISE_ONE_IN: usize = 10;
/// The most steps for graphs that chance does not explain.
const UNEXPLAINED_STEPS: u64 = 200_000_000;

/// Searches the examples' graphs, if they have dense ones. Returns whether that settles the task.
pub(super) fn search(space: &mut Space<'_>, best: &mut Clauses) -> Result<bool, Stop> {
    if !may_skip_covering(space) || space.code.unlabelled {
        return Ok(false);
    }
    let Some(graphs) = Graphs::of(space)? else {
        return Ok(false);
    };
    let is_whole = graphs.are_all_of(space);
    if graphs.degree < DENSE_DEGREE && !is_whole {
        return Ok(false);
    }
    let Ok(mut inner) = Space::new(&graphs.task, &space.meter.remaining()) else {
        return Ok(false);
    };
    inner.meter = Arc::clone(&space.meter);
    let mut search = Search {
        space,
        best,
        graphs: &graphs,
        inner,
        is_whole,
        found: Clauses::default(),
        lifted_quality: None,
    };
    let outcome = match Chance::fit(&search.inner)? {
        Some(chance) => search.against(&chance),
        None => search.without_chance(),
    };
    search.lift()?;
    outcome
}

struct Search<'a, 't> {
    /// The task, and its best theory.
    space: &'a mut Space<'t>,
    best: &'a mut Clauses,
    graphs: &'a Graphs,
    inner: Space<'a>,
    /// Whether the graphs leave nothing of the task out.
    is_whole: bool,
    /// The best theory of the graphs, and its quality when it was last lifted.
    found: Clauses,
    lifted_quality: Option<f64>,
}

impl Search<'_, '_> {
    fn against(&mut self, chance: &Chance) -> Result<bool, Stop> {
        for width in widths() {
            if width >= WIDE && !self.is_whole {
                self.take_turn()?;
                let graphs_trail =
                    self.best.quality > self.found.quality.max(0.0) + CONVINCING_BITS;
                if graphs_trail || self.is_settled() {
                    return Ok(self.is_settled());
                }
            }
            let before = self.found.quality;
            round(&self.inner, chance, width, &mut self.found)?;
            if self.found.is_exact(&self.inner) {
                self.lift()?;
                // What it gets wrong now are the few positives that were set aside.
                let is_clean =
                    self.best.covered.negatives == 0 && self.best.quality > CONVINCING_BITS;
                return Ok(is_clean || self.is_whole && self.best.is_exact(self.space));
            }
            if width >= WIDE && self.found.quality <= before && is_close(&self.inner, &self.found) {
                self.lift()?;
                return Ok(self.best.quality > CONVINCING_BITS);
            }
        }
        Ok(false)
    }

    fn without_chance(&mut self) -> Result<bool, Stop> {
        let found = &mut self.found;
        self.inner
            .for_steps(UNEXPLAINED_STEPS, |inner| widen(inner, found))?;
        self.lift()?;
        if !self.is_whole && self.best.quality > CONVINCING_BITS {
            // An attribute may say the same more briefly.
            self.take_turn()?;
        }
        Ok(self.is_settled())
    }

    fn is_settled(&self) -> bool {
        self.best.is_exact(self.space) && self.best.quality > CONVINCING_BITS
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

    /// Searches the task's own language for a while.
    fn take_turn(&mut self) -> Result<(), Stop> {
        self.lift()?;
        let steps = LEAST_TURN_STEPS.max(self.space.meter.spent() / TURN_ONE_IN);
        self.space
            .for_steps(steps, |space| extend(space, self.best))?;
        self.space
            .for_steps(steps, |space| widen(space, self.best))?;
        Ok(())
    }
}

/// Whether what `theory` gets wrong may be put down to wrong labels.
fn is_close(space: &Space<'_>, theory: &Clauses) -> bool {
    let errors = space.task.positive_count() - theory.covered.positives + theory.covered.negatives;
    !space.must_fit()
        && theory.quality > CONVINCING_BITS
        && errors * NOISE_ONE_IN <= space.examples.len()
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
