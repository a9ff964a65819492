//! Beam search guided by the numbers of substitutions.

use gi_core::{Budget, Learned, Learner, Stop};

use super::chance::Chance;
use super::cover::{Clauses, Found, Keep, Scope, cover, cover_both_ways};
use super::frontier::{Criterion, Frontier};
use super::hypothesis::Hypothesis;
use super::learner::{TheoryLearner, anytime_steps};
use super::mdl::Counts;
use super::space::Space;
use super::{LearnError, TheoryReport, foil};
use crate::task::Task;
use crate::theory::Theory;

const FIRST_WIDTH: f64 = 4.0;
const MAX_WIDTH: f64 = 70_000.0;
/// The factor from one round's width to the next's.
const WIDENING: f64 = 4.0;
/// The width from which a round counts as wide.
const WIDE: f64 = 64.0;
/// Where chance explains the negatives, the shares of the width for Welch's t, and for theories of
/// several clauses. Those wait for a wide round, unless there are few examples.
const WELCH_SHARE: f64 = 1.0 / 16.0;
const COVERING_SHARE: f64 = 1.0 / 64.0;
const FEW_EXAMPLES: usize = 50;
/// Welch's t ranks only clauses that cover one in this many of the remaining positives.
const WELCH_SUPPORT_ONE_IN: usize = 4;
/// FOIL's theory is taken if it makes fewer errors, by one for each this many positives.
const FALLBACK_MARGIN_ONE_IN: usize = 10;
/// The most passes of `polish` over a clause.
const POLISH_PASSES: usize = 8;
/// The beam that extends a clause being polished, and the levels that it goes on for without a gain.
const EXTENSION_WIDTH: f64 = 12.0;
const EXTENSION_PATIENCE: usize = 4;
/// A theory that saves this many bits has found something real.
const CONVINCING_BITS: f64 = 20.0;
/// Until this many steps are spent, a wider round is worth a try even if the last brought nothing.
const CHEAP_STEPS: u64 = 3_000_000;
/// The surprise, in nats, that a literal must add unless it keeps negatives out. Some hundreds of
/// literals are tried, and chance should let none through.
const SIGNIFICANCE: f64 = 8.0;

/// Beam search guided by each example's number of substitutions.
///
/// A short clause covers every example, so coverage cannot guide the first steps, and FOIL's sums of
/// substitutions are swamped by a few examples. That is the blind spot of Giordana, Saitta, Sebag and
/// Botta (2000). But a part of the target has slightly more substitutions in nearly every positive
/// example, and a test statistic detects that:
///
/// 1. Clauses are ranked by Welch's t between the classes, on the square roots of their counts.
/// 2. If the negatives show the relations to be independent, clauses are also ranked by a likelihood
///    ratio against chance, which has no noise from the negatives.
/// 3. There is a beam for each number of variables, without duplicates up to renaming. It looks
///    first for one clause that covers all positives, then for several with noise, and widens
///    fourfold until the data is fitted, nothing improves, or the budget ends.
/// 4. Against chance, the clause then loses each literal that is not significant and gains each that
///    is, which recovers the target itself where a part of it would already separate the classes.
///
/// The theory with the shortest description of the labels is returned, unless it leaves most
/// positives out and FOIL's does far better. No search here is complete,
/// so an exact theory may be missed. A step is about 10 ns of work; without a limit of the
/// caller's, it stops after 700 million, or 20,000 for each example if that is more.
///
/// ```
/// use gi_ilp::{Budget, Contrast, Learner, generate::RandomModel};
///
/// // FOIL guesses at random on this point of the plane.
/// let problem = RandomModel::new(4, 7, 100, 28)?.problem().generate()?;
/// let theory = Contrast::new().learn(&problem.train_task())?.model;
/// assert!(theory.clauses()[0].is_equivalent(&problem.target, &Budget::unlimited()).is_yes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Contrast {
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Contrast {
    /// The learner with its default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget }
    }
}

impl Learner<Task> for Contrast {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Contrast {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(anytime_steps(task));
        Space::new(task, &budget)?.learn(widen)
    }
}

/// Searches in rounds, each with wider beams than the last.
pub(super) fn widen(space: &Space<'_>, best: &mut Clauses) -> Result<(), Stop> {
    let scope = Scope::new(space, space.everything(), 1.0);
    let root = space.root()?;
    let may_skip_covering =
        space.task.bias.bottom_depth.is_none() && space.task.bias.max_clauses != Some(0);
    let chance = if may_skip_covering {
        Chance::fit(&scope)?
    } else {
        None
    };
    let mut width = FIRST_WIDTH;
    while width < MAX_WIDTH {
        let before = best.quality;
        let spent = space.meter.spent();
        space.meter.report("clauses a beam", width as u64, None);
        if let Some(chance) = &chance {
            // Where chance explains the negatives, the criteria that know it get most of the effort.
            for (criterion, share) in [
                (Criterion::Surprise(chance), 1.0),
                (Criterion::Departure(chance), 1.0),
                (Criterion::Contrast, WELCH_SHARE),
            ] {
                if share * width >= 1.0 && !best.is_exact(space) {
                    one_clause(&scope, &root, criterion, share * width, Some(chance), best)?;
                }
            }
            if !best.is_exact(space) && (width >= WIDE || space.examples.len() < FEW_EXAMPLES) {
                several_clauses(space, &root, FIRST_WIDTH.max(width * COVERING_SHARE), best)?;
            }
            if best.is_exact(space) {
                break;
            }
        } else {
            if may_skip_covering {
                one_clause(&scope, &root, Criterion::Contrast, width / 2.0, None, best)?;
            }
            if !best.is_exact(space) || best.hypotheses.len() > 1 {
                several_clauses(space, &root, width / 2.0, best)?;
            }
            let complete = best.covered.positives == scope.all.positives;
            let found_something = if space.code.unlabelled {
                complete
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
        width *= WIDENING;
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

/// Offers `best` a theory of one clause, even if the budget ends first.
fn one_clause(
    scope: &Scope<'_>,
    root: &Hypothesis,
    criterion: Criterion<'_>,
    width: f64,
    chance: Option<&Chance>,
    best: &mut Clauses,
) -> Result<(), Stop> {
    let space = scope.space;
    let mut found = None;
    let outcome = descend(scope, root, criterion, width, &mut found).and_then(|()| {
        match (&mut found, chance) {
            (Some(found), Some(chance)) if found.quality > 0.0 => polish(scope, chance, found),
            (Some(found), _) => scope.tidy(found),
            (None, _) => Ok(()),
        }
    });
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
    while !frontier.entries.is_empty()
        && best.as_ref().is_none_or(|best| best.covered.negatives > 0)
    {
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

fn several_clauses(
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

/// Makes `found` as like the target as the data can tell, without losing a positive or gaining a negative.
fn polish(scope: &Scope<'_>, chance: &Chance, found: &mut Found) -> Result<(), Stop> {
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
