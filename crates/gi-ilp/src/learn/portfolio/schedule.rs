//! Which search runs when, and for how many steps.

use gi_core::Stop;

use crate::learn::cover::{Clauses, Keep, Scope, cover};
use crate::learn::foil;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::planted;
use crate::learn::space::Space;
use crate::learn::widening::widen;

/// FOIL's steps. Where it needs more, it is usually lost.
const FOIL_STEPS: u64 = 30_000_000;

/// Runs the members in turn. Each offers its theories to `best`.
pub(super) fn run(space: &mut Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    // Among dense graphs coverage guides no search. On other tasks this returns at once.
    if planted::search(space, best)? {
        return Ok(());
    }
    space.for_steps(FOIL_STEPS, |space| greedy(space, best))?;
    space.with_recursion(widen, best)
}

fn greedy(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let start = Hypothesis::most_general(&space.language);
    let mut grow = |scope: &Scope<'_>, found: &mut _| foil::grow(scope, &start, found);
    cover(space, space.noise(), Keep::All, &mut grow, best)
}
