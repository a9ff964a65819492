//! From a clause that separates the classes to the pattern itself.

use gi_core::Stop;

use crate::learn::chance::Chance;
use crate::learn::cover::{Found, Scope};
use crate::learn::frontier::{Criterion, Frontier};
use crate::learn::hypothesis::Hypothesis;
use crate::learn::mdl::Counts;

/// The most passes of `polish` over a clause.
const POLISH_PASSES: usize = 8;
/// The beam that extends a clause being polished, and the levels that it goes on for without a gain.
const EXTENSION_WIDTH: f64 = 12.0;
const EXTENSION_PATIENCE: usize = 4;
/// The surprise, in nats, that a literal must add unless it keeps negatives out. Some hundreds of
/// literals are tried, and chance should let none through.
const SIGNIFICANCE: f64 = 8.0;

/// Makes `found` as like the target as the data can tell, without losing a positive or gaining a negative.
pub(super) fn polish(scope: &Scope<'_>, chance: &Chance, found: &mut Found) -> Result<(), Stop> {
    let space = scope.space;
    let language = &scope.space.language;
    let covered = space.covered(
        &found.hypothesis,
        &space.of_class(&scope.ids, true),
        &mut space.solver(),
    )?;
    let merit = |hypothesis: &Hypothesis| {
        Ok(chance.surprise_of(space, hypothesis, &covered)?
            - SIGNIFICANCE * hypothesis.len() as f64)
    };
    // Whether `other` replaced the clause. Fewer negatives come first, then merit.
    let replace_if_better = |found: &mut Found, other: Hypothesis, regardless: bool| {
        let counts = space.coverage(&other, &scope.ids)?;
        let no_worse = counts.positives >= found.covered.positives
            && counts.negatives <= found.covered.negatives
            && scope.admits(&other);
        let better = no_worse && (regardless || merit(&other)? > merit(&found.hypothesis)?);
        if better {
            *found = scope.judge(other, counts);
        }
        Ok::<_, Stop>(better)
    };
    for _ in 0..POLISH_PASSES {
        let mut changed = false;
        for at in (0..found.hypothesis.rule.body.len()).rev() {
            let Some(kind) = found.hypothesis.rule.body.get(at).map(|goal| goal.kind) else {
                continue;
            };
            // Chance says nothing of a test or a repeated relation, so those stay only if they are needed.
            let unjudged = kind.pred().is_none()
                || found
                    .hypothesis
                    .rule
                    .body
                    .iter()
                    .filter(|goal| goal.kind == kind)
                    .count()
                    > 1;
            changed |= replace_if_better(found, found.hypothesis.without(language, at), unjudged)?;
        }
        let vars: Vec<_> = found.hypothesis.variables().map(|(var, _)| var).collect();
        for (&kept, &lost) in vars.iter().flat_map(|lost| {
            vars.iter()
                .filter(move |kept| *kept < lost)
                .map(move |kept| (kept, lost))
        }) {
            if lost.index() < found.hypothesis.rule.vars {
                changed |= replace_if_better(
                    found,
                    found.hypothesis.merging(language, kept, lost),
                    false,
                )?;
            }
        }
        let positives = Scope::new(space, covered.clone(), 1.0);
        if let Some(longer) = grow(
            &positives,
            chance,
            &found.hypothesis,
            merit(&found.hypothesis)?,
        )? {
            changed |= replace_if_better(found, longer, false)?;
        }
        if !changed {
            break;
        }
    }
    Ok(())
}

/// The extension of `start` with the most merit, if that is more than `merit`. It looks a few
/// literals ahead, since a new variable's first literal says little.
fn grow(
    positives: &Scope<'_>,
    chance: &Chance,
    start: &Hypothesis,
    mut merit: f64,
) -> Result<Option<Hypothesis>, Stop> {
    let Counts { positives: all, .. } = positives.all;
    let mut frontier = Frontier::new(
        positives,
        start.clone(),
        Criterion::Surprise(chance),
        EXTENSION_WIDTH,
        all,
    );
    let mut best = None;
    let mut idle = 0;
    while !frontier.entries.is_empty() && idle < EXTENSION_PATIENCE {
        frontier.advance(&mut None)?;
        idle += 1;
        for entry in &frontier.entries {
            let own = f64::from(entry.score) - SIGNIFICANCE * entry.hypothesis.len() as f64;
            if own > merit {
                merit = own;
                best = Some(entry.hypothesis.clone());
                idle = 0;
            }
        }
    }
    Ok(best)
}
