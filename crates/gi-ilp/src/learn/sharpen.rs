//! Moving each threshold of a theory to the value at which the whole makes fewest mistakes.
//!
//! The search for features tries only some quantiles of a variable.

use std::ops::ControlFlow;

use gi_core::Stop;

use super::cover::Clauses;
use super::hypothesis::Hypothesis;
use super::margin::Threshold;
use super::space::{Id, Space, work_of};
use crate::query::{Arg, Plan, Shape};
use crate::store::Value;

/// Thresholds depend on each other, so each is moved up to this many times.
const SWEEPS: usize = 2;
/// The most substitutions that are looked at in one example.
const MAX_SUBSTITUTIONS: usize = 10_000;

impl Space<'_> {
    /// `theory`, which is not recursive, with better thresholds. Unless that makes it exact, a move
    /// that mends a single example is taken for chance, and is not made.
    pub(super) fn sharpened(&self, theory: Clauses) -> Result<Clauses, Stop> {
        let mut goals = theory.hypotheses.iter().flat_map(|own| &own.rule.body);
        if goals.all(|goal| Threshold::of(self, goal).is_none()) {
            return Ok(theory);
        }
        let eager = self.moved(&theory, 1)?;
        if eager.is_exact(self) || self.must_fit() {
            Ok(eager)
        } else {
            self.moved(&theory, 2)
        }
    }

    fn moved(&self, theory: &Clauses, least_gain: i64) -> Result<Clauses, Stop> {
        let everything = self.everything();
        let covered = |clause: &Hypothesis| {
            let mut solver = self.solver();
            let covered = self.covered(clause, &everything, &mut solver)?;
            self.meter.spend(work_of(&solver, everything.len()))?;
            Ok::<_, Stop>(covered)
        };
        let mut clauses = theory.hypotheses.clone();
        let mut sets: Vec<_> = clauses.iter().map(covered).collect::<Result<_, _>>()?;
        for own in (0..clauses.len()).cycle().take(SWEEPS * clauses.len()) {
            for at in 0..clauses[own].rule.body.len() {
                let Some(threshold) = Threshold::of(self, &clauses[own].rule.body[at]) else {
                    continue;
                };
                let mut is_open = vec![true; everything.len()];
                let others = sets[..own].iter().chain(&sets[own + 1..]);
                others
                    .flatten()
                    .for_each(|&id| is_open[id as usize] = false);
                let open = everything
                    .iter()
                    .copied()
                    .filter(|&id| is_open[id as usize]);
                let entries = self.entries(&clauses[own], at, &threshold, open)?;
                let Some(value) = self.best_cut(&entries, &threshold, least_gain) else {
                    continue;
                };
                let mut moved = clauses[own].clone();
                moved.rule.body[at].args[1] = Arg::Const(value);
                let set = covered(&moved)?;
                let counts = self.count(&set);
                if counts.negatives <= self.count(&sets[own]).negatives
                    && counts.positives >= self.task.bias.min_positives
                    || self.tolerates(counts, self.tolerated_noise())
                {
                    clauses[own] = moved;
                    sets[own] = set;
                }
            }
        }
        let mut derived = sets.concat();
        derived.sort_unstable();
        derived.dedup();
        Ok(Clauses::with_coverage(self, &derived, clauses))
    }

    /// The examples that `clause` covers as its goal `at` is loosened, in that order.
    fn entries(
        &self,
        clause: &Hypothesis,
        at: usize,
        threshold: &Threshold,
        open: impl Iterator<Item = Id>,
    ) -> Result<Vec<Entry>, Stop> {
        let mut loose = clause.rule.clone();
        loose.body.remove(at);
        let plan = Plan::new(&loose, Shape::Whole);
        let mut solver = self.solver();
        let mut entries = Vec::new();
        for id in open {
            let mut first: Option<Entry> = None;
            let mut tried = 0;
            self.for_each_binding(&plan, id, &mut solver, |values| {
                let value = values[threshold.var.index()];
                if let Some(distance) = threshold.distance(self, value)
                    && first.is_none_or(|first| distance < first.distance)
                {
                    first = Some(Entry {
                        distance,
                        value,
                        id,
                    });
                }
                tried += 1;
                if tried < MAX_SUBSTITUTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
            entries.extend(first);
        }
        self.meter.spend(work_of(&solver, self.examples.len()))?;
        entries.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(entries)
    }

    /// The tightest threshold that does best, if that gains enough, or else the tightest that does
    /// as well as the present one.
    fn best_cut(&self, entries: &[Entry], threshold: &Threshold, least_gain: i64) -> Option<Value> {
        let mut cuts = Vec::new();
        let mut worth = 0;
        for equal in entries.chunk_by(|a, b| a.distance == b.distance) {
            let worth_of = |entry: &Entry| {
                if self.example(entry.id).positive {
                    1
                } else {
                    -1
                }
            };
            worth += equal.iter().map(worth_of).sum::<i64>();
            cuts.push((worth, equal[0]));
        }
        let present = cuts.iter().rfind(|(_, entry)| entry.distance <= 0.0)?;
        let best = cuts.iter().rev().max_by_key(|(worth, _)| *worth)?;
        let chosen = if best.0 >= present.0 + least_gain {
            best
        } else {
            present
        };
        Some(chosen.1.value).filter(|&value| value != threshold.value)
    }
}

/// The tightest threshold that lets an example in.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// How far that is outside the present one.
    distance: f64,
    value: Value,
    id: Id,
}
