//! Clauses as joins of features, and the search for the best one.

use gi_core::Stop;
use smallvec::SmallVec;

use super::EXACTING_PRICE;
use super::evidence::Evidence;
use super::pool::{FeatureId, Pool, Size};
use super::shortlist::Shortlist;
use crate::learn::cover::MIN_SUPPORT;
use crate::learn::example_set::{ExampleSet, both, without};
use crate::learn::mdl::{Counts, THEORY_WEIGHT};
use crate::learn::space::Space;

/// What a clause costs beyond its features.
const CLAUSE_BITS: f64 = 3.0;
/// The most features that one search adds.
const MAX_DEPTH: usize = 12;
/// Levels that a search goes on for after its best rule last improved.
const PATIENCE: usize = 2;
/// A gain below this is rounding.
pub(super) const NO_GAIN: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub features: SmallVec<[FeatureId; 4]>,
    pub size: Size,
    /// All the examples that it covers, whether they are being learned from or not.
    pub covered: ExampleSet,
}

impl Rule {
    pub(super) fn of(pool: &Pool, features: impl IntoIterator<Item = FeatureId>) -> Self {
        let empty = Self {
            features: SmallVec::new(),
            size: Size::default(),
            covered: vec![u64::MAX; pool.layout.words],
        };
        features
            .into_iter()
            .fold(empty, |rule, feature| rule.with(pool, feature))
    }

    fn with(&self, pool: &Pool, id: FeatureId) -> Self {
        let feature = pool.feature(id);
        Self {
            features: self.features.iter().copied().chain([id]).collect(),
            size: self.size.plus(feature.size),
            covered: both(&self.covered, pool.set(feature.set)),
        }
    }

    /// What it adds to a description, in bits.
    pub(super) fn cost(&self) -> f64 {
        cost_of(self.size)
    }
}

/// The examples of `among` that none of `rules` covers.
pub(super) fn uncovered<'r>(
    among: &[u64],
    rules: impl IntoIterator<Item = &'r Rule>,
) -> ExampleSet {
    rules
        .into_iter()
        .fold(among.to_vec(), |open, rule| without(&open, &rule.covered))
}

fn cost_of(size: Size) -> f64 {
    THEORY_WEIGHT * (CLAUSE_BITS + size.bits())
}

/// What a mistake adds to a description, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prices {
    pub false_negative: f64,
    pub false_positive: f64,
}

impl Prices {
    pub(super) fn even(bits: f64) -> Self {
        Self {
            false_negative: bits,
            false_positive: bits,
        }
    }

    /// What covering these examples is worth.
    pub(super) fn worth(self, covered: Counts) -> f64 {
        self.false_negative * covered.positives as f64
            - self.false_positive * covered.negatives as f64
    }
}

/// The best rule so far, and the bits that it saves.
#[derive(Debug)]
pub(super) struct Leader {
    pub rule: Option<Rule>,
    pub gain: f64,
}

/// What rules are made of, and what they must keep to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Composer<'a> {
    pub space: &'a Space<'a>,
    pub pool: &'a Pool,
    pub evidence: &'a Evidence,
    pub shortlist: &'a Shortlist,
    /// The examples to learn from.
    pub training: &'a [u64],
    /// The share of a rule's examples that may be negative.
    pub noise: f64,
    pub prices: Prices,
}

impl Composer<'_> {
    /// Makes `rule` the leader if the bias allows it and it saves more on the `open` examples.
    pub(super) fn offer(&self, leader: &mut Leader, rule: Rule, open: &[u64]) {
        let layout = &self.pool.layout;
        let new = layout.count_both(&rule.covered, open);
        let gain = self.prices.worth(new) - rule.cost();
        let is_supported =
            new.positives >= MIN_SUPPORT || self.prices.false_negative >= EXACTING_PRICE;
        if gain <= leader.gain + NO_GAIN || !is_supported {
            return;
        }
        let covered = Counts {
            negatives: layout.count_both(&rule.covered, self.training).negatives,
            ..new
        };
        if self.space.tolerates(covered, self.noise)
            && self.pool.allows(self.space, rule.size)
            && rule.size.arguments == self.pool.required
            && (self.space.task.bias.restrictions.is_empty()
                || self
                    .space
                    .obeys(&self.pool.join(self.space, &rule.features)))
        {
            *leader = Leader {
                rule: Some(rule),
                gain,
            };
        }
    }

    /// Offers `start` with each one feature more.
    pub(super) fn extend(
        &self,
        leader: &mut Leader,
        start: &Rule,
        open: &[u64],
    ) -> Result<(), Stop> {
        self.offer(leader, start.clone(), open);
        self.pass(leader, start, open, |_, _, _| {})
    }

    /// Offers the rules that a beam of this `width` meets, from the empty body down.
    pub(super) fn grow(&self, leader: &mut Leader, open: &[u64], width: usize) -> Result<(), Stop> {
        let all = self.pool.layout.count(open);
        let mut beam = vec![Rule::of(self.pool, [])];
        self.offer(leader, beam[0].clone(), open);
        let mut idle = 0;
        for _ in 0..MAX_DEPTH {
            let before = leader.gain;
            // Merits with their parents and features, from the best.
            let mut next: Vec<(f64, usize, FeatureId)> = Vec::new();
            for (parent, rule) in beam.iter().enumerate() {
                self.pass(leader, rule, open, |feature, covered, size| {
                    let merit = self.evidence.of_split(all, covered) - cost_of(size);
                    let beats_last = next.get(width - 1).is_none_or(|last| merit > last.0);
                    // The same features in another order have the same merit.
                    if beats_last
                        && next.iter().all(|other| (other.0 - merit).abs() > NO_GAIN)
                        && self.pool.allows(self.space, size)
                    {
                        next.insert(
                            next.partition_point(|other| other.0 > merit),
                            (merit, parent, feature),
                        );
                        next.truncate(width);
                    }
                })?;
            }
            beam = next
                .iter()
                .map(|&(_, parent, feature)| beam[parent].with(self.pool, feature))
                .collect();
            idle = if leader.gain > before || leader.rule.is_none() {
                0
            } else {
                idle + 1
            };
            if beam.is_empty() || idle == PATIENCE {
                break;
            }
        }
        Ok(())
    }

    /// Offers `rule` with each feature, and visits those that might still lead with yet another.
    fn pass(
        &self,
        leader: &mut Leader,
        rule: &Rule,
        open: &[u64],
        mut visit: impl FnMut(FeatureId, Counts, Size),
    ) -> Result<(), Stop> {
        let layout = &self.pool.layout;
        let within = both(&rule.covered, open);
        let own = layout.count(&within);
        let ideal = |covered: Counts| self.prices.false_negative * covered.positives as f64;
        let least_cost = rule.cost();
        if ideal(own) - least_cost <= leader.gain {
            return Ok(());
        }
        let mut counts = Vec::with_capacity(self.shortlist.features.len());
        layout.count_each(&self.shortlist.sets, &within, &mut counts);
        for (&(feature, size), &covered) in self.shortlist.features.iter().zip(&counts) {
            let narrows =
                covered.negatives < own.negatives || size.arguments & !rule.size.arguments != 0;
            if !narrows || ideal(covered) - least_cost <= leader.gain {
                continue;
            }
            let size = rule.size.plus(size);
            let cost = cost_of(size);
            if self.prices.worth(covered) - cost > leader.gain + NO_GAIN
                && self.pool.allows(self.space, size)
            {
                self.offer(leader, rule.with(self.pool, feature), open);
            }
            if ideal(covered) - cost > leader.gain {
                visit(feature, covered, size);
            }
        }
        self.space.meter.spend(self.shortlist.pass_steps())
    }
}
