//! Which method runs next, and when to stop.
//!
//! Each *arm* is one method, run in rounds. The arm that has had the least of the budget goes next,
//! with a larger share for the one that found the best model and for those that suit the sample. An
//! arm drops out after some rounds without progress, and the better the best model is, the sooner.

mod arm;
mod patience;
mod rounds;

use gi_core::internal::threads;
use gi_core::{Meter, Stop};

use self::arm::{Arm, Kind};
use super::best::{Best, Found};
use super::greedy::Labels;
use super::merging::Merging;
use super::method::Method;
use super::settings::*;
use crate::labelled::examples::Examples;
use crate::labelled::patterns::Induction;
use crate::labelled::recurrent::Trainer;

/// What the caller may choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    pub seed: u64,
    /// Whether to leave out the methods that may buy accuracy with more states.
    pub is_only_merging: bool,
}

const METHODS: [Method; 3] = [Method::Merging, Method::Patterns, Method::Recurrent];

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
    choices: Choices,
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
        || (is_within(WALK_NODES_PER_WORD) && labels.look_like_walks());
    let is_greedy_enough = !is_searchable || !has_two_classes;
    let revisions = METHODS.map(Kind::Revise);
    let others = revisions
        .into_iter()
        .chain([Kind::Patterns, Kind::Network])
        .filter(|_| !is_greedy_enough && !choices.is_only_merging);
    let mut schedule = Schedule {
        examples,
        labels,
        meter,
        seed: choices.seed,
        is_greedy_enough,
        favours_merging: shares_prefixes || is_greedy_enough || choices.is_only_merging,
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

impl Schedule<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        if self.try_greedy_first() {
            return Ok(());
        }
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
            (_, Some(merging)) if kind.is_merging() => merging.cost,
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
        let is_faint = self.best.bits() > FAINT * self.examples.label_bits();
        let leads = match arm.kind {
            Kind::Rework => {
                self.merging
                    .as_ref()
                    .is_some_and(Merging::has_promising_opening)
                    && is_faint
            }
            kind => {
                self.leader == Some(kind)
                    && (kind.is_merging() || !is_faint || !self.favours_merging)
            }
        };
        let handicap = if leads { 1 } else { FOLLOWER_HANDICAP };
        if arm.kind.is_merging() == self.favours_merging || leads {
            arm.spent * handicap
        } else {
            (arm.spent + UNFAVOURED_START) * handicap * UNFAVOURED_HANDICAP
        }
    }
}
