//! One rule, by beam search over the features.

use std::ops::Range;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use gi_core::Meter;

use super::cut::Cut;
use super::examples::Examples;
use super::feature::Feature;
use super::gain::{Gain, Goal, Tally};

const BEAM_WIDTH: usize = 3;
/// How many literals in a row may fail to give a better rule.
const PATIENCE: usize = 2;
/// What it costs to say that a rule goes on.
const LITERAL_BITS: f64 = 1.0;
/// The examples that are counted in about the time of one step, which is 10 ns.
pub(super) const EXAMPLES_PER_STEP: usize = 4;

/// A test on a feature.
#[derive(Clone, Debug)]
pub(super) struct Literal {
    pub feature: usize,
    pub cut: Cut,
    pub bits: f64,
    pub covered: Rc<FixedBitSet>,
}

impl Literal {
    pub fn new(examples: &Examples, feature: usize, cut: Cut) -> Self {
        let own = &examples.features[feature];
        Self {
            feature,
            bits: LITERAL_BITS + own.bits + own.domain.bits(&cut),
            covered: Rc::new(own.passing_rows(&cut)),
            cut,
        }
    }
}

pub(super) fn bits(literals: &[Literal]) -> f64 {
    literals.iter().map(|literal| literal.bits).sum()
}

/// The part of `goal` for which all the literals hold, but for the one at `skipped`.
pub(super) fn narrowed(goal: &Goal, literals: &[Literal], skipped: Option<usize>) -> Goal {
    let kept = literals
        .iter()
        .enumerate()
        .filter(|literal| Some(literal.0) != skipped);
    kept.fold(goal.clone(), |goal, (_, literal)| {
        goal.within(&literal.covered)
    })
}

/// Counts examples by their rank, in time that follows their number and not that of the ranks.
#[derive(Default)]
struct Histogram {
    tallies: Vec<Tally>,
    used: FixedBitSet,
    bins: Vec<(f64, Tally)>,
}

impl Histogram {
    /// Fills `bins`, and tells whether some example has no value.
    fn fill(&mut self, feature: &Feature, positives: &[usize], negatives: &[usize]) -> bool {
        let missing = feature.values.len();
        if self.tallies.len() <= missing {
            self.tallies.resize(missing + 1, Tally::default());
            self.used.grow(missing + 1);
        }
        let is_sparse = positives.len() + negatives.len() < missing;
        let rank = |example: &usize| feature.ranks[*example] as usize;
        positives
            .iter()
            .for_each(|example| self.tallies[rank(example)].positive += 1);
        negatives
            .iter()
            .for_each(|example| self.tallies[rank(example)].negative += 1);
        if is_sparse {
            self.used
                .extend(positives.iter().chain(negatives).map(rank));
        } else {
            self.used.insert_range(..missing);
        }
        let ranks = self.used.ones().filter(|&rank| rank < missing);
        let bins = ranks.map(|rank| {
            (
                feature.values[rank],
                std::mem::take(&mut self.tallies[rank]),
            )
        });
        self.bins.clear();
        self.bins.extend(bins.filter(|bin| bin.1.total() > 0));
        self.used.remove_range(..missing + 1);
        std::mem::take(&mut self.tallies[missing]).total() > 0
    }
}

/// The searches for literals, rules and lists. Once the budget is spent they find nothing more.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub examples: &'a Examples,
    pub meter: &'a Meter,
    pub max_literals: usize,
    pub max_rules: usize,
}

/// A rule that is being grown.
#[derive(Clone)]
pub(super) struct Grown {
    pub literals: Vec<Literal>,
    pub covered: Tally,
    /// Its gain, less its cost.
    pub score: f64,
}

impl Search<'_> {
    pub fn is_over(&self) -> bool {
        self.meter.spend(0).is_err()
    }

    pub fn all_features(&self) -> Range<usize> {
        0..self.examples.features.len()
    }

    /// The best literal on each of the `count` best of `features`.
    pub fn best_literals(
        &self,
        goal: &Goal,
        features: Range<usize>,
        gain: &Gain,
        count: usize,
    ) -> Vec<Literal> {
        if !goal.is_mixed() || self.is_over() {
            return Vec::new();
        }
        let positives = Vec::from_iter(goal.positives.ones());
        let negatives = Vec::from_iter(goal.negatives.ones());
        let mut histogram = Histogram::default();
        let mut found = Vec::new();
        let mut work = count * self.examples.rows.len() / EXAMPLES_PER_STEP;
        for at in features {
            let feature = &self.examples.features[at];
            let has_missing = histogram.fill(feature, &positives, &negatives);
            work += (positives.len() + negatives.len()) / EXAMPLES_PER_STEP + histogram.bins.len();
            if let Some((score, cut)) =
                feature
                    .domain
                    .best_cut(&mut histogram.bins, has_missing, gain)
            {
                found.push((score - feature.bits, at, cut));
            }
        }
        // The next search notices a spent budget.
        let _ = self.meter.spend(work as u64);
        found.sort_by(|left, right| right.0.total_cmp(&left.0));
        found
            .into_iter()
            .take(count)
            .map(|(_, at, cut)| Literal::new(self.examples, at, cut))
            .collect()
    }

    /// The rule that gains most beyond its cost, if any does.
    pub fn grow(&self, goal: &Goal, max_literals: usize) -> Option<Grown> {
        let gain = Gain::purity(&self.examples.entropy, goal.tally());
        let mut best = Grown {
            literals: Vec::new(),
            covered: goal.tally(),
            score: 0.0,
        };
        let mut beam = vec![best.clone()];
        let mut failures = 0;
        // On a few examples, a rule may pay only if what it says of the uncovered ones counts too.
        let information = |rule: &Grown| {
            self.examples.entropy.gain(goal.tally(), rule.covered) - bits(&rule.literals)
        };
        let mut most_telling = best.clone();
        for _ in 0..max_literals {
            let mut longer = Vec::new();
            for rule in &beam {
                let rest = narrowed(goal, &rule.literals, None);
                for literal in self.best_literals(&rest, self.all_features(), &gain, BEAM_WIDTH) {
                    let next = self.tuned(goal, [&rule.literals[..], &[literal]].concat(), &gain);
                    if gain.of(next.covered) > gain.of(rule.covered) {
                        longer.push(next);
                    }
                }
            }
            longer.sort_by(|left, right| right.score.total_cmp(&left.score));
            beam.clear();
            for rule in longer {
                if beam.len() < BEAM_WIDTH && beam.iter().all(|kept| kept.covered != rule.covered) {
                    beam.push(rule);
                }
            }
            for rule in &beam {
                if information(rule) > information(&most_telling) {
                    most_telling = rule.clone();
                }
            }
            match beam.first() {
                Some(first) if first.score > best.score => best = first.clone(),
                Some(_) if failures + 1 < PATIENCE => failures += 1,
                _ => break,
            }
        }
        [best, most_telling]
            .into_iter()
            .find(|rule| !rule.literals.is_empty())
    }

    /// The rule with each older literal fitted to the others again, or dropped.
    fn tuned(&self, goal: &Goal, literals: Vec<Literal>, gain: &Gain) -> Grown {
        let scored = |literals: Vec<Literal>| {
            let covered = narrowed(goal, &literals, None).tally();
            Grown {
                score: gain.of(covered) - bits(&literals),
                covered,
                literals,
            }
        };
        let mut best = scored(literals);
        for at in (0..best.literals.len() - 1).rev() {
            let feature = best.literals[at].feature;
            let rest = narrowed(goal, &best.literals, Some(at));
            let mut literals = best.literals.clone();
            let refitted = self.best_literals(&rest, feature..feature + 1, gain, 1);
            literals.splice(at..=at, refitted);
            let other = scored(literals);
            if other.score >= best.score {
                best = other;
            }
        }
        best
    }
}
