//! The covering loop: find a clause, set its positives aside, and go on with the rest.

use gi_core::{Budget, Stop};

use super::hypothesis::Hypothesis;
use super::mdl::Counts;
use super::space::{Id, Space};
use crate::datalog::{Underivable, evaluation_gauge};
use crate::derive::derive;
use crate::query::{Plan, Shape};
use crate::solve::{Gauge, Solver};
use crate::store::Database;

/// Searches that may come to nothing (a seed without a clause, a recursion that derives nothing).
const MAX_SETBACKS: usize = 10;
/// Bits that clauses may cost beyond what they save, in the hope of an exact theory.
const CREDIT: f64 = 24.0;
/// The fewest positives for which a clause earns its place by the bits that it saves.
pub(super) const MIN_SUPPORT: usize = 3;
/// The least that a clause with fewer positives costs.
const UNSUPPORTED_COST: f64 = CREDIT / 3.0;
/// Keeps rounding from refusing a clause whose noise is exactly the allowance.
const ROUNDING: f64 = 1e-9;
/// A learner's steps for each of the solver's while it derives facts.
const STEPS_PER_DERIVATION: u64 = 4;
/// On so few examples nothing is significant, so whatever fits is kept.
pub(crate) const TINY_TASK: usize = 30;

/// What one search for a clause is asked.
#[derive(Debug)]
pub(super) struct Scope<'a> {
    pub space: &'a Space<'a>,
    /// The positives still to cover, and all the negatives.
    pub ids: Vec<Id>,
    pub all: Counts,
    /// The share of a clause's examples that may be negative.
    pub noise: f64,
    /// A positive example, and the facts of its bottom clause.
    pub seed: Option<(Id, Database)>,
    /// A recursion needs a base case first.
    pub may_recurse: bool,
    /// Fingerprints of clauses that have proved useless.
    banned: Vec<u64>,
}

/// A clause that a search is content with.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub hypothesis: Hypothesis,
    pub covered: Counts,
    /// The bits that it saves.
    pub quality: f64,
}

impl<'a> Scope<'a> {
    pub(super) fn new(space: &'a Space<'a>, ids: Vec<Id>, noise: f64) -> Self {
        Self {
            space,
            all: space.count(&ids),
            ids,
            noise,
            seed: None,
            may_recurse: false,
            banned: Vec::new(),
        }
    }

    /// Whether a search may consider `hypothesis`.
    pub(super) fn admits(&self, hypothesis: &Hypothesis) -> bool {
        let space = self.space;
        let under_bottom = |(seed, facts): &(Id, Database)| {
            let plan = Plan::new(&hypothesis.trimmed(&space.language).rule, Shape::Split);
            space
                .solver()
                .exists(&plan, facts, &space.example(*seed).head)
                == Ok(true)
        };
        space.within_limits(hypothesis)
            && (self.may_recurse || !hypothesis.calls(space.task.target))
            && (self.banned.is_empty()
                || !self
                    .banned
                    .contains(&hypothesis.trimmed(&space.language).fingerprint()))
            && self.seed.as_ref().is_none_or(under_bottom)
    }

    /// Whether a clause with this coverage may be part of a theory.
    pub(super) fn accepts(&self, covered: Counts) -> bool {
        self.space.tolerates(covered, self.noise)
            && covered.positives * self.all.negatives > covered.negatives * self.all.positives
    }

    /// A clause must bind the head's outputs. And without negatives, nothing else stops it from
    /// saying only what each argument is.
    fn is_relational(&self, hypothesis: &Hypothesis) -> bool {
        let language = &self.space.language;
        hypothesis.bound_outputs(language) == language.outputs
            && (!self.space.code.unlabelled || hypothesis.trimmed(language).links_head())
            && self.space.obeys(hypothesis)
    }

    pub(super) fn quality(&self, covered: Counts, bits: f64) -> f64 {
        self.space.code.savings(self.all, covered, bits)
    }

    pub(super) fn judge(&self, hypothesis: Hypothesis, covered: Counts) -> Found {
        Found {
            quality: self.quality(covered, self.space.language.bits(&hypothesis)),
            hypothesis,
            covered,
        }
    }

    /// Makes `hypothesis` the best so far if it may be, and is better. Returns whether it did.
    pub(super) fn offer(
        &self,
        best: &mut Option<Found>,
        hypothesis: Hypothesis,
        covered: Counts,
    ) -> bool {
        let found = self.judge(hypothesis, covered);
        let better = self.accepts(covered)
            && best
                .as_ref()
                .is_none_or(|best| found.quality > best.quality)
            && self.admits(&found.hypothesis)
            && self.is_relational(&found.hypothesis);
        if better {
            *best = Some(found);
        }
        better
    }

    /// Drops, last first, each literal without which the clause is no less precise.
    pub(super) fn tidy(&self, found: &mut Found) -> Result<(), Stop> {
        let language = &self.space.language;
        // Unused determinate goals go at once, unless they keep some negatives out.
        let trimmed = found.hypothesis.trimmed(language);
        if self.space.coverage(&trimmed, &self.ids)? == found.covered {
            found.hypothesis = trimmed;
        }
        found.hypothesis.determinate.clear();
        let mut at = found.hypothesis.rule.body.len();
        while at > 0 {
            at -= 1;
            let shorter = found.hypothesis.without(language, at);
            let covered = self.space.coverage(&shorter, &self.ids)?;
            if covered.positives >= found.covered.positives
                && covered.precision() >= found.covered.precision()
                && self.accepts(covered)
                && self.is_relational(&shorter)
            {
                *found = self.judge(shorter, covered);
                at = at.min(found.hypothesis.rule.body.len());
            }
        }
        Ok(())
    }
}

/// A theory under construction.
#[derive(Clone, Debug, Default)]
pub(super) struct Clauses {
    pub hypotheses: Vec<Hypothesis>,
    pub covered: Counts,
    /// The bits that the whole saves.
    pub quality: f64,
}

impl Clauses {
    /// Measures `hypotheses`, recursion and all, outside the budget, which may be spent already.
    /// `None` if they are no theory that can be evaluated.
    pub(super) fn measure(
        space: &Space<'_>,
        hypotheses: Vec<Hypothesis>,
    ) -> Result<Option<Self>, Stop> {
        let derived = space.derived(&hypotheses, &evaluation_gauge(&Budget::unlimited()))?;
        Ok(derived.map(|derived| Self::with_coverage(space, &derived, hypotheses)))
    }

    pub(super) fn with_coverage(
        space: &Space<'_>,
        derived: &[Id],
        hypotheses: Vec<Hypothesis>,
    ) -> Self {
        let covered = space.count(derived);
        let bits = hypotheses
            .iter()
            .map(|hypothesis| space.language.bits(hypothesis))
            .sum();
        Self {
            quality: space
                .code
                .savings(space.count(&space.everything()), covered, bits),
            hypotheses,
            covered,
        }
    }

    /// Whether it covers every positive and no negative.
    pub(super) fn is_exact(&self, space: &Space<'_>) -> bool {
        self.covered
            == Counts {
                positives: space.task.positive_count(),
                negatives: 0,
            }
    }

    pub(super) fn is_recursive(&self, space: &Space<'_>) -> bool {
        let mut hypotheses = self.hypotheses.iter();
        hypotheses.any(|hypothesis| hypothesis.calls(space.task.target))
    }

    /// Becomes `other` if that is better. Returns whether it did.
    pub(super) fn keep_better(&mut self, space: &Space<'_>, other: Self) -> bool {
        let exact_wins = space.must_fit();
        let rank = |theory: &Self| {
            let bonus = if theory.is_exact(space) && !space.code.unlabelled {
                CREDIT
            } else {
                0.0
            };
            let fit = if exact_wins && !space.code.unlabelled {
                theory.covered.positives as f64 - theory.covered.negatives as f64
            } else {
                0.0
            };
            (!theory.hypotheses.is_empty(), fit, theory.quality + bonus)
        };
        let better = rank(&other) > rank(self);
        if better {
            *self = other;
        }
        better
    }
}

impl Space<'_> {
    /// Whether the bias allows a clause with this coverage, of which a share of `noise` may be negative.
    pub(super) fn tolerates(&self, covered: Counts, noise: f64) -> bool {
        let bias = &self.task.bias;
        covered.positives >= bias.min_positives.max(1)
            && covered.negatives as f64 <= noise * covered.total() as f64 + ROUNDING
            && covered.negatives <= bias.max_negatives.unwrap_or(usize::MAX)
    }

    /// The share of a clause's examples that may be negative, where description length judges it.
    /// If there are enough examples to tell, only the bias limits it.
    pub(super) fn tolerated_noise(&self) -> f64 {
        if self.examples.len() <= TINY_TASK {
            self.noise()
        } else {
            self.task.bias.noise.unwrap_or(1.0)
        }
    }

    /// Whether a finished clause meets the bias's restrictions.
    pub(super) fn obeys(&self, hypothesis: &Hypothesis) -> bool {
        let bias = &self.task.bias;
        let place = usize::from(hypothesis.calls(self.task.target));
        bias.restrictions.is_empty()
            || bias.admits(&self.write(&hypothesis.trimmed(&self.language)), place)
    }

    /// Whether fitting the examples comes before brevity.
    pub(super) fn must_fit(&self) -> bool {
        self.task.bias.noise == Some(0.0) || self.examples.len() <= TINY_TASK
    }

    /// The examples that `hypotheses` derive together, as a theory does once it is written out.
    /// `None` if they cannot be evaluated together, which rules the candidate out but not the search.
    pub(super) fn derived(
        &self,
        hypotheses: &[Hypothesis],
        gauge: &Gauge,
    ) -> Result<Option<Vec<Id>>, Stop> {
        let rules: Vec<_> = hypotheses
            .iter()
            .map(|hypothesis| (self.task.target, hypothesis.rule.clone()))
            .collect();
        // A fixed point can take far longer than the search that proposed its clauses.
        let gauge = gauge.clone().charging(STEPS_PER_DERIVATION);
        match derive(self.task, &self.examples, &self.vocabulary, &rules, &gauge) {
            Ok(verdicts) => Ok(Some(
                (0..)
                    .zip(verdicts)
                    .filter_map(|(id, derived)| derived.then_some(id))
                    .collect(),
            )),
            Err(Underivable::Stopped(stop)) => Err(stop),
            Err(
                Underivable::TooManyFacts
                | Underivable::BuildsTerms(_)
                | Underivable::NegatesItself(_),
            ) => Ok(None),
        }
    }
}

/// Which clauses the loop keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    /// All that the search finds; it has a stopping rule of its own.
    All,
    /// Those that save bits, and a few more if they make the theory exact.
    Compressive,
}

/// Looks for a clause, keeping the best so far in its second argument.
pub(super) type Search<'a> = &'a mut dyn FnMut(&Scope<'_>, &mut Option<Found>) -> Result<(), Stop>;

/// Covers the positives with clauses from `search`, and offers the theory to `best`, even if the
/// budget ends first.
pub(super) fn cover(
    space: &Space<'_>,
    noise: f64,
    keep: Keep,
    search: Search<'_>,
    best: &mut Clauses,
) -> Result<(), Stop> {
    let mut covering = Covering {
        space,
        hypotheses: Vec::new(),
        derived: Vec::new(),
        paid_for: 0,
    };
    let must_compress = keep == Keep::Compressive && !space.must_fit();
    let outcome = covering.run(noise, must_compress, search);
    let mut theory = Clauses::with_coverage(space, &covering.derived, covering.hypotheses);
    if must_compress
        && !theory.is_exact(space)
        && covering.paid_for.max(1) < theory.hypotheses.len()
    {
        let paid_for = theory.hypotheses[..covering.paid_for.max(1)].to_vec();
        if let Some(shorter) = Clauses::measure(space, paid_for)? {
            theory = shorter;
        }
    }
    let outcome = outcome.and_then(|()| drop_redundant(space, &mut theory));
    best.keep_better(space, theory);
    outcome
}

/// Covers without noise and, unless that is exact, with the noise that the bias allows.
pub(super) fn cover_both_ways(
    space: &Space<'_>,
    search: Search<'_>,
    best: &mut Clauses,
) -> Result<(), Stop> {
    if space.noise() > 0.0 && !space.code.unlabelled {
        cover(space, 0.0, Keep::Compressive, search, best)?;
        if best.is_exact(space) && best.quality > 0.0 {
            return Ok(());
        }
    }
    cover(space, space.noise(), Keep::Compressive, search, best)
}

struct Covering<'a> {
    space: &'a Space<'a>,
    hypotheses: Vec<Hypothesis>,
    derived: Vec<Id>,
    /// How many of the first clauses together save the most bits.
    paid_for: usize,
}

impl Covering<'_> {
    fn run(&mut self, noise: f64, must_compress: bool, search: Search<'_>) -> Result<(), Stop> {
        let space = self.space;
        let bias = &self.space.task.bias;
        let mut banned = Vec::new();
        let mut failed_seeds = Vec::new();
        let mut debt = 0.0;
        while self.hypotheses.len() < bias.max_clauses.unwrap_or(usize::MAX)
            && banned.len() + failed_seeds.len() <= MAX_SETBACKS
        {
            let is_open =
                |&id: &Id| !space.example(id).positive || self.derived.binary_search(&id).is_err();
            let mut scope = Scope::new(
                space,
                space.everything().into_iter().filter(is_open).collect(),
                noise,
            );
            let Some(seed) = space
                .of_class(&scope.ids, true)
                .into_iter()
                .find(|id| !failed_seeds.contains(id))
            else {
                break;
            };
            scope.may_recurse =
                !self.hypotheses.is_empty() || space.task.has_facts(space.task.target);
            scope.banned = banned.clone();
            if let Some(depth) = bias.bottom_depth {
                scope.seed = Some((seed, space.bottom_facts(seed, depth)?));
            }

            let mut found = None;
            let mut outcome = search(&scope, &mut found);
            let Some(mut found) = found else {
                outcome?;
                if scope.seed.is_none() {
                    break;
                }
                failed_seeds.push(seed);
                continue;
            };
            let fingerprint = found.hypothesis.trimmed(&space.language).fingerprint();
            outcome = outcome.and_then(|()| scope.tidy(&mut found));
            // One or two examples can be singled out by chance, however few bits that takes.
            let earned = if found.covered.positives < MIN_SUPPORT {
                found.quality.min(-UNSUPPORTED_COST)
            } else {
                found.quality
            };
            debt = f64::max(0.0, debt - earned);
            if must_compress && debt > CREDIT && !self.hypotheses.is_empty() {
                return outcome;
            }
            if !self.add(&scope, found.hypothesis.trimmed(&space.language))? {
                banned.push(fingerprint);
            } else if debt == 0.0 {
                self.paid_for = self.hypotheses.len();
            }
            space
                .meter
                .report("clauses", self.hypotheses.len() as u64, None);
            outcome?;
        }
        Ok(())
    }

    /// Adds a clause if the theory then really derives more: a recursion was judged as if every
    /// positive example were known, and may derive fewer, or derive negatives.
    fn add(&mut self, scope: &Scope<'_>, hypothesis: Hypothesis) -> Result<bool, Stop> {
        let space = self.space;
        if !space.within_limits(&hypothesis) {
            return Ok(false);
        }
        let Some(derived) = self.derived_with(scope, &hypothesis)? else {
            return Ok(false);
        };
        let before = space.count(&self.derived);
        let after = space.count(&derived);
        let gained = Counts {
            positives: after.positives.saturating_sub(before.positives),
            negatives: after.negatives.saturating_sub(before.negatives),
        };
        let useful = scope.accepts(gained);
        if useful {
            self.hypotheses.push(hypothesis);
            self.derived = derived;
        }
        Ok(useful)
    }

    /// What the theory would derive with `newest`, or `None` if it could not be evaluated.
    fn derived_with(
        &self,
        scope: &Scope<'_>,
        newest: &Hypothesis,
    ) -> Result<Option<Vec<Id>>, Stop> {
        let space = self.space;
        let clauses = self.hypotheses.iter().chain([newest]);
        if clauses
            .clone()
            .any(|hypothesis| hypothesis.calls(space.task.target))
        {
            return space.derived(&Vec::from_iter(clauses.cloned()), &space.gauge());
        }
        // Outside the budget, so that a search that was cut short still keeps its clause.
        let mut solver = Solver::new(&space.vocabulary, evaluation_gauge(&Budget::unlimited()));
        let mut derived = space.covered(newest, &scope.ids, &mut solver)?;
        derived.extend(&self.derived);
        derived.sort_unstable();
        derived.dedup();
        Ok(Some(derived))
    }
}

/// Drops each clause without which the theory covers the same positives.
fn drop_redundant(space: &Space<'_>, theory: &mut Clauses) -> Result<(), Stop> {
    let gauge = space.gauge();
    for at in (0..theory.hypotheses.len().saturating_sub(1)).rev() {
        let mut rest = theory.hypotheses.clone();
        rest.remove(at);
        let Some(derived) = space.derived(&rest, &gauge)? else {
            continue;
        };
        if space.count(&derived).positives == theory.covered.positives {
            *theory = Clauses::with_coverage(space, &derived, rest);
        }
    }
    Ok(())
}
