//! Beam searches in rounds, each wider than the last.

use gi_core::Stop;

use super::cover::{Clauses, Found, Keep, Scope, cover, cover_both_ways};
use super::foil;
use super::frontier::{Criterion, Frontier};
use super::hypothesis::Hypothesis;
use super::space::Space;

pub(super) const FIRST_WIDTH: f64 = 4.0;
const MAX_WIDTH: f64 = 70_000.0;
/// The factor from one round's width to the next's.
const WIDENING: f64 = 4.0;
/// The width from which a round counts as wide.
pub(super) const WIDE: f64 = 64.0;
/// The share of a round's width for each of its two searches: for one clause, and for several.
const SEARCH_SHARE: f64 = 0.5;
/// Welch's t ranks only clauses that cover one in this many of the remaining positives.
const WELCH_SUPPORT_ONE_IN: usize = 4;
/// Against chance, one in this many positives may turn out to lack the pattern.
const OUTLIER_ONE_IN: usize = 10;
/// FOIL's theory is taken if it makes fewer errors, by one for each this many positives.
const FALLBACK_MARGIN_ONE_IN: usize = 10;
/// A theory that saves this many bits has found something real.
pub(super) const CONVINCING_BITS: f64 = 20.0;
/// Until this many steps are spent, a wider round is worth a try even if the last brought nothing.
const CHEAP_STEPS: u64 = 3_000_000;

/// The width of each round.
pub(super) fn widths() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(FIRST_WIDTH), |width| Some(width * WIDENING))
        .take_while(|&width| width < MAX_WIDTH)
}

/// Whether the bias lets a search go straight for a theory of one clause, without the covering loop.
pub(super) fn may_skip_covering(space: &Space<'_>) -> bool {
    space.task.bias.bottom_depth.is_none() && space.task.bias.max_clauses != Some(0)
}

/// Searches in rounds until the data is fitted or nothing improves.
pub(super) fn widen(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let scope = Scope::new(space, space.everything(), 1.0);
    let root = space.root()?;
    for width in widths() {
        let before = best.quality;
        let spent = space.meter.spent();
        space.meter.report("clauses a beam", width as u64, None);
        let share = SEARCH_SHARE * width;
        if may_skip_covering(space) {
            let tidy = |found: &mut Found| scope.tidy(found);
            one_clause(&scope, &root, Criterion::Contrast, share, tidy, best)?;
        }
        if !best.is_exact(space) || best.hypotheses.len() > 1 {
            several_clauses(space, &root, share, best)?;
        }
        let found_something = if space.code.unlabelled {
            best.covered.positives == scope.all.positives
        } else {
            best.quality > CONVINCING_BITS || best.is_exact(space)
        };
        let settled = found_something
            && space.meter.spent() > CHEAP_STEPS
            && (width == FIRST_WIDTH || best.quality <= before);
        // A wider round that costs no more than the earlier ones has run out of clauses to try.
        let exhausted = width > WIDE && space.meter.spent() < 2 * spent;
        // What wide beams miss in a recursive task, the search for whole theories is likelier to find.
        if settled || exhausted || width >= WIDE && space.allows_recursion() {
            return fall_back_on_foil(space, best);
        }
    }
    Ok(())
}

/// Where there is clearly something to learn, yet the clauses that pay for themselves leave most
/// positives out, the signal is spread over many small clauses. FOIL's laxer stop then keeps those.
fn fall_back_on_foil(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let positives = space.task.positive_count();
    if best.quality <= CONVINCING_BITS || 2 * best.covered.positives >= positives {
        return Ok(());
    }
    let start = Hypothesis::most_general(&space.language);
    let mut lax = Clauses::default();
    let outcome = cover(
        space,
        space.noise(),
        Keep::All,
        &mut |scope, found| foil::grow(scope, &start, found),
        &mut lax,
    );
    if lax.covered.positives + best.covered.negatives
        > best.covered.positives + lax.covered.negatives + positives / FALLBACK_MARGIN_ONE_IN
    {
        *best = lax;
    }
    outcome
}

/// Offers `best` a theory of one clause, even if the budget ends first. `finish` has the last word
/// on that clause.
pub(super) fn one_clause(
    scope: &Scope<'_>,
    root: &Hypothesis,
    criterion: Criterion<'_>,
    width: f64,
    finish: impl FnOnce(&mut Found) -> Result<(), Stop>,
    best: &mut Clauses,
) -> Result<(), Stop> {
    let space = scope.space;
    let mut found = None;
    let outcome = descend(scope, root, criterion, width, &mut found)
        .and_then(|()| found.as_mut().map_or(Ok(()), finish));
    let strict = Scope::new(space, space.everything(), space.noise());
    if let Some(found) = found.filter(|found| strict.accepts(found.covered))
        && let Some(theory) =
            Clauses::measure(space, vec![found.hypothesis.trimmed(&space.language)])?
    {
        best.keep_better(space, theory);
    }
    outcome
}

/// Looks for one clause that covers all the positives, or all but the noise that the bias declares.
/// Against chance, it may also leave out a few outliers.
fn descend(
    scope: &Scope<'_>,
    root: &Hypothesis,
    criterion: Criterion<'_>,
    width: f64,
    best: &mut Option<Found>,
) -> Result<(), Stop> {
    let wanted = (scope.all.positives as f64 * (1.0 - scope.space.task.bias.noise.unwrap_or(0.0)))
        .ceil() as usize;
    let mut frontier = Frontier::new(scope, root.clone(), criterion, width.max(1.0), wanted);
    if matches!(criterion, Criterion::Contrast) && scope.space.pairs.is_none() {
        return frontier.search(best);
    }
    if matches!(criterion, Criterion::Surprise(_) | Criterion::Departure(_))
        && !scope.space.must_fit()
    {
        frontier.allow_outliers(scope.all.positives / OUTLIER_ONE_IN);
    }
    let is_final = |best: &Found| best.covered.negatives == 0 && best.covered.positives >= wanted;
    while !frontier.entries.is_empty() && !best.as_ref().is_some_and(is_final) {
        frontier.advance(best)?;
        if let Criterion::Surprise(_) = criterion {
            // This criterion never looks at the negatives, so only the leader is tried on them.
            if let Some(leader) = frontier
                .entries
                .iter()
                .max_by(|a, b| a.score.total_cmp(&b.score))
            {
                scope.offer(
                    best,
                    leader.hypothesis.clone(),
                    scope.space.coverage(&leader.hypothesis, &scope.ids)?,
                );
            }
        }
    }
    Ok(())
}

/// Offers `best` a theory from the covering loop.
pub(super) fn several_clauses(
    space: &Space<'_>,
    root: &Hypothesis,
    width: f64,
    best: &mut Clauses,
) -> Result<(), Stop> {
    let mut search = |scope: &Scope<'_>, found: &mut Option<Found>| {
        Frontier::new(scope, root.clone(), Criterion::Gain, width, 1).search(found)?;
        if width < FIRST_WIDTH {
            return Ok(());
        }
        Frontier::new(
            scope,
            root.clone(),
            Criterion::Contrast,
            width,
            scope.all.positives / WELCH_SUPPORT_ONE_IN,
        )
        .search(found)
    };
    cover_both_ways(space, &mut search, best)
}
