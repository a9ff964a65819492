//! Choosing the price of a mistake by cross-validation inside the training examples.
//!
//! Description length takes only the rules that it is sure of. Where the signal is spread over many
//! weak rules, a dearer mistake predicts better, and where there is none, no rule does.

use gi_core::Stop;
use gi_core::internal::random;
use rand::seq::SliceRandom;

use super::evidence::Evidence;
use super::pool::Pool;
use super::rule::{Composer, Leader, Prices, Rule, uncovered};
use super::shortlist::Shortlist;
use super::{CAUTIOUS_PRICE, CONVINCING_BITS, EXACTING_PRICE, Joins};
use crate::learn::cover::Clauses;
use crate::learn::example_set::{ExampleSet, without};
use crate::learn::space::Space;

const FOLDS: usize = 5;
/// The factor from one price to the next.
const RISE: f64 = 1.5;
/// At this many bits for a mistake, a single example pays for a rule.
const MAX_PRICE: f64 = 16.0;
/// Prices that are tried after the best so far.
const PATIENCE: usize = 2;
/// By how many standard errors another price must win to overrule description length. It is many,
/// because the features were found with the held-out examples in view.
const CLEAR_LEAD: f64 = 2.5;

impl Joins {
    /// Cross-validates prices of a mistake for about `steps`, and returns the theory of the one that
    /// predicts best. Description length has `saved` so many bits. If that is convincing, another price
    /// must clearly win; and if it is nothing, any rules must clearly beat the majority class.
    pub(in crate::learn) fn validated(
        &self,
        space: &mut Space<'_>,
        saved: f64,
        steps: u64,
    ) -> Result<Clauses, Stop> {
        let quality = |rules: &[Rule]| self.clauses(space, rules).quality;
        let bar = quality(&self.rules) + CONVINCING_BITS;
        let (own_price, mut rules) = match &self.cautious {
            Some(cautious) if quality(cautious) > bar => (CAUTIOUS_PRICE, cautious.clone()),
            _ => (self.price(space), self.rules.clone()),
        };
        let price = self.best_price(space, own_price, saved, steps / 3 * 2)?;
        let shortlist = Shortlist::new(&self.pool, &self.evidence, &self.contexts(), &space.meter)?;
        if price != own_price || !self.adopted.is_empty() {
            space.for_steps(steps / 3, |space| {
                let composer = self.composer(space, &shortlist, price);
                self.compose(composer, &mut rules, &self.adopted, steps / 12)
            })?;
        }
        // The clause with no body is all that it takes to do as well as the majority class.
        let mut bodiless = Leader {
            rule: None,
            gain: 0.0,
        };
        let exacting = self.composer(space, &shortlist, EXACTING_PRICE);
        exacting.offer(&mut bodiless, Rule::of(&self.pool, []), &self.everything);
        let bodiless = Vec::from_iter(bodiless.rule);
        if self.mistakes(&bodiless) < self.mistakes(&rules)
            && space.task.bias.max_clauses != Some(0)
        {
            rules = bodiless;
        }
        space.sharpened(self.clauses(space, &rules))
    }

    fn best_price(
        &self,
        space: &mut Space<'_>,
        own_price: f64,
        saved: f64,
        steps: u64,
    ) -> Result<f64, Stop> {
        let pool = &self.pool;
        let trusted = saved > CONVINCING_BITS;
        let needed = if saved > 0.0 { 0.0 } else { CLEAR_LEAD };
        let first_price = if trusted {
            own_price
        } else {
            CAUTIOUS_PRICE / RISE
        };
        let mut trials = Vec::new();
        space.for_steps(steps, |space| {
            try_prices(space, (pool, &self.evidence), first_price, &mut trials)
        })?;
        // At no price no rule pays, and every example is called what most of them are.
        let minority = 2 * space.task.positive_count() < space.examples.len();
        let majority = Trial {
            price: 0.0,
            mistakes: pool
                .layout
                .set_of(space.of_class(&space.everything(), minority)),
        };
        Ok(match best_trial(pool, &trials) {
            None => own_price,
            Some(best) if trusted && lead(pool, best, &trials[0]) < CLEAR_LEAD => own_price,
            Some(best) if !trusted && lead(pool, best, &majority) < needed => majority.price,
            Some(best) => best.price,
        })
    }
}

/// One price, and the held-out examples that it got wrong.
#[derive(Debug)]
struct Trial {
    price: f64,
    mistakes: ExampleSet,
}

struct Fold {
    training: ExampleSet,
    held_out: ExampleSet,
    shortlist: Shortlist,
    rules: Vec<Rule>,
}

/// Tries rising prices from `price` on, and appends to `trials` until they stop helping.
fn try_prices(
    space: &Space<'_>,
    (pool, evidence): (&Pool, &Evidence),
    mut price: f64,
    trials: &mut Vec<Trial>,
) -> Result<(), Stop> {
    let layout = &pool.layout;
    let noise = space.tolerated_noise();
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
            shortlist: shortlist.unfitted(pool),
            rules: Vec::new(),
        })
    };
    (0..FOLDS).map(fold).collect()
}

/// The trial with the fewest mistakes, where each also counts those of its neighbours a little.
fn best_trial<'t>(pool: &Pool, trials: &'t [Trial]) -> Option<&'t Trial> {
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
fn lead(pool: &Pool, trial: &Trial, other: &Trial) -> f64 {
    let only = |a: &Trial, b: &Trial| {
        pool.layout
            .count(&without(&a.mistakes, &b.mistakes))
            .total() as f64
    };
    let wins = only(other, trial);
    let losses = only(trial, other);
    (wins - losses) / (wins + losses).max(1.0).sqrt()
}
