//! Which search runs when, and for how many steps.

use gi_core::Stop;

use crate::learn::cover::{Clauses, Keep, Scope, cover};
use crate::learn::foil;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::joins::{Joins, k};
use crate::learn::learner::anytime_steps;
use crate::learn::planted;
use crate::learn::space::Space;
use crate::learn::widening::widen;

/// Shares of the default budget. FOIL is usually lost where it needs more.
const FOIL_SHARE: f64 = 0.02;
const ROUND_SHARES: [f64; 5] = [0.002, 0.008, 0.03, 0.09, 0.2];
const VALIDATION_SHARE: f64 = 0.2;
/// A round that refines fewer bodies than this says nothing about the next.
const FAIR_TRY: usize = 20;
/// A theory that saves this many bits has found something real.
const CONVINCING_BITS: f64 = 10.0;

/// Runs the members in turn. Each offers its theories to `best`.
pub(super) fn run(space: &mut Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    // Among dense graphs coverage guides no search. On other tasks this returns at once.
    if planted::search(space, best)? {
        return Ok(());
    }
    let whole = space
        .meter
        .remaining()
        .step_limit()
        .unwrap_or(anytime_steps(space.task));
    let steps = |share: f64| (share * whole as f64) as u64;
    if space.code.unlabelled || space.task.bias.bottom_depth.is_some() || space.allows_recursion() {
        space.for_steps(steps(FOIL_SHARE), |space| greedy(space, best))?;
        return space.with_recursion(widen, best);
    }
    space.for_steps(steps(FOIL_SHARE), |space| greedy(space, best))?;
    if k("DBG", 0.0) > 0.0 {
        eprintln!(
            "DBG foil {} clauses {:?} q {:.0} at {}M",
            best.hypotheses.len(),
            best.covered,
            best.quality,
            space.meter.spent() / 1000000
        );
    }
    let mut joins = Joins::new(space)?;
    if k("ADOPT", 1.0) > 0.0 {
        joins.adopt(space, best)?;
    }
    let mut idle = 0;
    for share in ROUND_SHARES {
        let before = best.quality;
        let refined = joins.progress();
        let improved = joins.round(space, steps(share), best)?;
        let settled = best.is_exact(space) && best.quality <= before;
        idle = if improved {
            0
        } else {
            idle + usize::from(joins.progress() >= refined + FAIR_TRY)
        };
        if settled
            || idle >= k("IDLE", 2.0) as usize && best.quality > k("CB", CONVINCING_BITS)
            || joins.is_exhausted() && !improved
        {
            break;
        }
    }
    if best.is_exact(space) || space.must_fit() {
        return Ok(());
    }
    *best = joins.validated(
        space,
        best.quality > k("CB", CONVINCING_BITS),
        steps(VALIDATION_SHARE),
    )?;
    Ok(())
}

fn greedy(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let start = Hypothesis::most_general(&space.language);
    let mut grow = |scope: &Scope<'_>, found: &mut _| foil::grow(scope, &start, found);
    cover(space, space.noise(), Keep::All, &mut grow, best)
}
