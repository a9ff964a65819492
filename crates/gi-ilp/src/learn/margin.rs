//! Moving each threshold to the middle of the gap that the data leaves for it.
//!
//! A search takes thresholds from the positive examples, so the next positive is as likely as not
//! to fall just outside.

use std::ops::ControlFlow;

use gi_core::Stop;

use super::hypothesis::Hypothesis;
use super::space::Space;
use crate::query::{Arg, Kind, Plan, Shape};
use crate::syntax::{Builtin, Comparison, Float, Term};

impl Space<'_> {
    /// Loosens each threshold half way to the nearest negative example that it keeps out.
    pub(super) fn centre_thresholds(&mut self, hypothesis: &mut Hypothesis) -> Result<(), Stop> {
        let negatives = self.of_class(&self.everything(), false);
        for at in 0..hypothesis.rule.body.len() {
            let goal = &hypothesis.rule.body[at];
            let (Kind::Holds(Builtin::Compare(comparison)), &[Arg::Var(var), Arg::Const(value)]) =
                (goal.kind, &goal.args[..])
            else {
                continue;
            };
            let (Some(threshold), Comparison::AtLeast | Comparison::AtMost) =
                (self.vocabulary.number(value), comparison)
            else {
                continue;
            };
            let outwards = if comparison == Comparison::AtMost {
                1.0
            } else {
                -1.0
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
                    gap = self
                        .vocabulary
                        .number(values[var.index()])
                        .map_or(gap, |number| gap.min(outwards * (number - threshold)));
                    ControlFlow::Continue(())
                })?;
            }
            let whole = matches!(self.vocabulary.term(value), Some(Term::Int(_)));
            if let Some(middle) = round_number(threshold + outwards * gap / 2.0, gap / 4.0, whole) {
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
