//! Beam search, a level at a time, with a beam for each number of variables.
//!
//! A literal that brings a new variable rarely scores well at once. In a beam of its own, it does
//! not have to.

use std::sync::Arc;

use gi_core::Stop;
use gi_core::internal::threads;
use hashbrown::HashSet;

use super::chance::{Chance, Expectations};
use super::cover::{Found, Scope};
use super::hypothesis::Hypothesis;
use super::mdl::Counts;
use super::refine::{Catalog, Refinements, Statistic};
use super::scores::{departure, gain, surprise, welch};
use super::space::{Id, Space};

/// Beams for more open variables than this are narrower by [`NARROWING`] for each one more.
const FULL_WIDTH_VARIABLES: usize = 3;
const NARROWING: f64 = 3.0;
/// Levels that a search goes on for after its best clause last improved.
const PATIENCE: usize = 2;
/// Parents refined between two payments to the meter.
const BATCH: usize = 256;
/// A beam's candidates are cut to this many for each unit of width, and a few more, since
/// duplicates are found only later.
const SHORTLIST_PER_WIDTH: usize = 12;
const SHORTLIST_EXTRA: usize = 64;
/// The most children of one parent that are offered as the best clause.
const MAX_FINISHED: usize = 32;
/// The levels that a search by tables may take to find its first clause, and one more for each
/// doubling of its width.
const FIRST_PATIENCE: usize = 6;
/// With at most this many open variables, the best child is kept whatever it costs.
const ALWAYS_AFFORDABLE_VARIABLES: usize = 2;
/// The least that one more literal adds to a description.
const LEAST_BITS: f64 = 1.0;
/// What it takes to put a child on a shortlist.
const STEPS_PER_CANDIDATE: u64 = 2;

/// What substitutions cost, which depends on how they are counted.
struct Costs {
    /// The substitutions for one example that take as long to refine as the example itself does.
    bindings_per_unit: f64,
    /// A beam always takes one hypothesis, unless that costs this many times its width.
    max_excess: f64,
}

impl Costs {
    const BY_PAIRS: Self = Self {
        bindings_per_unit: 40.0,
        max_excess: 16.0,
    };
    const BY_TABLES: Self = Self {
        bindings_per_unit: 6.0,
        max_excess: 4.0,
    };

    fn of(space: &Space<'_>) -> Self {
        if space.pairs.is_some() {
            Self::BY_PAIRS
        } else {
            Self::BY_TABLES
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
pub(super) struct Member {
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
    /// How far below `min_positives` a child may fall, if it scores better than its parent.
    outliers: usize,
    /// Beam after beam, each from its best.
    pub entries: Vec<Member>,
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
struct Expansion {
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
        let entries = vec![Member {
            hypothesis: start,
            score: 0.0,
            ids,
        }];
        Self {
            scope,
            criterion,
            width,
            min_positives: min_positives.max(1),
            outliers: 0,
            entries,
            seen: HashSet::new(),
        }
    }

    /// Lets clauses leave out this many more positives, where the evidence of the others makes up
    /// for it. Otherwise one wrong label would hide the target.
    pub(super) fn allow_outliers(&mut self, outliers: usize) {
        self.outliers = outliers.min(self.min_positives - 1);
    }

    /// Goes down until no hypothesis can beat `best`, or for a few levels after its last gain.
    pub(super) fn search(mut self, best: &mut Option<Found>) -> Result<(), Stop> {
        // The first clause may be many levels down, most of all among random relations.
        let mut patience = if self.scope.space.pairs.is_some() {
            usize::MAX
        } else {
            FIRST_PATIENCE + (self.width.log2() as usize)
        };
        let mut idle = 0;
        while !self.entries.is_empty() {
            if best.is_some() {
                patience = PATIENCE;
            }
            if idle >= patience {
                break;
            }
            idle = if self.advance(best)? { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Replaces the beams by the best of their children. Returns whether `best` improved.
    pub(super) fn advance(&mut self, best: &mut Option<Found>) -> Result<bool, Stop> {
        let space = self.scope.space;
        let parents = std::mem::take(&mut self.entries);
        let mut expansions = Vec::new();
        let mut beams = Vec::<Vec<Candidate>>::new();
        let mut improved = false;
        let shortlist = SHORTLIST_PER_WIDTH * self.width as usize + SHORTLIST_EXTRA;
        for batch in parents.chunks(BATCH) {
            let to_beat = best.as_ref().map_or(f64::NEG_INFINITY, |best| best.quality);
            let first = expansions.len();
            let mut batch = threads::try_map_with(
                batch.len(),
                || space.refiner(),
                |refiner, at| {
                    let parent = &batch[at];
                    let refinements =
                        space.refine(&parent.hypothesis, &parent.ids, self.statistic(), refiner)?;
                    Ok::<_, Stop>(self.expand(first + at, parent, refinements, to_beat))
                },
            )?;
            let work = batch.iter().map(|expansion| expansion.work).sum();
            let mut finished = Vec::new();
            for expansion in &mut batch {
                finished.append(&mut expansion.finished);
                for (variables, candidate) in std::mem::take(&mut expansion.open) {
                    beams.resize(beams.len().max(variables + 1), Vec::new());
                    beams[variables].push(candidate);
                }
            }
            expansions.append(&mut batch);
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
                    child_of(space, &parents, &expansions, candidate),
                    candidate.counts(),
                );
            }
            space.meter.spend(work)?;
        }
        let Costs { max_excess, .. } = Costs::of(space);
        for (variables, mut beam) in beams.into_iter().enumerate() {
            beam.sort_by(by_score);
            let width =
                self.width / NARROWING.powi(variables.saturating_sub(FULL_WIDTH_VARIABLES) as i32);
            let mut used = 0.0;
            for candidate in beam {
                let limit = if used > 0.0 {
                    width
                } else if self.entries.is_empty() && variables <= ALWAYS_AFFORDABLE_VARIABLES {
                    f64::INFINITY
                } else {
                    max_excess * width
                };
                if used + f64::from(candidate.cost) > limit {
                    continue;
                }
                let hypothesis = child_of(space, &parents, &expansions, candidate);
                if self.can_improve(&hypothesis, candidate, best)
                    && self.seen.insert(hypothesis.fingerprint())
                    && self.scope.admits(&hypothesis)
                {
                    used += f64::from(candidate.cost);
                    self.entries.push(Member {
                        hypothesis,
                        score: candidate.score,
                        ids: Arc::clone(&expansions[candidate.parent as usize].ids),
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
        let space = self.scope.space;
        let ideal = Counts {
            negatives: 0,
            ..candidate.counts()
        };
        hypothesis.len() < space.max_literals()
            && best.as_ref().is_none_or(|best| {
                self.scope
                    .quality(ideal, space.language.bits(hypothesis) + LEAST_BITS)
                    > best.quality
            })
    }

    /// Scores one parent's children. A clause must save more than `to_beat` bits to matter.
    fn expand(
        &self,
        number: usize,
        member: &Member,
        refinements: Refinements,
        to_beat: f64,
    ) -> Expansion {
        let Refinements {
            catalog,
            tally,
            covered,
            work,
        } = refinements;
        let scope = self.scope;
        let space = self.scope.space;
        let parent = &member.hypothesis;
        let variables = parent.open_variables();
        let least_bits = space.language.bits(parent) + LEAST_BITS;
        let own = catalog.len;
        let usual_positives = self.min_positives.min(tally.covered(own).positives);
        let expected = match self.criterion {
            Criterion::Surprise(chance) => chance.logarithms_after(space, parent),
            Criterion::Departure(chance) => chance.means_after(space, parent),
            Criterion::Gain | Criterion::Contrast => Expectations::default(),
        };
        let positives_only = matches!(self.criterion, Criterion::Surprise(_));
        let mut open = Vec::new();
        let mut finished = Vec::new();
        catalog.children().for_each(|child| {
            let index = child.index;
            let counts = tally.covered(child.index);
            let idle = if child.new_variables == 0 {
                tally.bindings(index) == tally.bindings(own)
            } else {
                child.detached && variables > 0 && counts == tally.covered(own)
            };
            if counts.positives + self.outliers < self.min_positives || idle {
                return;
            }
            let score = match self.criterion {
                Criterion::Gain => gain(
                    scope.all,
                    counts,
                    tally.positive.bindings[index] / tally.bindings(index),
                ),
                Criterion::Contrast => welch(scope.all, &tally, index),
                Criterion::Surprise(_) | Criterion::Departure(_) => {
                    let Some(expected) = expected.of(child.plain, child.new_variables) else {
                        return;
                    };
                    if positives_only {
                        surprise(scope.all, &tally, index, covered.len(), expected.positive)
                    } else {
                        departure(
                            scope.all,
                            &tally,
                            index,
                            [expected.positive, expected.negative],
                        )
                    }
                }
            };
            if counts.positives < usual_positives && score <= f64::from(member.score.max(0.0)) {
                return;
            }
            let cost = (1.0
                + tally.bindings(index)
                    / (Costs::of(space).bindings_per_unit * covered.len() as f64))
                as f32;
            let candidate = Candidate {
                score: score as f32,
                cost,
                parent: number as u32,
                child: index as u32,
                covered: [counts.positives as u32, counts.negatives as u32],
            };
            if !positives_only
                && scope.accepts(counts)
                && scope.quality(counts, least_bits) > to_beat
            {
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
                    least_bits + LEAST_BITS,
                ) > to_beat;
            if (positives_only || promising) && tally.bindings(index) <= space.max_bindings() {
                open.push((variables + child.new_variables, candidate));
            }
        });
        keep_best(&mut finished, MAX_FINISHED);
        Expansion {
            work: work + catalog.len as u64 + STEPS_PER_CANDIDATE * open.len() as u64,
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
    parents: &[Member],
    expansions: &[Expansion],
    candidate: Candidate,
) -> Hypothesis {
    let goal = expansions[candidate.parent as usize]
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
