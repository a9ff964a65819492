//! Moving each threshold to the middle of the gap that the data leaves for it.
//!
//! A search takes thresholds from the positive examples, so the next positive is as likely as not
//! to fall just outside.

use std::ops::ControlFlow;

use gi_core::Stop;

use super::hypothesis::Hypothesis;
use super::language::Slot;
use super::space::Space;
use crate::query::{Arg, Goal, Kind, Plan, Shape, Var};
use crate::store::Value;
use crate::syntax::{Builtin, Comparison, Float, Term};

/// A goal `X >= c` or `X =< c`.
pub(super) struct Threshold {
    pub var: Var,
    pub value: Value,
    number: f64,
    /// The sign of a move that loosens it.
    outwards: f64,
}

impl Threshold {
    /// `goal` as a threshold that the modes let a learner choose.
    pub(super) fn of(space: &Space<'_>, goal: &Goal) -> Option<Self> {
        let outwards = match goal.kind {
            Kind::Holds(Builtin::Compare(Comparison::AtMost)) => 1.0,
            Kind::Holds(Builtin::Compare(Comparison::AtLeast)) => -1.0,
            _ => return None,
        };
        let &[Arg::Var(var), Arg::Const(value)] = &goal.args[..] else {
            return None;
        };
        let mut tests = space.language.tests.iter();
        if tests.any(|test| test.kind == goal.kind && test.right == Slot::Fixed(value)) {
            return None;
        }
        let number = space.vocabulary.number(value)?;
        Some(Self {
            var,
            value,
            number,
            outwards,
        })
    }

    /// How far `value` is outside, if it is a number.
    pub(super) fn distance(&self, space: &Space<'_>, value: Value) -> Option<f64> {
        Some(self.outwards * (space.vocabulary.number(value)? - self.number))
    }
}

impl Space<'_> {
    /// Loosens each threshold half way to the nearest negative example that it keeps out.
    pub(super) fn centre_thresholds(&mut self, hypothesis: &mut Hypothesis) -> Result<(), Stop> {
        let negatives = self.of_class(&self.everything(), false);
        for at in 0..hypothesis.rule.body.len() {
            let Some(threshold) = Threshold::of(self, &hypothesis.rule.body[at]) else {
                continue;
            };
            let mut loose = hypothesis.rule.clone();
            loose.body.remove(at);

            let plan = Plan::new(&loose, Shape::Split);
            let mut solver = self.solver();
            let mut gap = f64::INFINITY;
            let covered = self.covered(hypothesis, &negatives, &mut solver)?;
            for &id in negatives
                .iter()
                .filter(|id| covered.binary_search(id).is_err())
            {
                self.for_each_binding(&plan, id, &mut solver, |values| {
                    let distance = threshold.distance(self, values[threshold.var.index()]);
                    gap = distance.map_or(gap, |distance| gap.min(distance));
                    ControlFlow::Continue(())
                })?;
            }
            let whole = matches!(self.vocabulary.term(threshold.value), Some(Term::Int(_)));
            let middle = threshold.number + threshold.outwards * gap / 2.0;
            if let Some(middle) = round_number(middle, gap / 4.0, whole) {
                hypothesis.rule.body[at].args[1] = Arg::Const(self.vocabulary.intern(&middle));
            }
        }
        Ok(())
    }
}

/// The number with the fewest decimals within `slack` of `middle`.
fn round_number(middle: f64, slack: f64, whole: bool) -> Option<Term> {
    const EXACT: f64 = (1u64 << 52) as f64;
    const MAX_DECIMALS: usize = 11;
    let most_decimals = if whole { 0 } else { MAX_DECIMALS };
    let rounded = |decimals: usize| format!("{middle:.decimals$}").parse::<f64>().ok();
    let number = (0..=most_decimals)
        .filter_map(rounded)
        .find(|number| (number - middle).abs() <= slack && number.abs() < EXACT)?;
    if whole {
        Some(Term::Int(number as i64))
    } else {
        // Adding zero turns -0.0 into 0.0.
        Float::new(number + 0.0).map(Term::Float)
    }
}
