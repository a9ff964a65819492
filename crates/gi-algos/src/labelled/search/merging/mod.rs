//! The arms that merge states: beams over merges, from EDSM's answer on.

mod beam;
mod decisions;
mod evidence;
mod labels;
mod space;
mod training;
mod walks;

use gi_core::internal::threads;
use gi_core::{Dfa, Meter, Stop};

use self::beam::{Beam, Prior};
use self::decisions::{dfa_of, replay, table_of};
use self::labels::LabelEvidence;
use self::space::{Decision, Space, SuffixSpace};
pub use self::training::Training;
pub use self::walks::{Counting, fit_prior};
use self::walks::{FittedPrior, WalkEvidence};
use super::settings::*;
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::examples::Class;
use crate::labelled::table::{Fit, Repairer, Table, dfa_bits};

/// Calls `$body` with `$space` as the faster of the two spaces that suits the sample, and
/// `$lookahead` as what a beam can afford in it.
macro_rules! with_label_space {
    ($training:expr, $noisy:literal, |$space:ident, $lookahead:ident| $body:expr) => {{
        let evidence = LabelEvidence::<$noisy>::new($training);
        match SuffixSpace::new($training, evidence) {
            Some($space) => {
                let $lookahead = SUFFIX_LOOKAHEAD;
                $body
            }
            None => {
                let $space = evidence.space($training);
                let $lookahead = TREE_LOOKAHEAD;
                $body
            }
        }
    }};
}

pub struct Merging<'a> {
    training: &'a Training<'a>,
    meter: &'a Meter,
    /// The best automaton that merging has found, which keeps within the allowance, and its bits.
    pub dfa: Dfa,
    pub bits: f64,
    greedy_states: usize,
    /// The best repaired table, if one is better than chance.
    pub fit: Option<Fit>,
    prior: FittedPrior,
    /// Whether `dfa` has been through repair.
    is_repaired: bool,
}

impl<'a> Merging<'a> {
    /// Starts from EDSM's answer, whose description takes so many bits.
    pub fn new(training: &'a Training<'a>, dfa: Dfa, bits: f64, meter: &'a Meter) -> Self {
        let greedy_states = dfa.state_count();
        Self {
            training,
            meter,
            dfa,
            bits,
            greedy_states,
            fit: None,
            prior: fit_prior(training),
            is_repaired: false,
        }
    }

    pub fn is_small(&self) -> bool {
        self.training.examples.words.len() < SMALL_SAMPLE
    }

    /// Whether different prefixes of the positive strings are clearly followed by different symbols.
    pub fn looks_like_walks(&self) -> bool {
        self.prior.looks_like_walks()
    }

    /// Whether the best automaton pays for itself by what it saves on the positive strings.
    pub fn explains_walks(&self) -> bool {
        self.looks_like_walks() && walks::bits_saved(&self.dfa, self.training.examples) > self.bits
    }

    /// The ways to count walks that are worth an arm.
    pub fn countings(&self) -> Vec<Counting> {
        let mut words = self.training.examples.words.iter();
        let has_repeats = words.any(|word| word.class == Class::POSITIVE && word.count > 1);
        match (self.looks_like_walks() || self.is_small(), has_repeats) {
            (false, _) => Vec::new(),
            (true, false) => vec![Counting::Once],
            (true, true) => vec![Counting::Once, Counting::Repeats],
        }
    }

    /// Whether the beam of this round would be wider than the sample or memory can justify.
    pub fn is_too_wide(&self, round: u32) -> bool {
        /// A beam seldom decides more transitions of a state than this.
        const DECISIONS_PER_STATE: usize = 8;
        let worthwhile = self.training.examples.words.len().pow(2) / WORD_PAIRS_PER_CANDIDATE;
        let layers =
            self.size_guess() as usize * self.training.symbol_count().clamp(1, DECISIONS_PER_STATE);
        round >= 2 && width(round) > worthwhile.min(MAX_CANDIDATES / layers)
    }

    /// The size of target to aim at: the largest that the labels could pin down. A larger one could
    /// not be found, and a smaller one is found anyway.
    fn size_guess(&self) -> f64 {
        const GROWTH: f64 = 1.05;
        let symbols = self.training.symbol_count().max(1) as f64;
        let labels = self.training.examples.words.len() as f64;
        let sizes = std::iter::successors(Some(2.0), |states| Some(states * GROWTH));
        let pinned = sizes
            .take_while(|&states: &f64| LABELS_PER_BIT * symbols * states * states.log2() < labels);
        pinned
            .last()
            .unwrap_or(2.0)
            .min(HEADROOM * self.dfa.state_count() as f64 + 1.0)
    }

    /// Keeps `dfa` if it is allowed and better.
    pub fn offer(&mut self, dfa: Dfa) {
        let examples = self.training.examples;
        let verdicts = dfa.classify(self.training.sample);
        let wrong = examples
            .words
            .iter()
            .filter(|word| verdicts[word.row] != (word.class == Class::POSITIVE));
        let bits =
            dfa_bits(&dfa, examples.class_count()) + examples.mistake_bits(wrong.clone().count());
        let is_allowed = wrong.map(|word| word.margin).sum::<u64>() <= examples.allowance;
        let is_small_enough = self.looks_like_walks() || dfa.state_count() <= self.greedy_states;
        if is_allowed && is_small_enough && bits < self.bits - MIN_GAIN {
            self.dfa = dfa;
            self.bits = bits;
            self.is_repaired = false;
        }
    }

    fn offer_decisions(&mut self, decisions: Option<Vec<Decision>>, training: &Training<'_>) {
        if let Some(dfa) = decisions.and_then(|decisions| dfa_of(&decisions, training)) {
            self.offer(dfa);
        }
    }

    /// A beam on the evidence of walks.
    pub fn follow_walks(&mut self, counting: Counting, round: u32) -> Result<(), Stop> {
        let WalkRound {
            prior_scale,
            veto_bits,
            lookahead,
        } = in_turn(&WALK_ROUNDS, round);
        let evidence =
            WalkEvidence::new(self.training, counting, self.prior, prior_scale, veto_bits);
        let beam = Beam {
            width: width(round) / WALK_NARROWING,
            prior: Prior::Adaptive,
            lookahead,
            margin: WALK_MARGIN,
        };
        let mut run = beam.start(evidence.space(self.training), Vec::new());
        run.advance_to(usize::MAX, self.meter)?;
        self.offer_decisions(run.complete(), self.training);
        Ok(())
    }

    /// A beam on the evidence of labels, whose leaders are repaired.
    pub fn explore(&mut self, round: u32) -> Result<(), Stop> {
        let training = self.training;
        let sketches = if training.examples.noise_rate > 0.0 {
            with_label_space!(training, true, |space, lookahead| self
                .sketch(space, lookahead, round))?
        } else {
            with_label_space!(training, false, |space, lookahead| self
                .sketch(space, lookahead, round))?
        };
        self.repair(
            sketches
                .iter()
                .map(|sketch| table_of(sketch, training.symbol_count()))
                .collect(),
        )
    }

    /// The leaders of a beam, about when a right one would start to stand out.
    fn sketch(
        &mut self,
        space: impl Space,
        lookahead: usize,
        round: u32,
    ) -> Result<Vec<Vec<Decision>>, Stop> {
        let symbols = self.training.symbol_count();
        let states = self.size_guess() * in_turn(&AIMS, round);
        let beam = Beam {
            width: width(round),
            prior: Prior::States(states),
            lookahead,
            margin: LABEL_MARGIN,
        };
        let mut run = beam.start(space, Vec::new());
        let mut sketches = Vec::new();
        for share in SKETCH_SHARES {
            run.advance_to((share * states * symbols as f64) as usize + 2, self.meter)?;
            sketches.extend(run.leader());
        }
        if !self.is_small() {
            return Ok(sketches);
        }
        // No table can explain so few labels, but a smaller consistent automaton is still a gain.
        run.restrict(width(round), 1);
        run.advance_to(self.dfa.transition_count() + symbols, self.meter)?;
        sketches.extend(run.complete());
        self.offer_decisions(run.complete(), self.training);
        Ok(sketches)
    }

    /// Repairs the tables, and finishes the best if it is the best so far and better than chance.
    fn repair(&mut self, mut tables: Vec<Table>) -> Result<(), Stop> {
        let examples = self.training.examples;
        let repaired = threads::map(&mut tables, |table| {
            let mut repairer = Repairer::new(examples, self.meter);
            (repairer.repair(table.clone(), u64::MAX), repairer.steps)
        });
        self.meter
            .spend(repaired.iter().map(|result| result.1).sum())?;
        let fits = repaired
            .into_iter()
            .map(|result| result.0)
            .collect::<Result<Vec<Fit>, Stop>>()?;
        let first_bar = SKETCH_BAR * examples.label_bits() + SKETCH_MARGIN_BITS;
        let bar = self
            .fit
            .as_ref()
            .map_or(first_bar, |fit| fit.bits - MIN_GAIN);
        let best = fits.into_iter().min_by(|a, b| a.bits.total_cmp(&b.bits));
        let Some(fit) = best.filter(|fit| fit.bits < bar) else {
            return Ok(());
        };
        self.fit = Some(fit.clone());
        self.finish(&fit, 0.0, FIRST_WIDTH)
    }

    /// The best table, with its lightest transitions decided anew.
    pub fn refine(&mut self, round: u32) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.is_repaired, true) {
            self.repair(vec![Table::of_dfa(&self.dfa)])?;
        }
        let Some(fit) = self.fit.clone() else {
            return Ok(());
        };
        self.finish(
            &fit,
            in_turn(&RELEASED_SHARES, round),
            REFINING_WIDTH * width(round),
        )
    }

    /// Makes a model of `fit` that keeps within the allowance. Its transitions are kept as far as
    /// they conflict with no label, less the lightest `released` share; a beam decides the rest.
    fn finish(&mut self, fit: &Fit, released: f64, width: usize) -> Result<(), Stop> {
        let training = &self.training.without(fit.mistakes.clone());
        let prior = Prior::States(HEADROOM * fit.table.state_count() as f64 + 1.0);
        let decisions = with_label_space!(training, false, |space, lookahead| {
            let mut space = space;
            let start = replay(&fit.table, training, released, &mut space);
            let mut run = Beam {
                width,
                prior,
                lookahead,
                margin: LABEL_MARGIN,
            }
            .start(space, start);
            run.advance_to(
                2 * self.dfa.transition_count() + training.symbol_count(),
                self.meter,
            )?;
            run.complete()
        });
        self.offer_decisions(decisions, training);
        Ok(())
    }
}

/// The width of an arm's beam in each round.
fn width(round: u32) -> usize {
    FIRST_WIDTH.saturating_mul(WIDENING.saturating_pow(round))
}

fn in_turn<T: Copy>(options: &[T], round: u32) -> T {
    options[round as usize % options.len()]
}
