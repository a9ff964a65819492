//! The arm that merges on the evidence of walks.

use gi_core::internal::{random, threads};
use gi_core::{Dfa, Stop};

use super::beam::{Beam, OVERRUN};
use super::decisions::{dfa_of, replay};
use super::space::suits_suffixes;
use super::training::Training;
use super::walks::{Heat, anneal, bits_saved};
use super::{Merging, in_turn};
use crate::labelled::search::settings::*;
use crate::labelled::table::Table;

/// The blue states that a round's beam weighs for each decision, over all its candidates.
fn effort(round: u32) -> usize {
    (FIRST_WALK_EFFORT * WALK_EFFORT_GROWTH.powf(round.into())) as usize
}

impl Merging<'_> {
    /// Whether the sample is worth a beam on walks. Over very few symbols, most states allow them
    /// all, and walks show only in where they stop.
    pub fn may_be_walks(&self) -> bool {
        let is_narrow = self.training.symbol_count() <= FEW_SYMBOLS;
        self.looks_like_walks || self.is_small() || (is_narrow && !suits_suffixes(self.training))
    }

    /// Whether the best automaton pays for itself by what it saves on the positive strings.
    pub fn explains_walks(&self) -> bool {
        self.looks_like_walks && bits_saved(&self.dfa, self.training.examples) > self.bits
    }

    /// Whether beams of several kinds have each come to an automaton as good as the best.
    pub fn is_confirmed(&self) -> bool {
        self.confirmations >= CONFIRMATIONS
    }

    /// Whether a beam on walks would be too wide in this round.
    pub fn has_walked(&self, round: u32) -> bool {
        round as usize >= WALK_ROUNDS.len() && self.is_too_wide(effort(round))
    }

    /// A beam from the start. Its result is annealed, and so is the best automaton.
    pub fn follow_walks(&mut self, round: u32) -> Result<(), Stop> {
        let before = self.meter.spent();
        let Some(fresh) = self.merge_walks(self.training, None, round)? else {
            return Ok(());
        };
        let beam_steps = self.meter.spent() - before;
        let best = if round == 0 { &fresh } else { &self.dfa }.clone();
        let best_cost = self.cost;
        self.offer(fresh.clone());
        let mut result = fresh;
        if self.looks_like_walks {
            let [annealed, reheated] = self.anneal([result, best], beam_steps, round)?;
            let cost = self.offer(annealed.clone());
            self.offer(reheated);
            let tolerance = CONFIRMING_SHARE * self.cost;
            if self.cost < best_cost - tolerance {
                self.confirmations = 0;
            }
            self.confirmations += u32::from(cost < self.cost + tolerance);
            result = annealed;
        }
        if self.training.symbol_count() <= FEW_SYMBOLS && !self.is_small() {
            self.repair(vec![Table::of_dfa(&result)])?;
        }
        Ok(())
    }

    /// Anneals two automata side by side, the first more gently.
    fn anneal(&self, dfas: [Dfa; 2], beam_steps: u64, round: u32) -> Result<[Dfa; 2], Stop> {
        let steps = (ANNEALING_SHARE * beam_steps as f64) as u64
            + ANNEALING_STEPS_PER_SYMBOL * self.training.positive_length() as u64;
        let steps = steps.min(MAX_ANNEALING_STEPS);
        let mut chains: Vec<_> = dfas
            .iter()
            .zip([Heat::GENTLE, Heat::STRONG])
            .zip(0..)
            .collect();
        let budget = self.meter.remaining();
        let results = threads::map(&mut chains, |&mut ((dfa, heat), chain)| {
            // Each has a meter of its own, so that where it stops does not depend on the other.
            let meter = budget.start();
            let mut rng = random::stream(self.seed, 2 * u64::from(round) + chain);
            let training = self.training.without(self.mistakes_of(dfa));
            let annealed = anneal(dfa, &self.walks, &training, heat, steps, &mut rng, &meter);
            (annealed, training, meter.spent())
        });
        self.meter
            .spend(results.iter().map(|result| result.2).sum())?;
        let mut best = dfas.clone();
        for (best, (annealed, training, _)) in best.iter_mut().zip(results) {
            let Some(annealed) = annealed? else {
                continue;
            };
            if self.mistakes_of(&annealed).is_empty() {
                *best = annealed.minimize();
            } else if let Some(mended) = self.merge_walks(&training, Some(&annealed), 0)? {
                *best = mended;
            }
        }
        Ok(best)
    }

    /// Keeps the transitions of `kept` that conflict with no label, and a beam decides the rest.
    fn merge_walks(
        &self,
        training: &Training<'_>,
        kept: Option<&Dfa>,
        round: u32,
    ) -> Result<Option<Dfa>, Stop> {
        let WalkRound {
            discount,
            lookahead,
        } = in_turn(&WALK_ROUNDS, round);
        // With more states than this, each would have fewer words than there are states to tell it from.
        let most_states = (training.positive_length() as f64).sqrt();
        let states = most_states.min(HEADROOM * self.dfa.state_count() as f64) + 1.0;
        let beam = Beam {
            width: (effort(round) / lookahead).max(1),
            states,
            lookahead,
            clear_lead: Some(CLEAR_LEAD),
            margin: WALK_MARGIN,
            is_shared: true,
        };
        let mut space = self.walks.space(training, discount);
        let start = kept.map_or(Vec::new(), |dfa| {
            replay(&Table::of_dfa(dfa), training, 0.0, &mut space)
        });
        let mut run = beam.start(space, start);
        loop {
            run.advance_to(run.depth() + states as usize / 2 + 1, self.meter)?;
            let Some(leader) = run.leader() else {
                return Ok(run.complete().and_then(|all| dfa_of(&all, training)));
            };
            if leader
                .iter()
                .any(|decision| decision.to.index() as f64 > OVERRUN * states)
            {
                run.restrict(1, 1);
            }
        }
    }
}
