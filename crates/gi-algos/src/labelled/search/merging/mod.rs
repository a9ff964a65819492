//! The arms that merge states: beams over merges, from EDSM's answer on.

mod beam;
mod by_labels;
mod by_walks;
mod decisions;
mod evidence;
mod labels;
mod pairs;
mod space;
mod training;
mod walks;

use gi_core::{Dfa, Meter};

use self::by_labels::Opening;
pub use self::training::Training;
use self::walks::WalkModel;
pub use self::walks::fit_prior;
use super::settings::*;
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::examples::Class;
use crate::labelled::table::{Fit, dfa_bits};

pub struct Merging<'a> {
    training: &'a Training<'a>,
    meter: &'a Meter,
    seed: u64,
    /// The best automaton that merging has found, which keeps within the allowance, and its bits.
    pub dfa: Dfa,
    pub bits: f64,
    /// What it is judged by: those bits, or the bits for it and its walks.
    pub cost: f64,
    greedy_states: usize,
    /// The best repaired table, if one is better than chance.
    pub fit: Option<Fit>,
    /// Whether `dfa` has been through repair.
    is_repaired: bool,
    opening: Option<Opening>,
    /// Whether the last beam on labels led to a table about as short as `dfa`.
    is_reproduced: bool,
    walks: WalkModel,
    looks_like_walks: bool,
    /// How many beams on walks have led to about `cost`.
    confirmations: u32,
}

impl<'a> Merging<'a> {
    /// Starts from EDSM's answer, whose description takes so many bits.
    pub fn new(
        training: &'a Training<'a>,
        dfa: Dfa,
        bits: f64,
        seed: u64,
        meter: &'a Meter,
    ) -> Self {
        let prior = fit_prior(training);
        let mut merging = Self {
            training,
            meter,
            seed,
            greedy_states: dfa.state_count(),
            dfa,
            bits,
            cost: bits,
            fit: None,
            is_repaired: false,
            opening: None,
            is_reproduced: false,
            looks_like_walks: prior.looks_like_walks(),
            walks: WalkModel::new(prior.branching, training.examples),
            confirmations: 0,
        };
        merging.cost = merging.cost_of(&merging.dfa, bits, 0.0);
        merging
    }

    fn is_small(&self) -> bool {
        self.training.examples.words.len() < SMALL_SAMPLE
    }

    /// Whether different prefixes of the positive strings are clearly followed by different symbols.
    pub fn looks_like_walks(&self) -> bool {
        self.looks_like_walks
    }

    /// Whether a beam of this width would be more than the sample or memory can justify.
    fn is_too_wide(&self, width: usize) -> bool {
        /// A beam seldom decides more transitions of a state than this.
        const DECISIONS_PER_STATE: usize = 8;
        let worthwhile = self.training.examples.words.len().pow(2) / WORD_PAIRS_PER_CANDIDATE;
        let decisions = self.training.symbol_count().clamp(1, DECISIONS_PER_STATE);
        let layers = self.size_guess() as usize * decisions;
        width > worthwhile.min(MAX_CANDIDATES / layers)
    }

    /// The labels alone judge an automaton of so many bits if they can vouch for it. Among the
    /// others the smallest is seldom the best, and walks tell which is.
    fn cost_of(&self, dfa: &Dfa, bits: f64, mistake_bits: f64) -> f64 {
        if self.looks_like_walks && bits >= ROUGH * self.training.examples.label_bits() {
            bits.max(self.walks.bits(dfa, self.training) + mistake_bits)
        } else {
            bits
        }
    }

    /// The words that `dfa` gets wrong, by index.
    fn mistakes_of(&self, dfa: &Dfa) -> Vec<usize> {
        let verdicts = dfa.classify(self.training.sample);
        let words = self.training.examples.words.iter().enumerate();
        let wrong = words.filter(|(_, word)| verdicts[word.row] != (word.class == Class::POSITIVE));
        wrong.map(|(index, _)| index).collect()
    }

    /// Keeps `dfa` if it is allowed and better. Returns its cost.
    fn offer(&mut self, dfa: Dfa) -> f64 {
        let examples = self.training.examples;
        let wrong = self.mistakes_of(&dfa);
        let mistake_bits = examples.mistake_bits(wrong.len());
        let bits = dfa_bits(&dfa, examples.class_count()) + mistake_bits;
        let cost = self.cost_of(&dfa, bits, mistake_bits);
        let disagreements: u64 = wrong
            .iter()
            .map(|&index| examples.words[index].margin)
            .sum();
        let is_small_enough = self.looks_like_walks || dfa.state_count() <= self.greedy_states;
        if disagreements <= examples.allowance && is_small_enough && cost < self.cost - MIN_GAIN {
            self.dfa = dfa;
            self.bits = bits;
            self.cost = cost;
            self.is_repaired = false;
        }
        cost
    }
}

fn in_turn<T: Copy>(options: &[T], round: u32) -> T {
    options[round as usize % options.len()]
}
