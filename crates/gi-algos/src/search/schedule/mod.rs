//! Which search runs next, and when to stop.
//!
//! Each *arm* is one kind of search, run again and again with a wider beam. The arm that has had the
//! least of the budget goes next, and the one that found the best model has a larger share.

mod arms;

use gi_core::internal::threads;
use gi_core::{Dfa, Learner, Meter, Stop};
use gi_lattice::merge::{AcceptorRule, AgreeingLabels, Event, Hypothesis, Label, Strategy};

use super::polish::Fit;
use super::training::{Training, explains, model_bits};
use super::walks::{Counting, FittedPrior, fit_prior};
use crate::Rpni;

/// The most candidates, summed over its layers, that a beam may hold.
const MAX_CANDIDATES: usize = 1 << 23;
/// Samples of fewer words than this are too small to judge, and cheap enough to try everything on.
const SMALL_SAMPLE: usize = 256;
/// A beam looks at every blue state for each decision, which is quadratic in the alphabet.
const MAX_SYMBOLS: usize = 1 << 12;
/// Among longer strings, labels all but never meet, and every fold is slow.
const MAX_NODES_PER_WORD: usize = 1 << 11;
/// Tables with more entries than this are not searched.
const MAX_TABLE_SIZE: usize = 1 << 18;
const LEADERS_SHARE: u64 = 4;

/// The best model so far.
pub struct Best {
    pub dfa: Dfa,
    pub bits: f64,
    pub greedy_states: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A beam on the evidence of labels, whose leaders are polished.
    Explore,
    /// The best table, with its lightest transitions decided anew.
    Refine,
    /// A beam on the evidence of walks.
    Walks(Counting),
}

struct Arm {
    kind: Kind,
    round: u32,
    spent: u64,
    /// The rounds since it last improved on the best model by one per cent.
    idle: u32,
}

struct Schedule<'a> {
    training: &'a Training<'a>,
    meter: &'a Meter,
    best: Best,
    /// The best polished table, if one explains the sample.
    fit: Option<Fit>,
    prior: FittedPrior,
    /// The arm that found the best model.
    leader: Option<Kind>,
    /// Whether the best model has been through the polisher.
    is_polished: bool,
}

pub fn run(training: &Training<'_>, meter: &Meter) -> (Best, Stop) {
    let (dfa, doubtful_merges, stop) = greedy(training, meter);
    let bits = training.bits_of(&dfa).unwrap_or_else(|| model_bits(&dfa));
    let best = Best { greedy_states: dfa.state_count(), dfa, bits };
    let is_clear = bits < training.label_bits() / 4.0 && doubtful_merges <= training.words.len() / 2000;
    let is_smallest = best.dfa.state_count() == 1
        && (best.dfa.transition_count() <= 1 || training.sample.negatives().next().is_none());
    let is_beyond_search = training.symbol_count() > MAX_SYMBOLS
        || training.tree.node_count() > MAX_NODES_PER_WORD * training.words.len();
    if !stop.is_finished() || is_smallest || is_beyond_search || (is_clear && training.allowance == 0) {
        return (best, stop);
    }
    let mut schedule = Schedule {
        training,
        meter,
        best,
        fit: None,
        prior: fit_prior(training),
        leader: None,
        is_polished: false,
    };
    let outcome = threads::enter(|| schedule.run());
    (schedule.best, Stop::of(outcome))
}

/// EDSM's answer, and how many of its merges had no more evidence than luck could give.
fn greedy(training: &Training<'_>, meter: &Meter) -> (Dfa, usize, Stop) {
    let labels = training.labels();
    let mut hypothesis =
        Hypothesis::new(&AgreeingLabels, &training.tree, |node| Label::new(labels[node.index()]), |_| ());
    let mut scores = Vec::new();
    let (_, stop) = hypothesis.run(Strategy::BestEvidence, meter, |event| {
        if let Event::Merged { score, .. } = event {
            scores.push(score);
        }
    });
    let luck = hypothesis.reds().len().ilog2();
    let dfa = hypothesis.to_merged(|label| AgreeingLabels.is_accepting(label)).dfa;
    let dfa = if stop.is_finished() { dfa.minimize() } else { dfa.trim() };
    (dfa, scores.iter().filter(|&&score| score <= luck).count(), stop)
}

impl Schedule<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        let is_small = self.training.words.len() < SMALL_SAMPLE;
        if is_small
            && let Ok(learned) = Rpni::new().budget(self.meter.remaining()).learn(self.training.sample)
        {
            self.offer(learned.model);
        }
        let mut kinds = vec![Kind::Refine, Kind::Explore];
        if self.prior.looks_like_walks() || is_small {
            let has_repeats = self.training.words.iter().any(|word| word.counts[1] > 1);
            kinds.splice(
                ..0,
                [Kind::Walks(Counting::Once)]
                    .into_iter()
                    .chain(has_repeats.then_some(Kind::Walks(Counting::Repeats))),
            );
        }
        let mut arms: Vec<Arm> =
            kinds.into_iter().map(|kind| Arm { kind, round: 0, spent: 0, idle: 0 }).collect();
        loop {
            let open = arms.iter_mut().filter(|arm| self.is_worth_running(arm));
            let claim =
                |arm: &&mut Arm| arm.spent * if self.leader == Some(arm.kind) { 1 } else { LEADERS_SHARE };
            let Some(arm) = open.min_by_key(claim) else { return Ok(()) };
            let (bits, spent, fit_bits) =
                (self.best.bits, self.meter.spent(), self.fit.as_ref().map(|fit| fit.bits));
            match arm.kind {
                Kind::Explore => self.explore(arm.round)?,
                Kind::Refine => self.refine(arm.round)?,
                Kind::Walks(counting) => self.follow_walks(counting, arm.round)?,
            }
            (arm.round, arm.spent, arm.idle) =
                (arm.round + 1, arm.spent + self.meter.spent() - spent, arm.idle + 1);
            if self.best.bits < bits {
                self.leader = Some(arm.kind);
            }
            if self.best.bits < bits * 0.99 {
                arm.idle = 0;
            }
            if arm.kind == Kind::Explore && fit_bits != self.fit.as_ref().map(|fit| fit.bits) {
                arms.iter_mut()
                    .filter(|arm| arm.kind == Kind::Refine)
                    .for_each(|arm| (arm.round, arm.idle) = (0, 0));
            }
        }
    }

    fn is_explained(&self) -> bool {
        explains(self.best.bits, self.training.label_bits())
    }

    fn is_worth_running(&self, arm: &Arm) -> bool {
        // The smaller the sample, the fewer the automata that are worth telling apart.
        let widest = (self.training.words.len().pow(2) / 32)
            .min(MAX_CANDIDATES / self.size_guess() as usize / self.training.symbol_count().min(8));
        let (symbols, is_explained) = (self.training.symbol_count(), self.is_explained());
        // Among many symbols, labels add nothing to walks, at a hundred times the price.
        let is_settled_by_walks = self.prior.looks_like_walks()
            && is_explained
            && symbols > 4
            && matches!(self.leader, Some(Kind::Walks(_)));
        let is_plain = self.prior.looks_like_walks() && self.best.bits < self.training.label_bits() / 4.0;
        let patience = match arm.kind {
            Kind::Walks(_) if is_plain => 1,
            Kind::Refine | Kind::Explore if is_plain && self.training.allowance == 0 => 0,
            Kind::Refine | Kind::Explore
                if is_settled_by_walks || self.best.dfa.state_count() * symbols > MAX_TABLE_SIZE =>
            {
                0
            }
            Kind::Refine if self.fit.is_none() && !is_explained && self.training.allowance == 0 => 0,
            Kind::Refine => 3,
            _ if !is_explained => u32::MAX,
            Kind::Walks(_) => 3,
            // A model that is only partly right is still far from half as long as the labels.
            Kind::Explore if self.best.bits > 0.5 * self.training.label_bits() => 3,
            Kind::Explore => 1,
        };
        arm.idle < patience && (arm.round < 2 || width(arm.round) <= widest)
    }

    /// The size of target to aim at: the largest that the labels could pin down. A larger one could
    /// not be found, and a smaller one is found anyway.
    fn size_guess(&self) -> f64 {
        let bits_for = |states: f64| 1.6 * self.training.symbol_count() as f64 * states * states.log2();
        let sizes = std::iter::successors(Some(2.0), |states| Some(states * 1.05));
        let labels = self.training.words.len() as f64;
        let guess = sizes.take_while(|&states| bits_for(states) < labels).last().unwrap_or(2.0);
        guess.min(1.25 * self.best.dfa.state_count() as f64 + 1.0)
    }

    /// Keeps `dfa` if it is allowed and better.
    fn offer(&mut self, dfa: Dfa) {
        let is_small_enough = self.prior.looks_like_walks() || dfa.state_count() <= self.best.greedy_states;
        if let Some(bits) =
            self.training.bits_of(&dfa).filter(|&bits| is_small_enough && bits < self.best.bits - 1e-6)
        {
            self.meter.report("states", dfa.state_count() as u64, None);
            (self.best.dfa, self.best.bits, self.is_polished) = (dfa, bits, false);
        }
    }
}

/// The width of an arm's beam in each round.
fn width(round: u32) -> usize {
    4usize.saturating_mul(3usize.saturating_pow(round))
}
