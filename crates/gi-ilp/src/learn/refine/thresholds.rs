//! Counting the comparisons of one variable with many constants in order.
//!
//! In one example, the count changes only at the few constants that its own values lie beside. So
//! only the changes are summed, and an example costs its values, not the number of constants.

use super::{Statistic, Tally};
use crate::query::{Arg, Kind};
use crate::solve::holds;
use crate::store::{Value, Vocabulary};
use crate::syntax::{Builtin, Comparison};

/// One block of comparisons, and what the examples so far add up to.
pub(super) struct Thresholds<'a> {
    builtin: Builtin,
    is_negated: bool,
    /// Whether it holds against the least constants, and not against the greatest.
    holds_on_least: bool,
    constants: &'a [Arg],
    /// At each constant, by how much the examples covered, their substitutions and the statistic of
    /// those exceed what they are at the constant before.
    changes: Vec<[f64; 3]>,
    /// The current example's values: the constant where each changes sides, and its substitutions.
    borders: Vec<(usize, f32)>,
}

impl<'a> Thresholds<'a> {
    /// `None` unless this is a comparison with several constants.
    pub(super) fn new(kind: Kind, constants: &'a [Arg]) -> Option<Self> {
        let (Kind::Holds(builtin) | Kind::Fails(builtin)) = kind else {
            return None;
        };
        let holds_on_least = match builtin {
            Builtin::Compare(Comparison::Greater | Comparison::AtLeast) => true,
            Builtin::Compare(Comparison::Less | Comparison::AtMost) => false,
            _ => return None,
        };
        (constants.len() > 1 && constants[0].var().is_none()).then(|| Self {
            builtin,
            is_negated: matches!(kind, Kind::Fails(_)),
            holds_on_least,
            constants,
            changes: vec![[0.0; 3]; constants.len() + 1],
            borders: Vec::new(),
        })
    }

    /// Adds an example, given as the variable's values with their numbers of substitutions.
    pub(super) fn add(
        &mut self,
        vocabulary: &Vocabulary,
        statistic: Statistic,
        values: impl Iterator<Item = (Value, f32)>,
    ) {
        let mut total = 0.0;
        let mut holding = 0.0;
        for (value, size) in values {
            total += size;
            if vocabulary.number(value).is_some() {
                let test =
                    |constant: &Arg| holds(vocabulary, self.builtin, value, constant.value(&[]));
                let border = self
                    .constants
                    .partition_point(|constant| test(constant) == self.holds_on_least);
                holding += if self.holds_on_least { size } else { 0.0 };
                self.borders
                    .push((border, if self.holds_on_least { -size } else { size }));
            }
        }
        self.borders.sort_unstable_by_key(|border| border.0);
        let mut before = [0.0; 3];
        for (at, step) in [(0, 0.0)].into_iter().chain(self.borders.drain(..)) {
            holding += step;
            let count = if self.is_negated {
                total - holding
            } else {
                holding
            };
            let now = [f32::from(count > 0.0), count, statistic.of(count)].map(f64::from);
            (0..3).for_each(|part| self.changes[at][part] += now[part] - before[part]);
            before = now;
        }
    }

    /// Moves the sums of a class into `tally`, at the children from `start` on.
    pub(super) fn flush(&mut self, tally: &mut Tally, positive: bool, start: usize) {
        let mut sums = [0.0; 3];
        for (child, change) in (start..).zip(&self.changes[..self.constants.len()]) {
            (0..3).for_each(|part| sums[part] += change[part]);
            tally.set(positive, child, sums);
        }
        self.changes.fill([0.0; 3]);
    }
}
