//! Beam search, a level at a time, with a beam for each number of variables.
//!
//! A literal that brings a new variable rarely scores well at once. In a beam of its own, it does
//! not have to.

use std::sync::Arc;

use gi_core::Stop;
use gi_core::internal::threads;
use hashbrown::HashSet;

use super::chance::Chance;
use super::cover::{Found, Scope};
use super::hypothesis::Hypothesis;
use super::mdl::Counts;
use super::refine::{Catalog, Refinements, Statistic, Sums, Tally};
use super::space::{Id, Space};

/// Beams for more open variables than this are narrower by [`NARROWING`] for each one more.
const FULL_WIDTH_VARIABLES: usize = 3;
const NARROWING: f64 = 3.0;
/// Levels that a search goes on for after its best clause last improved.
const PATIENCE: usize = 2;
/// Parents refined between two payments to the meter.
const BATCH: usize = 256;

/// What substitutions cost, which depends on how they are counted.
struct Prices {
    /// The substitutions for one example that take as long to refine as the example itself does.
    bindings_per_unit: f64,
    /// A beam always takes one hypothesis, unless that costs this many times its width.
    overdraft: f64,
}

impl Prices {
    fn of(space: &Space<'_>) -> Self {
        if space.pairs.is_some() {
            Self {
                bindings_per_unit: 40.0,
                overdraft: 16.0,
            }
        } else {
            Self {
                bindings_per_unit: 6.0,
                overdraft: 4.0,
            }
        }
    }
}

/// What ranks the hypotheses in a beam.
#[derive(Clone, Copy, Debug)]
pub(super) enum Criterion<'a> {
    /// Information gained over the empty body, on examples and then on substitutions.
    Gain,
    /// Welch's t between the classes, on the square roots of the numbers of substitutions.
    Contrast,
    /// How much likelier the positives are if each hides a match of the clause than by chance.
    Surprise(&'a Chance),
    /// By how many standard errors the positives lie above chance and the negatives below it.
    Departure(&'a Chance),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub hypothesis: Hypothesis,
    pub score: f32,
    /// Examples among which are all that it covers.
    ids: Arc<[Id]>,
}

#[derive(Debug)]
pub(super) struct Frontier<'a> {
    scope: &'a Scope<'a>,
    criterion: Criterion<'a>,
    /// In hypotheses with few substitutions. One with many counts as several.
    width: f64,
    min_positives: usize,
    /// Beam after beam, each from its best.
    pub entries: Vec<Entry>,
    seen: HashSet<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    score: f32,
    cost: f32,
    parent: u32,
    child: u32,
    covered: [u32; 2],
}

/// What is kept of one parent's refinements.
struct Brood {
    catalog: Catalog,
    ids: Arc<[Id]>,
    /// Children worth refining, each with its number of open variables.
    open: Vec<(usize, Candidate)>,
    /// Children that may be the best clause so far, scored by their likely quality.
    finished: Vec<Candidate>,
    work: u64,
}

impl<'a> Frontier<'a> {
    pub(super) fn new(
        scope: &'a Scope<'a>,
        start: Hypothesis,
        criterion: Criterion<'a>,
        width: f64,
        min_positives: usize,
    ) -> Self {
        let ids = match criterion {
            Criterion::Surprise(_) => scope.space.of_class(&scope.ids, true).into(),
            _ => scope.ids[..].into(),
        };
        let entries = vec![Entry {
            hypothesis: start,
            score: 0.0,
            ids,
        }];
        Self {
            scope,
            criterion,
            width,
            min_positives: min_positives.max(1),
            entries,
            seen: HashSet::new(),
        }
    }

    /// Goes down until no hypothesis can beat `best`, or for a few levels after its last gain.
    pub(super) fn search(mut self, best: &mut Option<Found>) -> Result<(), Stop> {
        // Until there is a clause at all, the way down may be long, and longest through random relations.
        let (mut idle, first) = (
            0,
            if self.scope.space.pairs.is_some() {
                usize::MAX
            } else {
                3 * PATIENCE + (self.width.log2() as usize)
            },
        );
        while !self.entries.is_empty() && idle < if best.is_some() { PATIENCE } else { first } {
            idle = if self.advance(best)? { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Replaces the beams by the best of their children. Returns whether `best` improved.
    pub(super) fn advance(&mut self, best: &mut Option<Found>) -> Result<bool, Stop> {
        let (space, parents) = (self.scope.space, std::mem::take(&mut self.entries));
        let (mut broods, mut beams, mut improved) =
            (Vec::new(), Vec::<Vec<Candidate>>::new(), false);
        // Several times the width, since duplicates are found only later.
        let shortlist = 12 * self.width as usize + 64;
        for batch in parents.chunks(BATCH) {
            let (bar, first) = (
                best.as_ref().map_or(f64::NEG_INFINITY, |best| best.quality),
                broods.len(),
            );
            let mut batch = threads::try_map_with(
                batch.len(),
                || space.refiner(),
                |refiner, at| {
                    let Entry {
                        hypothesis, ids, ..
                    } = &batch[at];
                    Ok::<_, Stop>(self.brood(
                        first + at,
                        hypothesis,
                        space.refine(hypothesis, ids, self.statistic(), refiner)?,
                        bar,
                    ))
                },
            )?;
            let (work, mut finished) = (batch.iter().map(|brood| brood.work).sum(), Vec::new());
            for brood in &mut batch {
                finished.append(&mut brood.finished);
                for (variables, candidate) in std::mem::take(&mut brood.open) {
                    beams.resize(beams.len().max(variables + 1), Vec::new());
                    beams[variables].push(candidate);
                }
            }
            broods.append(&mut batch);
            beams.iter_mut().for_each(|beam| keep_best(beam, shortlist));
            finished.sort_by(by_score);
            for candidate in finished {
                if best
                    .as_ref()
                    .is_some_and(|best| f64::from(candidate.score) <= best.quality)
                {
                    break;
                }
                improved |= self.scope.offer(
                    best,
                    child_of(space, &parents, &broods, candidate),
                    candidate.counts(),
                );
            }
            space.meter.spend(work)?;
        }
        let Prices { overdraft, .. } = Prices::of(space);
        for (variables, mut beam) in beams.into_iter().enumerate() {
            beam.sort_by(by_score);
            let width =
                self.width / NARROWING.powi(variables.saturating_sub(FULL_WIDTH_VARIABLES) as i32);
            let mut used = 0.0;
            for candidate in beam {
                let limit = if used > 0.0 {
                    width
                } else if self.entries.is_empty() && variables <= 2 {
                    f64::INFINITY
                } else {
                    overdraft * width
                };
                if used + f64::from(candidate.cost) > limit {
                    continue;
                }
                let hypothesis = child_of(space, &parents, &broods, candidate);
                if self.can_improve(&hypothesis, candidate, best)
                    && self.seen.insert(hypothesis.fingerprint())
                    && self.scope.admits(&hypothesis)
                {
                    used += f64::from(candidate.cost);
                    self.entries.push(Entry {
                        hypothesis,
                        score: candidate.score,
                        ids: Arc::clone(&broods[candidate.parent as usize].ids),
                    });
                }
            }
        }
        Ok(improved)
    }

    fn statistic(&self) -> Statistic {
        match self.criterion {
            Criterion::Gain | Criterion::Contrast | Criterion::Departure(_) => Statistic::Roots,
            Criterion::Surprise(_) => Statistic::Logarithms,
        }
    }

    fn can_improve(
        &self,
        hypothesis: &Hypothesis,
        candidate: Candidate,
        best: &Option<Found>,
    ) -> bool {
        let (space, ideal) = (
            self.scope.space,
            Counts {
                negatives: 0,
                ..candidate.counts()
            },
        );
        hypothesis.len() < space.max_literals()
            && best.as_ref().is_none_or(|best| {
                self.scope
                    .quality(ideal, space.language.bits(hypothesis) + 1.0)
                    > best.quality
            })
    }

    /// Scores one parent's children. A clause must save more than `bar` bits to matter.
    fn brood(
        &self,
        number: usize,
        parent: &Hypothesis,
        refinements: Refinements,
        bar: f64,
    ) -> Brood {
        let Refinements {
            catalog,
            tally,
            covered,
            work,
        } = refinements;
        let (scope, space, variables) = (self.scope, self.scope.space, parent.open_variables());
        let (least_bits, own) = (space.language.bits(parent) + 1.0, catalog.len);
        let expected = match self.criterion {
            Criterion::Surprise(chance) | Criterion::Departure(chance) => {
                chance.after(space, parent)
            }
            Criterion::Gain | Criterion::Contrast => Vec::new(),
        };
        let blind = matches!(self.criterion, Criterion::Surprise(_));
        let (mut open, mut finished) = (Vec::new(), Vec::new());
        catalog.children().for_each(|child| {
            let (index, counts) = (child.index, tally.covered(child.index));
            let idle = if child.new_variables == 0 {
                tally.bindings(index) == tally.bindings(own)
            } else {
                child.detached && variables > 0 && counts == tally.covered(own)
            };
            if counts.positives < self.min_positives || idle {
                return;
            }
            let score = match self.criterion {
                Criterion::Gain => gain(
                    scope.all,
                    counts,
                    tally.positive.bindings[index] / tally.bindings(index),
                ),
                Criterion::Contrast => welch(scope.all, &tally, index),
                Criterion::Surprise(chance) | Criterion::Departure(chance) => {
                    let Some(expected) = child.plain.and_then(|schema| expected[schema]) else {
                        return;
                    };
                    let expected = chance.with_variables(expected, child.new_variables);
                    if blind {
                        f64::from(tally.positive.shaped[index]) - covered.len() as f64 * expected
                    } else {
                        departure(scope.all, &tally, index, expected.exp())
                    }
                }
            };
            let cost = (1.0
                + tally.bindings(index)
                    / (Prices::of(space).bindings_per_unit * covered.len() as f64))
                as f32;
            let candidate = Candidate {
                score: score as f32,
                cost,
                parent: number as u32,
                child: index as u32,
                covered: [counts.positives as u32, counts.negatives as u32],
            };
            if !blind && scope.accepts(counts) && scope.quality(counts, least_bits) > bar {
                finished.push(Candidate {
                    score: scope.quality(counts, least_bits) as f32,
                    ..candidate
                });
            }
            let promising = counts.negatives > 0
                && scope.quality(
                    Counts {
                        negatives: 0,
                        ..counts
                    },
                    least_bits + 1.0,
                ) > bar;
            if (blind || promising) && tally.bindings(index) <= space.max_bindings() {
                open.push((variables + child.new_variables, candidate));
            }
        });
        keep_best(&mut finished, 32);
        Brood {
            work: work + catalog.len as u64 + 2 * open.len() as u64,
            catalog,
            ids: covered.into(),
            open,
            finished,
        }
    }
}

impl Candidate {
    fn counts(self) -> Counts {
        Counts {
            positives: self.covered[0] as usize,
            negatives: self.covered[1] as usize,
        }
    }
}

fn child_of(
    space: &Space<'_>,
    parents: &[Entry],
    broods: &[Brood],
    candidate: Candidate,
) -> Hypothesis {
    let goal = broods[candidate.parent as usize]
        .catalog
        .goal(space, candidate.child as usize);
    parents[candidate.parent as usize]
        .hypothesis
        .with(&space.language, goal)
}

/// A total order, best first.
fn by_score(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.score
        .total_cmp(&a.score)
        .then((a.parent, a.child).cmp(&(b.parent, b.child)))
}

fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, by_score);
        candidates.truncate(count);
    }
}

/// `purity` is the positives' share of the substitutions. It decides while a clause covers everything.
fn gain(all: Counts, covered: Counts, purity: f64) -> f64 {
    covered.positives as f64
        * ((covered.precision() / all.precision()).log2()
            + 0.05 * (purity / all.precision()).log2())
}

/// The mean root of a class's counts, and the variance of those roots.
fn moments(sums: &Sums, examples: usize, child: usize) -> (f64, f64) {
    /// Keeps a statistic finite where every example of a class has the same count.
    const LEAST_VARIANCE: f64 = 0.01;
    let examples = examples.max(1) as f64;
    let mean = f64::from(sums.shaped[child]) / examples;
    (
        mean,
        (sums.bindings[child] / examples - mean * mean).max(0.0) + LEAST_VARIANCE,
    )
}

fn welch(all: Counts, tally: &Tally, child: usize) -> f64 {
    let (positive, negative) = (
        moments(&tally.positive, all.positives, child),
        moments(&tally.negative, all.negatives, child),
    );
    (positive.0 - negative.0)
        / (positive.1 / all.positives as f64 + negative.1 / all.negatives.max(1) as f64).sqrt()
}

/// Either class may carry the signal, so each counts only in its own direction.
fn departure(all: Counts, tally: &Tally, child: usize, expected: f64) -> f64 {
    let variance = (moments(&tally.positive, all.positives, child).1
        + moments(&tally.negative, all.negatives, child).1)
        / 2.0;
    let excess = |sums: &Sums, examples: usize| {
        ((sums.bindings[child] / examples as f64).sqrt() - expected.sqrt())
            * (examples as f64 / variance).sqrt()
    };
    let (above, below) = (
        excess(&tally.positive, all.positives),
        -excess(&tally.negative, all.negatives),
    );
    if above.max(below) < 0.0 {
        above.max(below)
    } else {
        (above.max(0.0).powi(2) + below.max(0.0).powi(2)).sqrt()
    }
}
