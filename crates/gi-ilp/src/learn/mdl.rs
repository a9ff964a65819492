//! Description lengths, in bits.

use super::hypothesis::Hypothesis;
use super::language::Language;
use crate::query::{Goal, Kind};

/// What naming a threshold takes. Its neighbours would do nearly as well, so it is not many.
const THRESHOLD_BITS: f64 = 4.0;
/// Many clauses say the same thing, so a clause's bits overstate its cost. C4.5rules and RIPPER discount them too.
pub(super) const THEORY_WEIGHT: f64 = 0.6;
/// Without negatives, leaving a positive out costs this much beyond naming it.
const OMISSION_BITS: f64 = 16.0;

/// Numbers of positive and negative examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub positives: usize,
    pub negatives: usize,
}

impl Counts {
    pub(super) fn total(self) -> usize {
        self.positives + self.negatives
    }

    pub(super) fn precision(self) -> f64 {
        self.positives as f64 / self.total().max(1) as f64
    }
}

/// How labels are encoded.
#[derive(Clone, Debug)]
pub(super) struct Code {
    log_factorials: Vec<f64>,
    /// Whether the negatives are only a sample of all atoms, some of which may be true.
    pub unlabelled: bool,
}

impl Code {
    pub(super) fn new(examples: usize, unlabelled: bool) -> Self {
        let sums = (0..=examples).scan(0.0, |sum, factor| {
            *sum += (factor.max(1) as f64).log2();
            Some(*sum)
        });
        Self {
            log_factorials: sums.collect(),
            unlabelled,
        }
    }

    /// The bits to pick `chosen` of `all`.
    pub(super) fn choose(&self, all: usize, chosen: usize) -> f64 {
        self.log_factorials[all] - self.log_factorials[chosen] - self.log_factorials[all - chosen]
    }

    /// The bits for the labels of `all`, given which examples a theory covers.
    pub(super) fn labels(&self, all: Counts, covered: Counts) -> f64 {
        let missed = all.positives - covered.positives;
        if self.unlabelled {
            // Each positive is named among the atoms that the theory allows (Muggleton, 1996).
            let naming = |among: usize| (among.max(1) as f64).log2();
            return covered.positives as f64 * naming(covered.total())
                + missed as f64 * (naming(all.total()) + OMISSION_BITS);
        }
        self.choose(covered.total(), covered.negatives)
            + self.choose(all.total() - covered.total(), missed)
    }

    /// What a theory of `bits` saves on the labels, beyond its own cost.
    pub(super) fn savings(&self, all: Counts, covered: Counts, bits: f64) -> f64 {
        self.labels(all, Counts::default()) - self.labels(all, covered) - THEORY_WEIGHT * bits
    }
}

impl Language {
    /// The bits to say which mode a literal has, and that it is there.
    pub(super) fn literal_bits(&self) -> f64 {
        1.0 + ((self.schemas.len() + self.tests.len()).max(1) as f64).log2()
    }

    /// The bits of the constants in a goal of `hypothesis`.
    fn constant_bits(&self, hypothesis: &Hypothesis, goal: &Goal) -> f64 {
        if goal.args.iter().all(|arg| arg.var().is_some()) {
            return 0.0;
        }
        let schemas = self
            .schemas
            .iter()
            .filter(|schema| goal.kind.pred() == Some(schema.pred));
        let choices = match goal.kind {
            Kind::EQUAL | Kind::DIFFER => goal
                .vars()
                .next()
                .and_then(|var| hypothesis.types[var.index()])
                .map(|kind| self.constants_of_type(kind)),
            _ => schemas.map(|schema| schema.combinations.len()).max(),
        };
        choices.map_or(THRESHOLD_BITS, |count| (count.max(1) as f64).log2())
    }

    /// The bits of a body, whose order is free. Determinate goals are free too.
    pub(super) fn bits(&self, hypothesis: &Hypothesis) -> f64 {
        let goals = hypothesis
            .rule
            .body
            .iter()
            .enumerate()
            .filter(|(at, _)| !hypothesis.determinate.contains(at));
        let mut bits = 0.0;
        for (order, (_, goal)) in (1..).zip(goals) {
            let mut own = self.literal_bits() - f64::from(order).log2();
            for kind in goal.vars().map(|var| hypothesis.types[var.index()]) {
                own += (hypothesis
                    .types
                    .iter()
                    .filter(|&&other| other == kind)
                    .count() as f64)
                    .log2();
            }
            own += self.constant_bits(hypothesis, goal);
            bits += own.max(1.0);
        }
        bits
    }
}
