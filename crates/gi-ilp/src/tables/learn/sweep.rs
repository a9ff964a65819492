//! The best filter for an aggregate, together with the bound on its result, in one pass.
//!
//! Tuples enter their groups in the order of the filter's attribute. The candidate bounds are the
//! rungs of a ladder, and each rung counts the examples whose aggregate has reached it. A tuple
//! moves one group by a rung or a few, so only those rungs are scored again.

use super::cut::{Cut, Kind, MAX_SET, highest};
use super::gain::{Entropy, Tally};
use super::joined::TupleFeature;
use crate::tables::column::NULL;
use crate::tables::rules::Function;

/// The aggregate of each group, as tuples enter.
#[derive(Clone)]
pub(super) struct Ladder<'a> {
    function: Function,
    /// Ascending, from minus infinity, which every aggregate that has a value reaches.
    rungs: &'a [f64],
    /// The examples of each group.
    weights: &'a [Tally],
    /// For each group, its aggregate, and how many rungs that reaches.
    groups: Vec<(f64, usize)>,
    reached: Vec<Tally>,
    /// The range of the rungs that have changed since they were last scored.
    lowest: usize,
    end: usize,
}

impl<'a> Ladder<'a> {
    pub fn new(function: Function, rungs: &'a [f64], weights: &'a [Tally]) -> Self {
        let mut ladder = Self {
            function,
            rungs,
            weights,
            groups: vec![(f64::NAN, 0); weights.len()],
            reached: vec![Tally::default(); rungs.len()],
            lowest: usize::MAX,
            end: 0,
        };
        (0..weights.len()).for_each(|group| ladder.set(group, function.of_nothing()));
        ladder.take_changed();
        ladder
    }

    #[inline]
    fn set(&mut self, group: usize, value: f64) {
        let before = self.groups[group].1;
        let weight = self.weights[group];
        let mut height = before;
        while self.rungs.get(height).is_some_and(|&rung| value >= rung) {
            self.reached[height] += weight;
            height += 1;
        }
        while height > 0 && (value < self.rungs[height - 1] || value.is_nan()) {
            height -= 1;
            self.reached[height] -= weight;
        }
        self.groups[group] = (value, height);
        if height != before {
            self.lowest = self.lowest.min(height.min(before));
            self.end = self.end.max(height.max(before));
        }
    }

    /// A group that gets its first value changes what is below every rung.
    fn take_changed(&mut self) -> std::ops::Range<usize> {
        let changed = if self.lowest == 0 {
            1..self.rungs.len()
        } else {
            self.lowest..self.end
        };
        self.lowest = usize::MAX;
        self.end = 0;
        changed
    }
}

/// One aggregate, ready to try filters on.
pub(super) struct Sweep<'a> {
    /// With no tuples in it.
    pub ladder: Ladder<'a>,
    /// For each tuple, its group, or [`NULL`] if it does not count.
    pub groups: &'a [u32],
    /// What each tuple adds. Without any, it counts as 1.
    pub amounts: &'a [f64],
    pub entropy: &'a Entropy,
    pub all: Tally,
}

impl<'a> Sweep<'a> {
    /// The best filter on a feature, and the information that it gives beyond its cost. A set of
    /// categories is `members` and one more.
    pub fn best_filter(&self, own: &TupleFeature, members: &[u32]) -> Option<(f64, Cut)> {
        let domain = own.feature.domain;
        let ranks = 0..own.feature.values.len();
        let mut found = Vec::new();
        if domain.kind != Kind::Category {
            found.extend(self.best_threshold(own, ranks.clone()));
            found.extend(self.best_threshold(own, ranks.clone().rev()));
        }
        if domain.has_equality() && members.len() < MAX_SET {
            let is_member = |rank: usize| members.contains(&(own.feature.values[rank] as u32));
            let ladder = self.filled(own, ranks.clone().filter(|&rank| is_member(rank)));
            if let Some((gain, value)) = self.best_change(
                ladder,
                own,
                ranks.clone().filter(|&rank| !is_member(rank)),
                1.0,
            ) {
                let mut codes = [members, &[value as u32]].concat();
                codes.sort_unstable();
                found.push((
                    gain,
                    if members.is_empty() {
                        domain.equality(value, true)
                    } else {
                        Cut::OneOf(codes)
                    },
                ));
            }
        }
        let has_missing = || own.feature.ranks.contains(&(ranks.end as u32));
        let may_exclude = domain.has_equality()
            && domain.size > 2
            && matches!(self.ladder.function, Function::Count | Function::Sum);
        if may_exclude || (domain.is_stored && has_missing()) {
            let mut ladder = self.filled(own, ranks.clone());
            if let Some((gain, _)) = self.best_rung(&mut ladder).filter(|_| domain.is_stored) {
                found.push((gain, Cut::Known));
            }
            if may_exclude && let Some((gain, value)) = self.best_change(ladder, own, ranks, -1.0) {
                found.push((gain, domain.equality(value, false)));
            }
        }
        highest(
            found
                .into_iter()
                .map(|(gain, cut)| (gain - domain.bits(&cut), cut)),
        )
    }

    /// Lets `tuples` enter, or with a `sign` of -1 leave. Tells `log` each group and its old value.
    #[inline]
    fn enter(
        &self,
        ladder: &mut Ladder,
        tuples: &[u32],
        sign: f64,
        mut log: impl FnMut(usize, f64),
    ) {
        for &tuple in tuples {
            let group = self.groups[tuple as usize];
            if group != NULL {
                let old = ladder.groups[group as usize].0;
                let amount = self.amounts.get(tuple as usize).copied().unwrap_or(1.0);
                log(group as usize, old);
                ladder.set(group as usize, ladder.function.merge(old, sign * amount));
            }
        }
    }

    fn filled(&self, own: &TupleFeature, ranks: impl Iterator<Item = usize>) -> Ladder<'a> {
        let mut ladder = self.ladder.clone();
        ranks.for_each(|rank| self.enter(&mut ladder, own.tuples.get(rank), 1.0, |_, _| ()));
        ladder
    }

    /// The best of the rungs that have changed.
    #[inline]
    fn best_rung(&self, ladder: &mut Ladder) -> Option<(f64, usize)> {
        let changed = ladder.take_changed();
        let known = ladder.reached[0];
        highest(changed.map(|rung| {
            (
                split_gain(self.entropy, self.all, known, ladder.reached[rung]),
                rung,
            )
        }))
    }

    /// The threshold lies between the last rank that must enter and the first that would do harm.
    fn best_threshold(
        &self,
        own: &TupleFeature,
        ranks: impl Iterator<Item = usize>,
    ) -> Option<(f64, Cut)> {
        struct Peak {
            gain: f64,
            rung: usize,
            reached: [Tally; 2],
            inside: usize,
            outside: Option<usize>,
        }
        let mut ladder = self.ladder.clone();
        let mut best: Option<Peak> = None;
        for rank in ranks {
            self.enter(&mut ladder, own.tuples.get(rank), 1.0, |_, _| ());
            let Some((gain, rung)) = self.best_rung(&mut ladder) else {
                continue;
            };
            let reached = |rung: usize| [ladder.reached[0], ladder.reached[rung]];
            match &mut best {
                Some(peak) if gain <= peak.gain => {
                    if peak.outside.is_none() && reached(peak.rung) != peak.reached {
                        peak.outside = Some(rank);
                    }
                }
                _ => {
                    best = Some(Peak {
                        gain,
                        rung,
                        reached: reached(rung),
                        inside: rank,
                        outside: None,
                    })
                }
            }
        }
        let peak = best?;
        let values = &own.feature.values;
        Some((
            peak.gain,
            own.feature
                .domain
                .threshold(values[peak.inside], values[peak.outside?]),
        ))
    }

    /// The one value whose tuples do most good by entering, or by leaving.
    fn best_change(
        &self,
        mut ladder: Ladder,
        own: &TupleFeature,
        ranks: impl Iterator<Item = usize>,
        sign: f64,
    ) -> Option<(f64, f64)> {
        let mut log = Vec::new();
        let finite = ranks.filter(|&rank| own.feature.values[rank].is_finite());
        highest(finite.filter_map(|rank| {
            ladder.take_changed();
            self.enter(&mut ladder, own.tuples.get(rank), sign, |group, old| {
                log.push((group, old))
            });
            let best = self.best_rung(&mut ladder);
            log.drain(..)
                .rev()
                .for_each(|(group, old)| ladder.set(group, old));
            best.map(|(gain, _)| (gain, own.feature.values[rank]))
        }))
    }
}

/// The information in a bound that `above` reach. Examples that are not `known` pass neither it nor
/// its opposite, so the better of the two counts.
#[inline]
pub(super) fn split_gain(entropy: &Entropy, all: Tally, known: Tally, above: Tally) -> f64 {
    let gain = entropy.gain(all, above);
    if known == all {
        gain
    } else {
        gain.max(entropy.gain(all, known - above))
    }
}
