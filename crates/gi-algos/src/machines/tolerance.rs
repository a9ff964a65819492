//! When outputs differ by more than noise explains.

use std::ops::Add;

use gi_core::Symbol;
use gi_lattice::merge::MergeRule;

/// The accepted number of times that noise alone repeats one wrong output often enough to count.
const FALSE_STREAKS: f64 = 0.01;
/// Beyond this share of wrong outputs, the right one may not be the most frequent.
const MAX_NOISE: f64 = 0.4;

/// The outputs of a transition: the usual one, and another that has just come several times in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    usual: Symbol,
    count: u32,
    rival: Symbol,
    streak: u32,
}

impl Tally {
    pub fn of(output: Symbol, count: u32) -> Self {
        Self {
            usual: output,
            count,
            ..Self::default()
        }
    }

    /// Without its streak.
    pub fn settled(self) -> Self {
        Self::of(self.usual, self.count)
    }

    pub fn pooled(self, other: Self) -> Self {
        if self.usual == other.usual {
            return Self::of(self.usual, self.count.saturating_add(other.count));
        }
        let earlier = if self.rival == other.usual {
            self.streak
        } else {
            0
        };
        let streak = earlier.saturating_add(other.count);
        let mut sides = [(self.count, self.usual), (streak, other.usual)];
        if streak > self.count {
            sides.reverse();
        }
        let [(count, usual), (streak, rival)] = sides;
        Self {
            usual,
            count,
            rival,
            streak,
        }
    }
}

/// How the outputs of two merged states compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Agreement {
    same: u32,
    different: u32,
}

impl Add for Agreement {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            same: self.same.saturating_add(other.same),
            different: self.different.saturating_add(other.different),
        }
    }
}

/// The rule for merging outputs of which a share is wrong.
#[derive(Debug)]
pub struct Tolerance {
    /// The chance that two observations of one transition differ.
    mismatch: f64,
    /// A streak of this length is no noise.
    telling_streak: u32,
    /// Differences that are more surprising than this, in nats, are no noise.
    telling_surprise: f64,
}

impl Tolerance {
    /// `risk` is the accepted chance that noise alone makes a merge fail.
    pub fn new(noise: f64, risk: f64, output_count: u64) -> Self {
        let noise = noise.min(MAX_NOISE);
        let streak = (FALSE_STREAKS / output_count as f64).ln() / noise.ln();
        Self {
            mismatch: 1.0 - (1.0 - noise).powi(2),
            telling_streak: (streak.ceil() as u32).max(2),
            telling_surprise: -risk.ln(),
        }
    }

    /// How well a merge is supported, unless noise is too unlikely to explain its differences.
    pub fn merit(&self, agreement: Agreement) -> Option<f64> {
        let same = f64::from(agreement.same);
        let different = f64::from(agreement.different);
        let total = same + different;
        let surprise = |count: f64, chance: f64| {
            if count == 0.0 {
                0.0
            } else {
                count * (count / (total * chance)).ln()
            }
        };
        // Chernoff's bound on the binomial tail.
        let exponent = surprise(different, self.mismatch) + surprise(same, 1.0 - self.mismatch);
        let is_noise = different <= total * self.mismatch || exponent < self.telling_surprise;
        is_noise.then(|| same + different * self.mismatch.log2())
    }
}

impl MergeRule for Tolerance {
    type State = ();
    type Edge = Tally;
    type Score = Agreement;

    fn merge_states(&self, (): (), (): ()) -> Option<((), Agreement)> {
        Some(((), Agreement::default()))
    }

    fn merge_edges(&self, kept: Tally, absorbed: Tally) -> Option<(Tally, Agreement)> {
        let pooled = kept.pooled(absorbed);
        let is_same = kept.usual == absorbed.usual;
        let agreement = Agreement {
            same: u32::from(is_same),
            different: if is_same {
                0
            } else {
                kept.count.min(absorbed.count)
            },
        };
        (pooled.streak < self.telling_streak).then_some((pooled, agreement))
    }
}
