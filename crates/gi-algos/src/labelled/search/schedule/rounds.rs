//! What each arm does in a round.

use gi_core::Stop;

use super::Schedule;
use super::arm::{Arm, Kind};
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::patterns::Induction;
use crate::labelled::recurrent::Trainer;
use crate::labelled::search::greedy::{self, Greedy, Labels};
use crate::labelled::search::merging::Merging;
use crate::labelled::search::method::Method;
use crate::labelled::search::revision::Reviser;
use crate::labelled::search::settings::*;
use crate::labelled::support::explains;
use crate::labelled::table::{Repairer, Table, dfa_bits};

impl Schedule<'_> {
    /// Says whether the arm has nothing more to do.
    pub(super) fn run_round(&mut self, arm: Arm) -> Result<bool, Stop> {
        let Self {
            examples,
            meter,
            seed,
            ..
        } = *self;
        match (arm.kind, &mut self.merging) {
            (Kind::Greedy, _) => return self.merge_greedily(arm.round),
            (Kind::Patterns, _) => return self.find_patterns(),
            (Kind::Walks, Some(merging)) => merging.follow_walks(arm.round)?,
            (Kind::Refine, Some(merging)) => merging.refine(arm.round)?,
            (Kind::Explore, Some(merging)) => merging.explore(arm.round)?,
            (Kind::Rework, Some(merging)) => merging.rework(arm.round)?,
            (Kind::Pair, Some(merging)) => merging.pair(arm.round)?,
            (Kind::Network, _) => {
                let trainer = self
                    .trainer
                    .get_or_insert_with(|| Trainer::new(examples, seed, meter));
                self.best
                    .offer_table(trainer.round(arm.round as usize, None)?, Method::Recurrent);
            }
            (Kind::Revise(method), _) => {
                let trainer = self
                    .trainer
                    .get_or_insert_with(|| Trainer::new(examples, seed, meter));
                let Some(fit) = self.best.table(method) else {
                    return Ok(false);
                };
                if let Some(revised) = (Reviser {
                    examples,
                    meter,
                    seed,
                })
                .revise(fit, arm.round, trainer)?
                {
                    self.best.offer_table(revised, method);
                }
            }
            (Kind::Walks | Kind::Refine | Kind::Explore | Kind::Rework | Kind::Pair, None) => {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes what an arm has found so far, also if its round was cut short.
    pub(super) fn collect(&mut self, kind: Kind) {
        match (kind, &self.merging, &self.induction) {
            (
                Kind::Walks | Kind::Refine | Kind::Explore | Kind::Rework | Kind::Pair,
                Some(merging),
                _,
            ) => {
                self.best.explains_walks = merging.explains_walks();
                self.best
                    .replace_merged(merging.dfa.clone().into(), merging.bits);
            }
            (Kind::Patterns, _, Some(induction)) => {
                // Tightening leaves the bits of rules as they were, so rules win ties.
                let fit = induction.fit();
                if fit.bits < self.own_bits(Kind::Revise(Method::Patterns)) + MIN_GAIN {
                    self.best.replace_table(fit, Method::Patterns);
                }
            }
            _ => {}
        }
    }

    fn find_patterns(&mut self) -> Result<bool, Stop> {
        let induction = self
            .induction
            .get_or_insert_with(|| Induction::new(self.examples, self.meter));
        let last_step = self.meter.spent() + PATTERN_ROUND_STEPS;
        while induction.advance()? {
            if self.meter.spent() > last_step {
                return Ok(false);
            }
        }
        let fit = induction.fit();
        if fit.bits <= self.best.bits() && explains(fit.bits, self.examples.label_bits()) {
            induction.tighten()?;
        }
        Ok(true)
    }

    /// Says whether EDSM settles a sample that does not favour it, as it can if the strings are many.
    pub(super) fn try_greedy_first(&mut self) -> bool {
        let Labels::Binary(training) = self.labels else {
            return false;
        };
        let examples = self.examples;
        if self.favours_merging || examples.noise_rate > 0.0 {
            return false;
        }
        let budget = self.meter.remaining();
        let merges = budget
            .step_limit()
            .map_or(FIRST_TRY_MERGES, |steps| steps.min(FIRST_TRY_MERGES));
        let max_doubts = examples.words.len() / WORDS_PER_DOUBT;
        let Some(dfa) =
            greedy::merge_if_clear(training, max_doubts, &budget.with_steps(merges).start())
        else {
            return false;
        };
        let bits = dfa_bits(&dfa, examples.class_count());
        let is_plain = bits < PLAIN * examples.label_bits();
        if is_plain {
            self.best.offer_greedy(dfa.into(), bits);
        }
        is_plain
    }

    /// Says whether it came to its end.
    fn merge_greedily(&mut self, round: u32) -> Result<bool, Stop> {
        let Self {
            examples, meter, ..
        } = *self;
        let cost = match self.labels {
            Labels::Classes(_) => MOORE_STEP,
            Labels::Binary(_) if self.favours_merging => 1,
            // Where prefixes are not shared, the folds for one merge cover the tree a few times.
            Labels::Binary(_) => 2 * examples.tree.node_count() as u64,
        };
        let mut budget = meter.remaining();
        let own_limit = (!self.favours_merging)
            .then(|| GREEDY_STEPS.saturating_mul(GREEDY_GROWTH.saturating_pow(round)));
        if let Some(limit) = own_limit.into_iter().chain(budget.step_limit()).min() {
            budget = budget.with_steps(limit / cost);
        }
        let part = budget.start();
        let Greedy {
            model,
            doubts,
            stop,
        } = greedy::merge(examples, self.labels, &part);
        let dfa = model.dfa.clone();
        let bits = dfa_bits(&dfa, examples.class_count());
        self.best.offer_greedy(model, bits);
        meter.spend(part.spent().saturating_mul(cost))?;
        // A beam on walks is quicker than EDSM, and does not need its answer.
        if !stop.is_finished() && !self.labels.look_like_walks() {
            return Ok(false);
        }

        let is_plain = bits < PLAIN * examples.label_bits() && examples.noise_rate == 0.0;
        let is_clear = doubts.is_none_or(|doubts| doubts <= examples.words.len() / WORDS_PER_DOUBT);
        let is_smallest = dfa.state_count() == 1 && dfa.transition_count() <= 1;
        if (is_plain && is_clear && self.favours_merging) || is_smallest || self.is_greedy_enough {
            self.arms.iter_mut().for_each(|arm| arm.is_done = true);
            return Ok(true);
        }
        match self.labels {
            Labels::Binary(training) => {
                let merging = self
                    .merging
                    .insert(Merging::new(training, dfa, bits, self.seed, meter));
                if merging.may_be_walks() {
                    self.arms.push(Arm::new(Kind::Walks));
                }
                // Over many symbols a beam on labels is slow, and would keep the other methods waiting.
                let is_wide = examples.symbol_count() > FEW_SYMBOLS;
                let spent = if is_wide {
                    EXPLORING_STEPS_PER_NODE * examples.tree.node_count() as u64
                } else {
                    0
                };
                self.arms
                    .extend(
                        [Kind::Refine, Kind::Explore, Kind::Rework, Kind::Pair].map(|kind| Arm {
                            spent,
                            ..Arm::new(kind)
                        }),
                    );
            }
            Labels::Classes(_) if Repairer::can_repair(examples, dfa.state_count() + 1) => {
                let fit = Reviser {
                    examples,
                    meter,
                    seed: self.seed,
                }
                .repair(Table::of_dfa(&dfa))?;
                self.best.offer_table(fit, Method::Merging);
            }
            Labels::Classes(_) => {}
        }
        Ok(true)
    }
}
