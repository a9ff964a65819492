//! What every run does around its search: recursion, then writing the theory out and measuring it.

use gi_core::{Budget, Learned, Stop};

use super::cover::Clauses;
use super::error::LearnError;
use super::recursion;
use super::report::TheoryReport;
use super::space::Space;
use crate::theory::Theory;

/// Steps allowed for each test when a learned clause is reduced.
const REDUCTION_STEPS: u64 = 100_000;

impl Space<'_> {
    /// Runs `search` [with recursion](Self::with_recursion), and reports.
    pub(super) fn learn(
        self,
        search: impl FnOnce(&Space<'_>, &mut Clauses) -> Result<(), Stop>,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.report_on(|space, best| space.with_recursion(search, best))
    }

    /// Runs `search`, which keeps its best theory so far in its second argument, and reports.
    pub(super) fn report_on(
        mut self,
        search: impl FnOnce(&mut Self, &mut Clauses) -> Result<(), Stop>,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let mut best = Clauses::default();
        let all = self.count(&self.everything());
        let mut outcome = if all.positives > 0 && all.negatives > 0 {
            self.meter
                .check()
                .and_then(|()| search(&mut self, &mut best))
        } else {
            Ok(())
        };
        outcome = outcome.and_then(|()| {
            best.hypotheses
                .iter_mut()
                .try_for_each(|hypothesis| self.centre_thresholds(hypothesis))
        });
        let reduce = |hypothesis| {
            self.write(hypothesis)
                .reduce(&Budget::steps(REDUCTION_STEPS))
                .0
        };
        let model = Theory::for_task(self.task, best.hypotheses.iter().map(reduce).collect());
        let measured = TheoryReport::measure(self.task, &model)?;
        let uncovered = measured.uncovered.first().copied();
        let report = TheoryReport {
            shortfall: self.shortfall(best.hypotheses.len(), uncovered, outcome),
            bits_saved: best.quality,
            steps: self.meter.spent(),
            ..measured
        };
        Ok(Learned {
            model,
            report,
            stop: Stop::of(outcome),
        })
    }

    /// Runs `search`, and where recursion is allowed, the search for whole recursive theories.
    pub(super) fn with_recursion(
        &self,
        search: impl FnOnce(&Space<'_>, &mut Clauses) -> Result<(), Stop>,
        best: &mut Clauses,
    ) -> Result<(), Stop> {
        if !self.allows_recursion() {
            return search(self, best);
        }
        if self.code.unlabelled {
            // Positives alone are too sparse to look calls up in, so whole theories go first.
            return recursion::search(self, best).and_then(|()| search(self, best));
        }
        search(self, best)?;
        // An exact theory of one or two clauses leaves nothing to wish for; a longer one may be an unrolled recursion.
        let unrolled = best.hypotheses.len() > 2 && !best.is_recursive(self);
        if unrolled || !best.is_exact(self) {
            recursion::search(self, best)
        } else {
            Ok(())
        }
    }
}
