//! How many rounds without progress each arm gets.

use super::Schedule;
use super::arm::{Arm, Kind};
use crate::labelled::search::merging::Merging;
use crate::labelled::search::method::Method;
use crate::labelled::search::settings::*;
use crate::labelled::support::explains;

impl Schedule<'_> {
    pub(super) fn is_worth_running(&self, arm: &Arm) -> bool {
        let leads = self.leader == Some(arm.kind);
        let patience = match arm.kind {
            _ if arm.is_done => 0,
            Kind::Pair
                if !self
                    .merging
                    .as_ref()
                    .is_some_and(|merging| merging.can_pair(arm.round)) =>
            {
                0
            }
            Kind::Rework | Kind::Pair => {
                let is_exploring =
                    |other: &Arm| other.kind == Kind::Explore && self.is_worth_running(other);
                return self.merging.as_ref().is_some_and(Merging::can_rework)
                    && self.arms.iter().any(is_exploring);
            }
            Kind::Greedy | Kind::Walks | Kind::Refine | Kind::Explore => self.merging_patience(arm),
            // Rules are tightened only once they are complete.
            Kind::Patterns if leads => u32::MAX,
            Kind::Revise(method)
                if !self
                    .best
                    .table(method)
                    .is_some_and(|fit| self.best.beats_chance(fit)) =>
            {
                0
            }
            Kind::Revise(method) if method == self.best.method() && arm.round == 0 => 1,
            Kind::Revise(method) if method != self.best.method() && self.patience() < PATIENCE => 0,
            Kind::Network
                if arm.round as usize >= self.examples.words.len() / WORDS_PER_NETWORK_ROUND =>
            {
                0
            }
            Kind::Patterns | Kind::Network | Kind::Revise(_) => self.patience(),
        };
        arm.idle < patience
    }

    /// The rounds that a method gets to improve on the best model.
    fn patience(&self) -> u32 {
        let is_merged = self.best.method() == Method::Merging
            && self.best.table_bits() > RIVAL * self.best.bits();
        let is_close = self.best.exceptions() <= self.examples.words.len() / WORDS_PER_EXCEPTION;
        match self.best.bits() / self.examples.label_bits() {
            _ if is_merged && self.best.explains_walks => PATIENCE_AMONG_WALKS,
            _ if is_merged && self.favours_merging && !self.best.is_explained() => {
                PATIENCE_WHEN_UNFAVOURED
            }
            _ if !self.best.is_explained() || !is_close => PATIENCE,
            _ if !self.best.is_flawless() => PATIENCE_WHEN_CLOSE,
            ..CERTAIN => 0,
            _ => PATIENCE_WHEN_FLAWLESS,
        }
    }

    fn merging_patience(&self, arm: &Arm) -> u32 {
        let is_leading = self.leader.is_some_and(Kind::is_merging);
        let is_short =
            self.best.is_flawless() || self.best.model_bits() < PLAIN * self.examples.label_bits();
        let is_settled = self.patience() < PATIENCE && self.best.is_explained() && is_short;
        match arm.kind {
            _ if !is_leading && is_settled => 0,
            Kind::Greedy => u32::MAX,
            Kind::Explore | Kind::Refine if !self.favours_merging => 0,
            Kind::Walks
                if !self.favours_merging
                    && !self.merging.as_ref().is_some_and(Merging::looks_like_walks) =>
            {
                0
            }
            _ => self.beam_patience(arm),
        }
    }

    fn beam_patience(&self, arm: &Arm) -> u32 {
        let Some(merging) = self.merging.as_ref().filter(|merging| match arm.kind {
            Kind::Walks => !merging.has_walked(arm.round),
            _ => !merging.has_explored(arm.round),
        }) else {
            return 0;
        };
        let symbols = self.examples.symbol_count();
        let share = merging.bits / self.examples.label_bits();
        let is_explained = explains(merging.bits, self.examples.label_bits());
        let is_noisy = self.examples.noise_rate > 0.0;
        let is_plain_walk = merging.looks_like_walks() && share < PLAIN;
        let is_settled_by_walks = merging.looks_like_walks()
            && (is_explained || self.best.explains_walks)
            && symbols > FEW_SYMBOLS
            && matches!(self.leader, Some(Kind::Walks));
        let is_too_large = merging.dfa.state_count() * symbols > MAX_TABLE_SIZE;
        let is_confirmed = merging.is_confirmed() && (is_explained || self.best.explains_walks);
        match arm.kind {
            _ if is_confirmed && !is_noisy => 0,
            Kind::Walks if is_plain_walk => 1,
            Kind::Refine | Kind::Explore
                if (is_plain_walk && !is_noisy) || is_settled_by_walks || is_too_large =>
            {
                0
            }
            Kind::Refine => BEAM_PATIENCE,
            _ if !is_explained && self.favours_merging => u32::MAX,
            Kind::Explore if share < PLAIN || merging.is_reproduced() => 1,
            _ => BEAM_PATIENCE,
        }
    }
}
