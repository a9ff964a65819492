//! Which method runs next, and when to stop.
//!
//! Each *arm* is one method, run in rounds. The arm that has had the least of the budget goes next,
//! with a larger share for the one that found the best model and for those that suit the sample. An
//! arm drops out after some rounds without progress, and the better the best model is, the sooner.

use gi_core::internal::threads;
use gi_core::{Meter, Stop};

use super::best::{Best, Found};
use super::greedy::{self, Greedy, Labels};
use super::merging::{Counting, Merging, fit_prior};
use super::revision::Reviser;
use super::settings::*;
use super::{Method, Search};
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::examples::Examples;
use crate::labelled::patterns::Induction;
use crate::labelled::recurrent::Trainer;
use crate::labelled::table::{Repairer, Table, dfa_bits};

const METHODS: [Method; 3] = [Method::Merging, Method::Patterns, Method::Recurrent];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Greedy,
    Walks(Counting),
    Refine,
    Explore,
    Patterns,
    Network,
    /// Revisions of the best table of a method.
    Revise(Method),
}

impl Kind {
    fn is_merging(self) -> bool {
        matches!(
            self,
            Self::Greedy | Self::Walks(_) | Self::Refine | Self::Explore
        )
    }
}

#[derive(Clone, Copy)]
struct Arm {
    kind: Kind,
    round: u32,
    spent: u64,
    /// The rounds since it last made progress.
    idle: u32,
    is_done: bool,
}

impl Arm {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            round: 0,
            spent: 0,
            idle: 0,
            is_done: false,
        }
    }
}

struct Schedule<'a> {
    examples: &'a Examples<'a>,
    labels: Labels<'a>,
    meter: &'a Meter,
    seed: u64,
    /// Whether the sample is too simple, or too large, for any other method.
    is_greedy_enough: bool,
    favours_merging: bool,
    arms: Vec<Arm>,
    /// The arm that found the best model.
    leader: Option<Kind>,
    best: Best<'a>,
    /// What each method keeps between its rounds, once it has had one.
    merging: Option<Merging<'a>>,
    induction: Option<Induction<'a>>,
    trainer: Option<Trainer<'a>>,
}

pub fn run<'a>(
    examples: &'a Examples<'a>,
    labels: Labels<'a>,
    search: &Search,
    meter: &'a Meter,
) -> (Found, Stop) {
    let nodes = examples.tree.node_count();
    let is_searchable =
        examples.check_size().is_ok() && nodes <= MAX_NODES_PER_WORD * examples.words.len();
    let has_two_classes = examples
        .class_sizes
        .iter()
        .filter(|&&size| size > 0)
        .count()
        > 1;
    let is_within = |per_word: usize| nodes <= per_word * examples.words.len() + FEW_NODES;
    let shares_prefixes = is_within(SHARED_NODES_PER_WORD)
        || (is_within(WALK_NODES_PER_WORD) && look_like_walks(labels));
    let is_greedy_enough = !is_searchable || !has_two_classes;
    let revisions = METHODS.map(Kind::Revise);
    let others = revisions
        .into_iter()
        .chain([Kind::Patterns, Kind::Network])
        .filter(|_| !is_greedy_enough && !search.is_only_merging);
    let mut schedule = Schedule {
        examples,
        labels,
        meter,
        seed: search.seed,
        is_greedy_enough,
        favours_merging: shares_prefixes || is_greedy_enough || search.is_only_merging,
        arms: std::iter::once(Kind::Greedy)
            .chain(others)
            .map(Arm::new)
            .collect(),
        leader: None,
        best: Best::new(examples),
        merging: None,
        induction: None,
        trainer: None,
    };
    let outcome = threads::enter(|| schedule.run());
    (schedule.best.finish(labels), Stop::of(outcome))
}

fn look_like_walks(labels: Labels<'_>) -> bool {
    matches!(labels, Labels::Binary(training) if fit_prior(training).looks_like_walks())
}

impl Schedule<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        loop {
            let open =
                (0..self.arms.len()).filter(|&index| self.is_worth_running(&self.arms[index]));
            let Some(index) = open.min_by_key(|&index| self.claim(&self.arms[index])) else {
                return Ok(());
            };
            let arm = self.arms[index];
            let bits = self.best.bits();
            let own_bits = self.own_bits(arm.kind);
            let table_bits = METHODS.map(|method| self.own_bits(Kind::Revise(method)));
            let sketch_bits = self.sketch_bits();
            let spent = self.meter.spent();
            let outcome = self.run_round(arm);
            self.collect(arm.kind);
            let is_progress = self.own_bits(arm.kind) < own_bits * PROGRESS;
            self.arms[index] = Arm {
                round: arm.round + 1,
                spent: arm.spent + self.meter.spent() - spent,
                idle: if is_progress { 0 } else { arm.idle + 1 },
                is_done: outcome?,
                ..arm
            };
            if self.best.bits() != bits {
                self.meter
                    .report("states", self.best.state_count() as u64, None);
                self.leader = Some(arm.kind);
            }
            if self.sketch_bits() != sketch_bits {
                self.restart(Kind::Refine);
            }
            for (revision, before) in METHODS.map(Kind::Revise).into_iter().zip(table_bits) {
                if self.own_bits(revision) < before * PROGRESS {
                    self.restart(revision);
                }
            }
        }
    }

    /// What an arm's progress is measured on. Beams and revisions build on their own results, even
    /// while another method leads.
    fn own_bits(&self, kind: Kind) -> f64 {
        match (kind, &self.merging) {
            (Kind::Revise(method), _) => self
                .best
                .table(method)
                .map_or(f64::INFINITY, |fit| fit.bits),
            (_, Some(merging)) if kind.is_merging() => merging.bits,
            _ => self.best.bits().min(self.best.table_bits()),
        }
    }

    /// The bits of the table that [`Kind::Refine`] works on.
    fn sketch_bits(&self) -> Option<f64> {
        Some(self.merging.as_ref()?.fit.as_ref()?.bits)
    }

    fn restart(&mut self, kind: Kind) {
        for arm in self.arms.iter_mut().filter(|arm| arm.kind == kind) {
            arm.round = 0;
            arm.idle = 0;
        }
    }

    fn claim(&self, arm: &Arm) -> u64 {
        let handicap = if self.leader == Some(arm.kind) {
            1
        } else {
            FOLLOWER_HANDICAP
        };
        if arm.kind.is_merging() == self.favours_merging || self.leader == Some(arm.kind) {
            arm.spent * handicap
        } else {
            (arm.spent + UNFAVOURED_START) * handicap * UNFAVOURED_HANDICAP
        }
    }

    fn is_worth_running(&self, arm: &Arm) -> bool {
        let leads = self.leader == Some(arm.kind);
        let patience = match arm.kind {
            _ if arm.is_done => 0,
            Kind::Greedy | Kind::Walks(_) | Kind::Refine | Kind::Explore => {
                self.merging_patience(arm)
            }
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
            Kind::Walks(_)
                if !self.favours_merging
                    && !self.merging.as_ref().is_some_and(Merging::looks_like_walks) =>
            {
                0
            }
            _ => self.beam_patience(arm),
        }
    }

    fn beam_patience(&self, arm: &Arm) -> u32 {
        let Some(merging) = self
            .merging
            .as_ref()
            .filter(|merging| !merging.is_too_wide(arm.round))
        else {
            return 0;
        };
        let symbols = self.examples.symbol_count();
        let share = merging.bits / self.examples.label_bits();
        let is_explained = super::explains(merging.bits, self.examples.label_bits());
        let is_noisy = self.examples.noise_rate > 0.0;
        let is_plain_walk = merging.looks_like_walks() && share < PLAIN;
        let is_settled_by_walks = merging.looks_like_walks()
            && is_explained
            && symbols > FEW_SYMBOLS
            && matches!(self.leader, Some(Kind::Walks(_)));
        let is_too_large = merging.dfa.state_count() * symbols > MAX_TABLE_SIZE;
        match arm.kind {
            Kind::Walks(_) if is_plain_walk => 1,
            Kind::Refine | Kind::Explore
                if (is_plain_walk && !is_noisy) || is_settled_by_walks || is_too_large =>
            {
                0
            }
            Kind::Refine => BEAM_PATIENCE,
            _ if !is_explained && self.favours_merging => u32::MAX,
            Kind::Explore if share <= ROUGH => 1,
            _ => BEAM_PATIENCE,
        }
    }

    /// Says whether the arm has nothing more to do.
    fn run_round(&mut self, arm: Arm) -> Result<bool, Stop> {
        let Self {
            examples,
            meter,
            seed,
            ..
        } = *self;
        match (arm.kind, &mut self.merging) {
            (Kind::Greedy, _) => return self.merge_greedily(arm.round),
            (Kind::Patterns, _) => return self.find_patterns(),
            (Kind::Walks(counting), Some(merging)) => merging.follow_walks(counting, arm.round)?,
            (Kind::Refine, Some(merging)) => merging.refine(arm.round)?,
            (Kind::Explore, Some(merging)) => merging.explore(arm.round)?,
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
            (Kind::Walks(_) | Kind::Refine | Kind::Explore, None) => return Ok(true),
        }
        Ok(false)
    }

    /// Takes what an arm has found so far, also if its round was cut short.
    fn collect(&mut self, kind: Kind) {
        match (kind, &self.merging, &self.induction) {
            (Kind::Walks(_) | Kind::Refine | Kind::Explore, Some(merging), _) => {
                self.best.explains_walks = merging.explains_walks();
                self.best
                    .offer_merged(merging.dfa.clone().into(), merging.bits);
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
        if fit.bits <= self.best.bits() && super::explains(fit.bits, self.examples.label_bits()) {
            induction.tighten()?;
        }
        Ok(true)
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
        if !stop.is_finished() && !look_like_walks(self.labels) {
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
                    .insert(Merging::new(training, dfa, bits, meter));
                let walks = merging.countings().into_iter().map(Kind::Walks);
                self.arms.extend(walks.map(Arm::new));
                // Over many symbols a beam on labels is slow, and would keep the other methods waiting.
                let is_wide = examples.symbol_count() > FEW_SYMBOLS;
                let spent = if is_wide {
                    EXPLORING_STEPS_PER_NODE * examples.tree.node_count() as u64
                } else {
                    0
                };
                self.arms
                    .extend([Kind::Refine, Kind::Explore].map(|kind| Arm {
                        spent,
                        ..Arm::new(kind)
                    }));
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
