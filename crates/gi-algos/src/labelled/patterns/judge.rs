//! What a test is worth: the bits that it saves on the groups of some strings, less its own.

use std::cmp::Ordering;

use super::pattern::{Count, Dictionary, Pattern, Test};
use super::planes::{Planes, Tally};
use crate::labelled::bits::{entropy_bits, n_log_n};
use crate::labelled::letters::LetterSet;

/// Matches are counted modulo the numbers from 2 to this.
const MAX_MODULUS: u32 = 12;
/// When a boundary is sought, a test that is none keeps this share of its gain, so that it can still
/// lead to one.
const UNCLEAN_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// To part the groups.
    Split,
    /// To part off strings of the other groups, and none of the first.
    Boundary,
}

/// A pattern with its best count.
#[derive(Clone, Debug)]
pub struct Scored {
    pub pattern: Pattern,
    pub count: Count,
    /// The bits that it saves on the groups, and those less its own.
    pub gain: f64,
    pub score: f64,
    /// Whether one side lacks a group; for a boundary, the first.
    pub is_clean: bool,
}

impl Scored {
    pub fn best_first(a: &Self, b: &Self) -> Ordering {
        b.score
            .total_cmp(&a.score)
            .then_with(|| a.pattern.cmp(&b.pattern))
    }
}

/// The sets of letters that a search starts with.
pub struct Hints {
    /// Those that are written down already.
    pub dictionary: Dictionary,
    /// Those worth trying as elements, and as tiers.
    pub sets: Vec<LetterSet>,
    pub tiers: Vec<LetterSet>,
}

pub struct Judge<'a> {
    pub planes: &'a Planes,
    pub hints: Hints,
    goal: Goal,
    n_log_n: Vec<f64>,
    unsplit_bits: f64,
}

impl<'a> Judge<'a> {
    pub fn new(planes: &'a Planes, hints: Hints, goal: Goal) -> Self {
        let strings = planes.group_sizes.iter().sum();
        let unsplit_bits = entropy_bits(&planes.group_sizes);
        Self {
            planes,
            hints,
            goal,
            n_log_n: (0..=strings).map(n_log_n).collect(),
            unsplit_bits,
        }
    }

    /// The gain of a test that so many strings of each group pass, and whether it is clean.
    #[inline]
    fn gain(&self, passing: impl Iterator<Item = u32>) -> (f64, bool) {
        let term = |count: u32| self.n_log_n[count as usize];
        let mut sides = [0; 2];
        let mut gain = self.unsplit_bits;
        let mut is_clean = false;
        for (group, (passed, &size)) in passing.zip(&self.planes.group_sizes).enumerate() {
            sides = [sides[0] + passed, sides[1] + size - passed];
            gain += term(passed) + term(size - passed);
            is_clean |= (passed == 0 || passed == size)
                && size > 0
                && (group == 0 || self.goal == Goal::Split);
        }
        gain -= term(sides[0]) + term(sides[1]);
        (
            if is_clean || self.goal == Goal::Split {
                gain
            } else {
                gain * UNCLEAN_SHARE
            },
            is_clean,
        )
    }

    /// The best gain among the counts that a tally knows.
    #[inline]
    pub fn screen(&self, tallies: &[Tally]) -> f64 {
        /// What each of those counts costs, beside the first.
        const EXTRA_BITS: [f64; 4] = [0.0, 3.0, 4.5, 4.0];
        let of_count = |count: usize| {
            self.gain(tallies.iter().map(|tally| tally[count])).0 - EXTRA_BITS[count]
        };
        (0..EXTRA_BITS.len()).map(of_count).fold(f64::MIN, f64::max)
    }

    /// The bits for a pattern, after the tests so far.
    pub fn bits(&self, pattern: &Pattern) -> f64 {
        Test::Matches(pattern.clone(), Count::PRESENT).bits(&mut self.hints.dictionary.clone())
            - Count::PRESENT.bits()
    }

    /// Chooses the count for a pattern, given how many strings of each group have each number of matches.
    pub fn score(&self, pattern: Pattern, histogram: &[u32]) -> Scored {
        let groups = self.planes.group_sizes.len();
        let by_count = || (0..).zip(histogram.chunks_exact(groups));
        let bits = self.bits(&pattern);
        let mut best = Scored {
            pattern,
            count: Count::PRESENT,
            gain: 0.0,
            score: -bits,
            is_clean: false,
        };
        let mut consider = |count: Count, passing: &[u32]| {
            let (gain, is_clean) = self.gain(passing.iter().copied());
            if gain - bits > best.score && gain - bits - count.bits() > best.score {
                (best.count, best.gain, best.is_clean) = (count, gain, is_clean);
                best.score = gain - bits - count.bits();
            }
        };
        let mut passing = self.planes.group_sizes.clone();
        for (count, sizes) in by_count() {
            for (passing, size) in passing.iter_mut().zip(sizes) {
                *passing -= size;
            }
            consider(Count::AtLeast(count + 1), &passing);
        }
        let most = (histogram.len() / groups).saturating_sub(1) as u32;
        for modulus in 2..=most.min(MAX_MODULUS) {
            passing.clear();
            passing.resize(modulus as usize * groups, 0);
            for ((_, sizes), remainder) in by_count().zip((0..modulus as usize).cycle()) {
                for (passing, size) in passing[remainder * groups..].iter_mut().zip(sizes) {
                    *passing += size;
                }
            }
            for (remainder, passing) in (0..).zip(passing.chunks_exact(groups)) {
                consider(Count::Modulo { modulus, remainder }, passing);
            }
        }
        best
    }
}
