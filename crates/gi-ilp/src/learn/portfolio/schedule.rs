//! Which search runs when, and for how many steps.

use gi_core::Stop;

use crate::learn::cover::{Clauses, Keep, Scope, cover};
use crate::learn::hypothesis::Hypothesis;
use crate::learn::joins::{CONVINCING_BITS, Joins};
use crate::learn::space::Space;
use crate::learn::widening::widen;
use crate::learn::{foil, planted};

/// Shares of the steps that are planned. FOIL is usually lost where it needs more.
const FOIL_SHARE: f64 = 0.03;
const SECOND_FOIL_SHARE: f64 = 0.1;
const RECURSION_SHARE: f64 = 0.5;
const ROUNDS_SHARE: f64 = 0.55;
const BEAMS_SHARE: f64 = 0.12;
const VALIDATION_SHARE: f64 = 0.18;
/// The steps of the first round, unless few are planned, and the factor from one to the next.
const FIRST_ROUND: u64 = 1_500_000;
const LEAST_ROUNDS_FACTOR: u64 = 20;
const GROWTH: u64 = 3;
/// On fewer examples, the statistics that find a planted pattern say nothing.
const FEWEST_GRAPHS: usize = 10;
/// A round that refines fewer bodies than this says nothing about the next.
const FAIR_TRY: usize = 20;
/// An exact theory gets one idle round to be shortened in, and another for each so many literals.
const LITERALS_PER_ROUND: usize = 6;
/// The idle rounds after which a convincing theory is kept, and an exact one at the latest.
const PATIENCE: usize = 2;

/// Runs the members in turn, for about `planned` steps at most. Each offers its theories to `best`.
pub(super) fn run(space: &mut Space<'_>, planned: u64, best: &mut Clauses) -> Result<(), Stop> {
    // Among dense graphs coverage guides no search. On other tasks this returns at once.
    if space.examples.len() >= FEWEST_GRAPHS && planted::search(space, best)? {
        return Ok(());
    }
    let share = |space: &Space<'_>, share: f64| {
        let left = space.meter.remaining().step_limit().unwrap_or(planned);
        (share * left as f64) as u64
    };
    let foil_finished = greedy(space, share(space, FOIL_SHARE), best)?;
    if space.code.unlabelled || space.task.bias.bottom_depth.is_some() {
        return space.with_recursion(widen, best);
    }
    if space.allows_recursion() {
        let steps = share(space, RECURSION_SHARE);
        space.for_steps(steps, |space| space.with_recursion(widen, best))?;
        if best.is_exact(space) || best.is_recursive(space) {
            return Ok(());
        }
    }
    let beams = share(space, BEAMS_SHARE);
    let validation = share(space, VALIDATION_SHARE);
    let second_foil = share(space, SECOND_FOIL_SHARE);
    let start = space.meter.spent();
    let mut joins = Joins::new(space)?;
    joins.adopt(space, best)?;
    rounds(space, &mut joins, share(space, ROUNDS_SHARE), best)?;
    if best.is_exact(space) {
        return Ok(());
    }

    // Beams on the numbers of substitutions reach clauses that are too long for a feature.
    let mut other = Clauses::default();
    let steps = beams.min(space.meter.spent() - start);
    let outcome = space.for_steps(steps, |space| widen(space, &mut other));
    // The search among whole theories tries so many that it gains some bits by chance alone. So clauses
    // without a negative, which beams find with far fewer tries, are kept unless it leads by more.
    let rival = (other.covered.negatives == 0).then(|| other.clone());
    let beams_lead = best.keep_better(space, other);
    outcome?;
    if best.is_exact(space) || space.must_fit() || best.is_recursive(space) {
        return Ok(());
    }
    if !foil_finished {
        let mut whole = Clauses::default();
        greedy(space, second_foil, &mut whole)?;
        if whole.is_exact(space) && best.keep_better(space, whole) {
            return Ok(());
        }
    }
    let bar = (best.quality - CONVINCING_BITS).max(2.0 * CONVINCING_BITS);
    if let Some(rival) = rival.filter(|rival| rival.quality > bar) {
        *best = rival;
        return Ok(());
    }
    if beams_lead {
        joins.adopt(space, best)?;
    }
    *best = joins.validated(space, best.quality, validation)?;
    Ok(())
}

/// Runs FOIL, as it runs alone. Returns whether it ended by itself.
fn greedy(space: &mut Space<'_>, steps: u64, best: &mut Clauses) -> Result<bool, Stop> {
    let open_variables = std::mem::replace(&mut space.open_variables, foil::OPEN_VARIABLES);
    let start = Hypothesis::most_general(&space.language);
    let mut grow = |scope: &Scope<'_>, found: &mut _| foil::grow(scope, &start, found);
    let outcome = space.for_steps(steps, |space| {
        cover(space, space.noise(), Keep::All, &mut grow, best)
    });
    space.open_variables = open_variables;
    outcome
}

/// Runs ever longer rounds of `joins`, for `total` steps or until more would not help.
fn rounds(
    space: &mut Space<'_>,
    joins: &mut Joins,
    total: u64,
    best: &mut Clauses,
) -> Result<(), Stop> {
    let end = space.meter.spent().saturating_add(total);
    let mut steps = FIRST_ROUND.min(total / LEAST_ROUNDS_FACTOR).max(1);
    let mut idle = 0;
    loop {
        let before = (best.is_exact(space), best.quality);
        let round = joins.round(space, steps, best)?;
        let is_fair = round.refined >= FAIR_TRY;
        let improved = if best.is_exact(space) {
            (true, best.quality) > before
        } else {
            round.improved
        };
        idle = if improved {
            0
        } else {
            idle + usize::from(is_fair || best.is_exact(space))
        };
        let patience = if best.is_exact(space) {
            let literals: usize = best.hypotheses.iter().map(Hypothesis::len).sum();
            (1 + literals / LITERALS_PER_ROUND).min(PATIENCE + usize::from(best.quality <= 0.0))
        } else if best.quality > CONVINCING_BITS {
            PATIENCE
        } else {
            usize::MAX
        };
        // Where longer bodies tell no more examples apart, still longer ones are unlikely to.
        let is_saturated = joins.is_exhausted() || is_fair && round.new_sets == 0;
        // A round mines for its steps, and composes for half as many.
        let affordable = end.saturating_sub(space.meter.spent()) / 3 * 2;
        if idle >= patience || is_saturated && !improved || affordable <= steps {
            return Ok(());
        }
        steps = steps.saturating_mul(GROWTH).min(affordable);
    }
}
