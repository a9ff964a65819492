//! The arms that merge on the evidence of labels.
//!
//! A search succeeds or fails in its *opening*, the first quarter or so of the decisions: once enough
//! of those are right, the words that they bring together make the others plain. So most of the work
//! goes into openings, and in a large sample only one that beats chance is grown into a sketch.

use gi_core::Stop;
use gi_core::internal::{random, threads};
use rand::RngExt;

use super::beam::Beam;
use super::decisions::{dfa_of, replay, table_of, thin_out};
use super::labels::LabelEvidence;
use super::pairs::PairBeam;
use super::space::{Decision, Space, SuffixSpace};
use super::{Merging, in_turn};
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::search::settings::*;
use crate::labelled::support::explains;
use crate::labelled::table::{Fit, Repairer, Table};

/// Evaluates `$body` with `$space` as the faster of the two spaces that suits the sample, and `$beam`
/// as one of `$width` that aims at so many `$states`.
macro_rules! with_space {
    ($training:expr, $noisy:literal, $states:expr, $width:expr, |$space:ident, $beam:ident| $body:expr) => {{
        let evidence = LabelEvidence::<$noisy>::new($training);
        match SuffixSpace::new($training, evidence) {
            Some($space) => {
                let lookahead =
                    MIN_SUFFIX_LOOKAHEAD.max((SUFFIX_LOOKAHEAD_SHARE * $states) as usize);
                let $beam = label_beam($states, $width, lookahead);
                $body
            }
            None => {
                let $space = evidence.space($training);
                let $beam = label_beam($states, $width, TREE_LOOKAHEAD);
                $body
            }
        }
    }};
    ($training:expr, $states:expr, $width:expr, |$space:ident, $beam:ident| $body:expr) => {
        if $training.examples.noise_rate > 0.0 {
            with_space!($training, true, $states, $width, |$space, $beam| $body)
        } else {
            with_space!($training, false, $states, $width, |$space, $beam| $body)
        }
    };
}

fn label_beam(states: f64, width: usize, lookahead: usize) -> Beam {
    Beam {
        width,
        states,
        lookahead,
        clear_lead: None,
        margin: LABEL_MARGIN,
        is_shared: true,
    }
}

/// The width of an arm's beam in each round.
fn width(round: u32) -> usize {
    FIRST_WIDTH.saturating_mul(WIDENING.saturating_pow(round))
}

fn pairing_width(round: u32) -> usize {
    width(round).saturating_mul(PAIRING_WIDTH)
}

/// The opening that is being reworked.
#[derive(Clone)]
pub struct Opening {
    decisions: Vec<Decision>,
    /// The size of target that it aims at.
    states: f64,
    /// Its log odds against labels that are drawn by chance, and the highest at which it was grown.
    odds: f64,
    grown_at: f64,
}

impl Merging<'_> {
    /// Whether a beam on labels would be too wide in this round.
    pub fn has_explored(&self, round: u32) -> bool {
        round >= 2 && self.is_too_wide(width(round))
    }

    /// Whether the last beam on labels came to an automaton as short as the best, and that is short.
    pub fn is_reproduced(&self) -> bool {
        self.is_reproduced && self.bits <= ROUGH * self.training.examples.label_bits()
    }

    /// Whether there is an opening, and the best automaton still leaves a use for it.
    pub fn can_rework(&self) -> bool {
        self.opening.is_some()
            && self.bits > PLAIN * self.training.examples.label_bits()
            && !self.is_reproduced()
    }

    /// Whether the opening beats chance, so that reworking it is likely to pay.
    pub fn has_promising_opening(&self) -> bool {
        self.opening
            .as_ref()
            .is_some_and(|opening| opening.odds > 0.0)
    }

    /// The size of target to aim at: the largest that the labels could pin down. A larger one could
    /// not be found, and a smaller one is found anyway.
    pub(super) fn size_guess(&self) -> f64 {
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

    /// So large a share of the decisions of an automaton of so many states.
    fn depth(&self, share: f64, states: f64) -> usize {
        (share * states * self.training.symbol_count() as f64) as usize + 2
    }

    /// Past about the root of the words, blue states have too few each to add much.
    fn opening_depth(&self, states: f64) -> usize {
        let root = (self.training.examples.words.len() as f64).sqrt();
        let depth = self.depth(OPENING_SHARE, root).max(MIN_OPENING_DEPTH);
        depth.min(self.depth(MAX_OPENING_SHARE, states))
    }

    /// A beam from the start.
    pub fn explore(&mut self, round: u32) -> Result<(), Stop> {
        let states = self.size_guess();
        let sketches = with_space!(self.training, states, width(round), |space, beam| self
            .open(space, beam, &[]))?;
        let best = self.bits;
        let bits = self.repair_sketches(&sketches)?;
        self.is_reproduced = bits * PROGRESS < best;
        Ok(())
    }

    /// Completes an opening from `start`, keeps it if it is the best, and returns its sketches.
    fn open(
        &mut self,
        space: impl Space,
        beam: Beam,
        start: &[Decision],
    ) -> Result<Vec<Vec<Decision>>, Stop> {
        let mut run = beam.start(space, Vec::new());
        thin_out(start, || true, |decision| run.impose(decision));
        let depth = self.opening_depth(beam.states).max(run.depth() + 1);
        run.advance_to(depth, self.meter)?;
        let odds = run.leading_odds();
        let is_best = self
            .opening
            .as_ref()
            .is_none_or(|best| odds > best.odds || beam.states != best.states);
        if is_best && !self.is_small() {
            self.opening = run.leader().map(|decisions| Opening {
                decisions,
                states: beam.states,
                odds,
                grown_at: odds.max(0.0),
            });
        }
        let mut sketches = Vec::new();
        let is_costly = self.training.examples.words.len() > CHEAP_SKETCH_WORDS;
        for share in SKETCH_SHARES {
            if is_costly && run.leading_odds() < LABEL_MARGIN {
                break;
            }
            run.advance_to(self.depth(share, beam.states), self.meter)?;
            sketches.extend(run.leader());
        }
        if self.is_small() {
            // No table can explain so few labels, but a smaller consistent automaton is still a gain.
            run.restrict(beam.width, 1);
            run.advance_to(
                self.dfa.transition_count() + self.training.symbol_count(),
                self.meter,
            )?;
            sketches.extend(run.complete());
            if let Some(dfa) = run.complete().and_then(|all| dfa_of(&all, self.training)) {
                self.offer(dfa);
            }
        }
        Ok(sketches)
    }

    /// Whether a beam over sets of merges suits the sample, and is not too wide in this round.
    pub fn can_pair(&self, round: u32) -> bool {
        PairBeam::suits(self.training) && pairing_width(round) <= MAX_PAIRING_WIDTH
    }

    /// An opening from a beam over sets of merges.
    pub fn pair(&mut self, round: u32) -> Result<(), Stop> {
        let states = self.size_guess();
        let pairs = PairBeam::new(self.training, states, pairing_width(round));
        let start = pairs.open(self.opening_depth(states), self.meter)?;
        let sketches = with_space!(self.training, states, GROWING_WIDTH, |space, beam| self
            .open(space, beam, &start))?;
        self.repair_sketches(&sketches).map(|_| ())
    }

    /// Large-neighbourhood search on the opening. A beam cannot take back a wrong merge, whose
    /// conflicts then forbid right ones. So this drops merges at random, and a narrow beam decides anew.
    pub fn rework(&mut self, round: u32) -> Result<(), Stop> {
        let Some(mut opening) = self.opening.clone() else {
            return Ok(());
        };
        let sketches = with_space!(
            self.training,
            opening.states,
            REWORKING_WIDTH,
            |space, beam| {
                for batch in 0..REWORKING_BATCHES {
                    let batch = u64::from(round) * REWORKING_BATCHES + batch;
                    self.rework_batch(&mut opening, &space, beam, batch)?;
                }
                self.grow(&mut opening, space, beam)
            }
        )?;
        self.opening = Some(opening);
        self.repair_sketches(&sketches).map(|_| ())
    }

    /// Makes a few variants of `opening` side by side. The best takes its place, unless it is much worse.
    fn rework_batch(
        &self,
        opening: &mut Opening,
        space: &impl Space,
        beam: Beam,
        batch: u64,
    ) -> Result<(), Stop> {
        let beam = Beam {
            is_shared: false,
            ..beam
        };
        let depth = self.opening_depth(opening.states);
        let first = batch * REWORKED_VARIANTS;
        let mut trials: Vec<u64> = (first..first + REWORKED_VARIANTS).collect();
        let budget = self.meter.remaining();
        let variants = threads::map(&mut trials, |&mut trial| {
            // Each has a meter of its own, so that where it stops does not depend on the others.
            let meter = budget.start();
            let mut rng = random::stream(self.seed, trial);
            let mut run = beam.start(space.clone(), Vec::new());
            let kept_share = KEPT_SHARE;
            thin_out(
                &opening.decisions,
                || rng.random_bool(kept_share),
                |decision| run.impose(decision),
            );
            let outcome = run.advance_to(depth.max(run.depth() + 1), &meter);
            let slack = -REWORKING_SLACK_BITS * (1.0 - rng.random::<f64>()).ln();
            (
                outcome.map(|()| (run.leader(), run.leading_odds(), slack)),
                meter.spent(),
            )
        });
        self.meter
            .spend(variants.iter().map(|variant| variant.1).sum())?;
        let variants = variants
            .into_iter()
            .map(|variant| variant.0)
            .collect::<Result<Vec<_>, Stop>>()?;
        let best = variants.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((Some(decisions), odds, slack)) = best
            && odds + slack > opening.odds
        {
            opening.decisions = decisions;
            opening.odds = odds;
        }
        Ok(())
    }

    /// The sketches that `opening` leads to, if it has become clearly better since the last ones.
    fn grow(
        &self,
        opening: &mut Opening,
        space: impl Space,
        beam: Beam,
    ) -> Result<Vec<Vec<Decision>>, Stop> {
        let mut sketches = Vec::new();
        if opening.odds < REGROWTH * opening.grown_at + LABEL_MARGIN {
            return Ok(sketches);
        }
        opening.grown_at = opening.odds;
        let mut run = Beam {
            width: GROWING_WIDTH,
            ..beam
        }
        .start(space, Vec::new());
        for &decision in &opening.decisions {
            run.impose(decision);
        }
        for share in SKETCH_SHARES {
            run.advance_to(self.depth(share, beam.states), self.meter)?;
            if run.leading_odds() < 0.0 {
                break;
            }
            sketches.extend(run.leader());
        }
        Ok(sketches)
    }

    fn repair_sketches(&mut self, sketches: &[Vec<Decision>]) -> Result<f64, Stop> {
        let symbols = self.training.symbol_count();
        self.repair(
            sketches
                .iter()
                .map(|sketch| table_of(sketch, symbols))
                .collect(),
        )
    }

    /// Repairs the tables, and finishes the best if it is the best so far and better than chance.
    /// Returns the bits of that table.
    pub(super) fn repair(&mut self, mut tables: Vec<Table>) -> Result<f64, Stop> {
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
        let bits = best.as_ref().map_or(f64::INFINITY, |fit| fit.bits);
        if let Some(fit) = best.filter(|_| bits < bar) {
            self.fit = Some(fit.clone());
            self.finish(&fit, 0.0, FIRST_WIDTH)?;
        }
        Ok(bits)
    }

    /// The best table, with its lightest transitions decided anew.
    pub fn refine(&mut self, round: u32) -> Result<(), Stop> {
        if !std::mem::replace(&mut self.is_repaired, true) {
            self.repair(vec![Table::of_dfa(&self.dfa)])?;
        }
        let Some(fit) = self.fit.clone() else {
            return Ok(());
        };
        // A table that explains little is large, and a wide beam would be slow and seldom mend it.
        let is_promising =
            self.is_small() || explains(fit.bits, self.training.examples.label_bits());
        let width = if is_promising {
            REFINING_WIDTH * width(round)
        } else {
            1
        };
        self.finish(&fit, in_turn(&RELEASED_SHARES, round), width)
    }

    /// Makes a model of `fit` that keeps within the allowance. Its transitions are kept as far as
    /// they conflict with no label, less the lightest `released` share; a beam decides the rest.
    fn finish(&mut self, fit: &Fit, released: f64, width: usize) -> Result<(), Stop> {
        let training = &self.training.without(fit.mistakes.clone());
        let states = HEADROOM * fit.table.state_count() as f64 + 1.0;
        let depth = 2 * self.dfa.transition_count() + training.symbol_count();
        let decisions = with_space!(training, false, states, width, |space, beam| {
            let mut space = space;
            let start = replay(&fit.table, training, released, &mut space);
            let lookahead = beam.lookahead.min(MIN_SUFFIX_LOOKAHEAD);
            let mut run = Beam { lookahead, ..beam }.start(space, start);
            run.advance_to(depth, self.meter)?;
            run.complete()
        });
        if let Some(dfa) = decisions.and_then(|decisions| dfa_of(&decisions, training)) {
            self.offer(dfa);
        }
        Ok(())
    }
}
