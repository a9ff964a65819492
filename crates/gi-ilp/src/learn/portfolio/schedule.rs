//! Which search runs when, and for how many steps.

use gi_core::Stop;

use crate::learn::chance::Chance;
use crate::learn::contrast;
use crate::learn::cover::{Clauses, Keep, Scope, cover};
use crate::learn::foil;
use crate::learn::hypothesis::Hypothesis;
use crate::learn::space::Space;

/// FOIL's steps. Where it needs more, it is usually lost.
const FOIL_STEPS: u64 = 30_000_000;

/// Runs the members in turn. Each offers its theories to `best`.
pub(super) fn run(space: &mut Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    if !has_random_relations(space)? {
        space.for_steps(FOIL_STEPS, |space| greedy(space, best))?;
    }
    space.with_recursion(contrast::widen, best)
}

/// Whether chance explains the negatives. Coverage then guides no search, and `contrast` goes first.
fn has_random_relations(space: &Space<'_>) -> Result<bool, Stop> {
    Ok(Chance::fit(&Scope::new(space, space.everything(), 1.0))?.is_some())
}

fn greedy(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let start = Hypothesis::most_general(&space.language);
    let mut grow = |scope: &Scope<'_>, found: &mut _| foil::grow(scope, &start, found);
    cover(space, space.noise(), Keep::All, &mut grow, best)
}
