//! Tests on one value: what they cost, and which one parts some examples best.

use super::gain::{Gain, Tally};
use crate::tables::cell;
use crate::tables::rules::{Bound, Relation};

/// No threshold costs more bits than one among this many.
const MAX_PRICED_THRESHOLDS: usize = 1024;
/// Numbers with up to this many values may be codes, and are tested for equality too.
const MAX_NUMERIC_CODES: usize = 64;
/// What equality with a number costs beyond a threshold.
const EQUALITY_BITS: f64 = 1.5;
/// What a test costs that names no constant.
const PLAIN_BITS: f64 = 1.0;
/// The most values in a set.
pub(super) const MAX_SET: usize = 32;

/// What an attribute's values are. Each is a float, and NaN if it is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The codes of texts.
    Category,
    Number,
    Date,
    Count,
}

/// A test on a value. A missing value passes none.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cut {
    Known,
    Bound(Bound),
    /// Codes of categories, in ascending order.
    OneOf(Vec<u32>),
    Not(u32),
}

impl Cut {
    pub fn holds(&self, value: f64) -> bool {
        !value.is_nan()
            && match self {
                Self::Known => true,
                Self::Bound(bound) => bound.holds(value),
                Self::OneOf(codes) => codes.contains(&(value as u32)),
                Self::Not(code) => *code != value as u32,
            }
    }
}

/// The tests that an attribute allows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub kind: Kind,
    /// How many distinct values there are.
    pub size: usize,
    /// Whether the values stand in the tables, and are not computed.
    pub is_stored: bool,
}

impl Domain {
    pub fn has_equality(self) -> bool {
        match self.kind {
            Kind::Category => true,
            Kind::Number => self.is_stored && (3..=MAX_NUMERIC_CODES).contains(&self.size),
            Kind::Count => true,
            Kind::Date => false,
        }
    }

    pub fn threshold_bits(self) -> f64 {
        PLAIN_BITS + (self.size.clamp(2, MAX_PRICED_THRESHOLDS) as f64 - 1.0).log2()
    }

    /// The bits that name `members` of the values.
    pub fn set_bits(self, members: usize) -> f64 {
        if self.kind != Kind::Category {
            return self.threshold_bits() + EQUALITY_BITS;
        }
        let choice = |taken: usize| {
            (self.size.saturating_sub(taken).max(1) as f64 / (taken + 1) as f64).log2()
        };
        (0..members).map(choice).sum::<f64>().max(0.0) + members as f64 / 2.0
    }

    pub fn exclusion_bits(self) -> f64 {
        self.set_bits(1) + PLAIN_BITS / 4.0
    }

    pub fn bits(self, cut: &Cut) -> f64 {
        match cut {
            Cut::Known => PLAIN_BITS,
            Cut::OneOf(codes) => self.set_bits(codes.len()),
            Cut::Not(_) => self.exclusion_bits(),
            Cut::Bound(bound) => match bound.relation {
                Relation::Equal => self.set_bits(1),
                Relation::Unequal => self.exclusion_bits(),
                _ if self.kind == Kind::Count && [Bound::SOME, Bound::NONE].contains(bound) => {
                    PLAIN_BITS
                }
                _ => self.threshold_bits(),
            },
        }
    }

    /// The test for being `value`, or for not being it.
    pub fn equality(self, value: f64, is_equal: bool) -> Cut {
        match (self.kind, is_equal) {
            (Kind::Category, true) => Cut::OneOf(vec![value as u32]),
            (Kind::Category, false) => Cut::Not(value as u32),
            (_, true) => Cut::Bound(Bound {
                relation: Relation::Equal,
                value,
            }),
            (_, false) => Cut::Bound(Bound {
                relation: Relation::Unequal,
                value,
            }),
        }
    }

    /// A round threshold that `inside` passes and `outside` fails.
    pub fn threshold(self, inside: f64, outside: f64) -> Cut {
        let is_lower = inside > outside;
        let low = inside.min(outside);
        let high = inside.max(outside);
        let mut value = match self.kind {
            _ if !(high - low).is_finite() => [inside, outside]
                .into_iter()
                .find(|end| end.is_finite())
                .unwrap_or(0.0),
            Kind::Date => round_date(low, high).unwrap_or(high),
            _ if high - low == 1.0 && low.fract() == 0.0 => inside,
            _ => round_number(low, high).unwrap_or(inside),
        };
        if self.kind == Kind::Count && value == outside {
            value += if is_lower { 1.0 } else { -1.0 };
        }
        // A round date starts a period, and belongs with the later ones.
        let is_strict = value == outside || (self.kind == Kind::Date && !is_lower);
        let relation = match (is_lower, is_strict) {
            (true, true) => Relation::Greater,
            (true, false) => Relation::AtLeast,
            (false, true) => Relation::Less,
            (false, false) => Relation::AtMost,
        };
        Cut::Bound(Bound { relation, value })
    }

    /// The test that gains most beyond its cost, and that amount. `bins` has each value that the
    /// examples have, in ascending order.
    pub fn best_cut(
        self,
        bins: &mut [(f64, Tally)],
        has_missing: bool,
        gain: &Gain,
    ) -> Option<(f64, Cut)> {
        let known = bins.iter().fold(Tally::default(), |sum, bin| sum + bin.1);
        let mut best: Option<(f64, Cut)> = None;
        let mut offer = |gained: f64, cut: Cut| {
            let score = gained - self.bits(&cut);
            if best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, cut));
            }
        };
        if has_missing && self.is_stored && !bins.is_empty() {
            offer(gain.of(known), Cut::Known);
        }
        if self.kind != Kind::Category {
            let ascending = bins.windows(2).map(|pair| (pair[0], pair[1].0));
            let descending = bins.windows(2).rev().map(|pair| (pair[1], pair[0].0));
            for (gained, (inside, outside)) in
                [best_prefix(ascending, gain), best_prefix(descending, gain)]
                    .into_iter()
                    .flatten()
            {
                offer(gained, self.threshold(inside, outside));
            }
        }
        if self.kind == Kind::Count
            && let [(0.0, none), _, ..] = *bins
        {
            offer(gain.of(none), Cut::Bound(Bound::NONE));
            offer(gain.of(known - none), Cut::Bound(Bound::SOME));
        }
        if self.has_equality() && self.size > 1 {
            for is_equal in [true, false] {
                let finite = bins.iter().filter(|bin| bin.0.is_finite());
                let gains = finite.map(|&(value, tally)| {
                    (gain.of(if is_equal { tally } else { known - tally }), value)
                });
                if let Some((gained, value)) = highest(gains) {
                    offer(gained, self.equality(value, is_equal));
                }
            }
        }
        if self.kind == Kind::Category
            && let Some((gained, cut)) = self.best_set(bins, gain)
        {
            offer(gained, cut);
        }
        best
    }

    /// Adds the value that gains most, for as long as one pays for its name.
    fn best_set(self, bins: &mut [(f64, Tally)], gain: &Gain) -> Option<(f64, Cut)> {
        let mut covered = Tally::default();
        let mut members = 0;
        while members < MAX_SET.min(bins.len().saturating_sub(1)) {
            let gains = (members..bins.len()).map(|at| (gain.of(covered + bins[at].1), at));
            let (gained, at) = highest(gains)?;
            if members > 0
                && gained - gain.of(covered) <= self.set_bits(members + 1) - self.set_bits(members)
            {
                break;
            }
            covered += bins[at].1;
            bins.swap(members, at);
            members += 1;
        }
        let mut codes = Vec::from_iter(bins[..members].iter().map(|bin| bin.0 as u32));
        codes.sort_unstable();
        (members > 1).then(|| (gain.of(covered), Cut::OneOf(codes)))
    }
}

/// The first of the items with the highest score.
pub(super) fn highest<T>(scored: impl IntoIterator<Item = (f64, T)>) -> Option<(f64, T)> {
    scored
        .into_iter()
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// The best place to stop, in bins that each come with the value after them.
fn best_prefix(
    bins: impl Iterator<Item = ((f64, Tally), f64)>,
    gain: &Gain,
) -> Option<(f64, (f64, f64))> {
    let mut covered = Tally::default();
    highest(bins.filter_map(|((value, tally), next)| {
        covered += tally;
        (tally.positive > 0).then(|| (gain.of(covered), (value, next)))
    }))
}

/// The number with the fewest digits from `low` to `high`, and of those the nearest to the middle.
fn round_number(low: f64, high: f64) -> Option<f64> {
    let middle = low + (high - low) / 2.0;
    let coarsest = low.abs().max(high.abs()).log10().ceil() as i32;
    let exponents = (coarsest.saturating_sub(f64::DIGITS as i32)..=coarsest).rev();
    let mut rounded = exponents.filter_map(|exponent| {
        let digits = (middle / 10f64.powi(exponent)).round() as i64;
        // A product would be 0.30000000000000004 where the text gives 0.3.
        format!("{digits}e{exponent}").parse().ok()
    });
    rounded.find(|value| (low..=high).contains(value))
}

fn round_date(low: f64, high: f64) -> Option<f64> {
    let pairs = cell::date_roundings(low.midpoint(high))
        .into_iter()
        .zip(cell::date_roundings(high));
    pairs.flat_map(<[f64; 2]>::from).find(|&value| value > low)
}
