//! Choosing the price of a mistake by cross-validation inside the training examples.
//!
//! Description length takes only the rules that it is sure of. Where the signal is spread over many
//! weak rules, a dearer mistake predicts better, and where there is none, no rule does.

use gi_core::Stop;
use gi_core::internal::random;
use rand::seq::SliceRandom;

use super::evidence::Evidence;
use super::pool::Pool;
use super::rule::{Composer, Prices, Rule, uncovered};
use super::shortlist::Shortlist;
use crate::learn::example_set::{ExampleSet, without};
use crate::learn::space::Space;

const FOLDS: usize = 5;
/// The factor from one price to the next.
const RISE: f64 = 1.5;
/// At this many bits for a mistake, a single example pays for a rule.
const MAX_PRICE: f64 = 16.0;
/// Prices that are tried after the best so far.
const PATIENCE: usize = 2;

/// One price, and the held-out examples that it got wrong.
#[derive(Debug)]
pub(super) struct Trial {
    pub price: f64,
    pub mistakes: ExampleSet,
}

struct Fold {
    training: ExampleSet,
    held_out: ExampleSet,
    shortlist: Shortlist,
    rules: Vec<Rule>,
}

/// Tries rising prices from `price` on, and appends to `trials` until they stop helping.
pub(super) fn try_prices(
    space: &Space<'_>,
    (pool, evidence): (&Pool, &Evidence),
    noise: f64,
    mut price: f64,
    trials: &mut Vec<Trial>,
) -> Result<(), Stop> {
    let layout = &pool.layout;
    let mut folds = folds(space, pool, evidence)?;
    let mut fewest = usize::MAX;
    let mut idle = 0;
    while price <= MAX_PRICE && idle < PATIENCE {
        let mut mistakes = layout.set_of([]);
        for Fold {
            training,
            held_out,
            shortlist,
            rules,
        } in &mut folds
        {
            let prices = Prices::even(price);
            Composer {
                space,
                pool,
                evidence,
                shortlist,
                training,
                noise,
                prices,
            }
            .refit(rules)?;
            let open = uncovered(held_out, &*rules);
            let wrong = layout.mistakes(&without(held_out, &open), held_out);
            mistakes
                .iter_mut()
                .zip(wrong)
                .for_each(|(all, own)| *all |= own);
        }
        let count = layout.count(&mistakes).total();
        idle = if count <= fewest { 0 } else { idle + 1 };
        fewest = fewest.min(count);
        trials.push(Trial { price, mistakes });
        price *= RISE;
    }
    Ok(())
}

/// Stratified folds, each with features that were shortlisted without its held-out examples.
fn folds(space: &Space<'_>, pool: &Pool, evidence: &Evidence) -> Result<Vec<Fold>, Stop> {
    let mut ids = space.everything();
    ids.shuffle(&mut random::stream(0, 1));
    ids.sort_by_key(|&id| space.example(id).positive);
    let everything = pool.layout.set_of(space.everything());
    let fold = |number| {
        let held_out = pool
            .layout
            .set_of(ids.iter().copied().skip(number).step_by(FOLDS));
        let training = without(&everything, &held_out);
        let shortlist = Shortlist::new(
            pool,
            evidence,
            std::slice::from_ref(&training),
            &space.meter,
        )?;
        Ok(Fold {
            training,
            held_out,
            shortlist,
            rules: Vec::new(),
        })
    };
    (0..FOLDS).map(fold).collect()
}

/// The trial with the fewest mistakes, where each also counts those of its neighbours a little.
pub(super) fn best_trial<'t>(pool: &Pool, trials: &'t [Trial]) -> Option<&'t Trial> {
    let mistakes = |at: usize| {
        pool.layout
            .count(&trials[at.min(trials.len() - 1)].mistakes)
            .total()
    };
    let smoothed =
        |&at: &usize| mistakes(at.saturating_sub(1)) + 2 * mistakes(at) + mistakes(at + 1);
    (0..trials.len()).min_by_key(smoothed).map(|at| &trials[at])
}

/// By how many standard errors `trial` makes fewer mistakes than `other`, as in McNemar's test.
pub(super) fn lead(pool: &Pool, trial: &Trial, other: &Trial) -> f64 {
    let only = |a: &Trial, b: &Trial| {
        pool.layout
            .count(&without(&a.mistakes, &b.mistakes))
            .total() as f64
    };
    let wins = only(other, trial);
    let losses = only(trial, other);
    (wins - losses) / (wins + losses).max(1.0).sqrt()
}
