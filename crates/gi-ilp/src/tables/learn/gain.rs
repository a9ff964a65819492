//! What a test is worth, in bits.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use fixedbitset::FixedBitSet;

/// Some positive and negative examples, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub positive: u32,
    pub negative: u32,
}

impl Tally {
    pub fn total(self) -> u32 {
        self.positive + self.negative
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            positive: self.positive + other.positive,
            negative: self.negative + other.negative,
        }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            positive: self.positive - other.positive,
            negative: self.negative - other.negative,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Tally {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// The examples that a test should hold for, and those that it should not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub positives: FixedBitSet,
    pub negatives: FixedBitSet,
}

impl Goal {
    /// One class against the other `examples`.
    pub fn of_class(class: &FixedBitSet, examples: &FixedBitSet) -> Self {
        Self {
            positives: examples & class,
            negatives: without(examples, class),
        }
    }

    pub fn within(&self, examples: &FixedBitSet) -> Self {
        Self {
            positives: &self.positives & examples,
            negatives: &self.negatives & examples,
        }
    }

    pub fn tally(&self) -> Tally {
        Tally {
            positive: self.positives.count_ones(..) as u32,
            negative: self.negatives.count_ones(..) as u32,
        }
    }

    pub fn is_mixed(&self) -> bool {
        !self.positives.is_clear() && !self.negatives.is_clear()
    }
}

pub(super) fn without(set: &FixedBitSet, other: &FixedBitSet) -> FixedBitSet {
    let mut rest = set.clone();
    rest.difference_with(other);
    rest
}

/// Entropies, from a table of `n log n`.
#[derive(Debug)]
pub(super) struct Entropy(Vec<f64>);

impl Entropy {
    pub fn up_to(examples: usize) -> Self {
        Self(
            (0..=examples)
                .map(|n| n as f64 * (n.max(1) as f64).log2())
                .collect(),
        )
    }

    /// The bits that say which of the examples are the positive ones.
    #[inline]
    pub fn of(&self, tally: Tally) -> f64 {
        let term = |n: u32| self.0[n as usize];
        term(tally.total()) - term(tally.positive) - term(tally.negative)
    }

    /// The information gain of telling `part` from the rest of `all`.
    #[inline]
    pub fn gain(&self, all: Tally, part: Tally) -> f64 {
        self.of(all) - self.of(part) - self.of(all - part)
    }
}

/// The worth of covering some examples.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gain<'a> {
    /// The bits saved on the covered examples alone, as in CN2's likelihood ratio. It rises long
    /// before a rule is right more often than wrong, and so it guides growing.
    Purity {
        entropy: &'a Entropy,
        all: Tally,
        positive_bits: f64,
        negative_bits: f64,
    },
    /// This many bits for each error that is avoided.
    Errors(f64),
}

impl<'a> Gain<'a> {
    pub fn purity(entropy: &'a Entropy, all: Tally) -> Self {
        let bits = |count: u32| (f64::from(all.total()) / f64::from(count.max(1))).log2();
        Self::Purity {
            entropy,
            all,
            positive_bits: bits(all.positive),
            negative_bits: bits(all.negative),
        }
    }

    #[inline]
    pub fn of(&self, covered: Tally) -> f64 {
        let positive = f64::from(covered.positive);
        let negative = f64::from(covered.negative);
        match *self {
            Self::Errors(bits) => bits * (positive - negative),
            Self::Purity { all, .. }
                if positive * f64::from(all.negative) <= negative * f64::from(all.positive) =>
            {
                0.0
            }
            Self::Purity {
                entropy,
                positive_bits,
                negative_bits,
                ..
            } => positive * positive_bits + negative * negative_bits - entropy.of(covered),
        }
    }
}
