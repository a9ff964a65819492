//! What each arm does in a round.

use gi_core::Stop;
use gi_core::internal::threads;

use super::{SMALL_SAMPLE, Schedule, width};
use crate::search::beam::{Beam, Prior};
use crate::search::evidence::LabelEvidence;
use crate::search::polish::{Fit, Polisher};
use crate::search::space::{Decision, Space, SuffixSpace};
use crate::search::table::{Table, dfa_of};
use crate::search::training::Training;
use crate::search::walks::{Counting, WalkEvidence};

/// How many bits a candidate may trail by. Walks give evidence in much larger lumps than labels.
const LABEL_MARGIN: f64 = 30.0;
const WALK_MARGIN: f64 = 100.0;

/// Calls `$body` with `$space` as the faster of the two spaces that suits the sample, and
/// `$lookahead` as what a beam can afford in it.
macro_rules! with_label_space {
    ($training:expr, $noisy:literal, |$space:ident, $lookahead:ident| $body:expr) => {{
        let evidence = LabelEvidence::<$noisy>::new($training);
        match SuffixSpace::new($training, evidence) {
            Some($space) => {
                let $lookahead = 32;
                $body
            }
            None => {
                let ($space, $lookahead) = (evidence.space($training), 12);
                $body
            }
        }
    }};
}

impl Schedule<'_> {
    fn offer_decisions(&mut self, decisions: Option<Vec<Decision>>, training: &Training<'_>) {
        if let Some(dfa) = decisions.and_then(|decisions| dfa_of(&decisions, training)) {
            self.offer(dfa);
        }
    }

    pub(super) fn follow_walks(&mut self, counting: Counting, round: u32) -> Result<(), Stop> {
        // Rounds differ in more than width, since a wider beam alone tends to repeat its mistakes.
        let (scale, veto_bits, lookahead) =
            [(1.0, 16.0, 1), (0.5, 7.0, 1), (1.0, 40.0, 3), (2.0, 10.0, 3)][round as usize % 4];
        let evidence = WalkEvidence::new(self.training, counting, self.prior, scale, veto_bits);
        let beam = Beam { width: width(round) / 4, prior: Prior::Adaptive, lookahead, margin: WALK_MARGIN };
        let mut run = beam.start(evidence.space(self.training), Vec::new());
        run.advance_to(usize::MAX, self.meter)?;
        self.offer_decisions(run.complete(), self.training);
        Ok(())
    }

    pub(super) fn explore(&mut self, round: u32) -> Result<(), Stop> {
        let training = self.training;
        let sketches = if training.allowance > 0 {
            with_label_space!(training, true, |space, lookahead| self.sketch(space, lookahead, round))?
        } else {
            with_label_space!(training, false, |space, lookahead| self.sketch(space, lookahead, round))?
        };
        let tables = sketches.iter().map(|sketch| Table::of_decisions(training.symbol_count(), sketch));
        if let Some(fit) = self.polish(tables.collect())? {
            self.finish(&fit, 0.0, width(0))?;
        }
        Ok(())
    }

    /// The leaders of a beam, about when a right one would start to stand out.
    fn sketch(
        &mut self,
        space: impl Space,
        lookahead: usize,
        round: u32,
    ) -> Result<Vec<Vec<Decision>>, Stop> {
        let states = self.size_guess() * [1.0, 0.9, 1.15][round as usize % 3];
        let beam =
            Beam { width: width(round), prior: Prior::States(states), lookahead, margin: LABEL_MARGIN };
        let mut run = beam.start(space, Vec::new());
        let mut sketches = Vec::new();
        for share in [0.45, 0.6] {
            run.advance_to((share * states * self.training.symbol_count() as f64) as usize + 2, self.meter)?;
            sketches.extend(run.leader());
        }
        // If no table comes to explain the sample, a smaller consistent automaton is still a gain.
        let is_small = self.training.words.len() < SMALL_SAMPLE;
        let narrow = if is_small { width(round) } else { width(round) / 32 };
        if narrow == 0 {
            return Ok(sketches);
        }
        run.restrict(narrow, 1);
        run.advance_to(self.best.dfa.transition_count() + self.training.symbol_count(), self.meter)?;
        sketches.extend(run.complete().filter(|_| is_small));
        self.offer_decisions(run.complete(), self.training);
        Ok(sketches)
    }

    /// Polishes the tables. Returns the best if it is the best so far, and more than luck.
    fn polish(&mut self, mut tables: Vec<Table>) -> Result<Option<Fit>, Stop> {
        let (training, meter) = (self.training, self.meter);
        let polished = threads::map(&mut tables, |table| {
            let mut polisher = Polisher::new(training, meter);
            polisher.polish(table.clone()).map(|fit| (fit, polisher.steps))
        });
        let polished = polished.into_iter().collect::<Result<Vec<_>, Stop>>()?;
        meter.spend(polished.iter().map(|fit| fit.1).sum())?;
        let bar = self.fit.as_ref().map_or(0.95 * training.label_bits() + 5.0, |fit| fit.bits - 0.01);
        let best = polished
            .into_iter()
            .map(|fit| fit.0)
            .min_by(|a, b| a.bits.total_cmp(&b.bits))
            .filter(|fit| fit.bits < bar);
        Ok(best.inspect(|fit| self.fit = Some(fit.clone())))
    }

    pub(super) fn refine(&mut self, round: u32) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.is_polished, true) {
            let dfa = &self.best.dfa;
            let table = Table::new(self.training.symbol_count(), dfa.initial_state(), dfa.transitions());
            if let Some(fit) = self.polish(vec![table])? {
                self.finish(&fit, 0.0, width(0))?;
            }
        }
        let Some(fit) = self.fit.clone() else { return Ok(()) };
        self.finish(&fit, [0.1, 0.25, 0.4][round as usize % 3], 4 * width(round))
    }

    /// Makes a model of `fit` that keeps within the allowance. Its transitions are kept as far as
    /// they conflict with no label, less the lightest `released` share; a beam decides the rest.
    fn finish(&mut self, fit: &Fit, released: f64, width: usize) -> Result<(), Stop> {
        let training = &self.training.without(Polisher::new(self.training, self.meter).mistakes(fit));
        let prior = Prior::States(1.25 * fit.table.state_count() as f64 + 1.0);
        let decisions = with_label_space!(training, false, |space, lookahead| {
            let mut space = space;
            let start = fit.table.replay(training, released, &mut space);
            let mut run = Beam { width, prior, lookahead, margin: LABEL_MARGIN }.start(space, start);
            run.advance_to(2 * self.best.dfa.transition_count() + training.symbol_count(), self.meter)?;
            run.complete()
        });
        self.offer_decisions(decisions, training);
        Ok(())
    }
}
