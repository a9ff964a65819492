//! Local search for the set of rules with the shortest description.

use gi_core::Stop;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::rule::{Composer, Leader, NO_GAIN, Prices, Rule, uncovered};
use crate::learn::example_set::{ExampleSet, without};

/// The width of the beam that looks for a new rule.
const WIDTH: usize = 3;
/// The most passes of one descent over the rules.
const MAX_SWEEPS: usize = 6;
/// The most rules that one kick takes out.
const MAX_KICKED: usize = 3;
/// What a kick may multiply the price of a false positive by. A dear one splits a broad rule up.
const STRICTNESS: [f64; 4] = [1.0, 1.5, 2.0, 4.0];
const FRESH_STRICTNESS: f64 = 2.0;

impl Composer<'_> {
    /// The bits that `rules` save, at these prices, on the theory that covers nothing.
    pub(super) fn gain(&self, rules: &[Rule]) -> f64 {
        let covered = without(self.training, &uncovered(self.training, rules));
        self.prices.worth(self.pool.layout.count(&covered))
            - rules.iter().map(Rule::cost).sum::<f64>()
    }

    /// Changes, drops and adds rules while that shortens the description.
    pub(super) fn descend(&self, rules: &mut Vec<Rule>) -> Result<(), Stop> {
        for _ in 0..MAX_SWEEPS {
            let before = self.gain(rules);
            for at in (0..rules.len()).rev() {
                self.revise(rules, at)?;
            }
            self.add_rules(rules, WIDTH)?;
            if self.gain(rules) <= before + NO_GAIN {
                break;
            }
        }
        Ok(())
    }

    /// Drops one rule, or drops, swaps or adds one of its features, if that gains.
    fn revise(&self, rules: &mut Vec<Rule>, at: usize) -> Result<(), Stop> {
        let open = uncovered(self.training, rules[..at].iter().chain(&rules[at + 1..]));
        let rule = &rules[at];
        let mut leader = Leader {
            rule: None,
            gain: 0.0,
        };
        self.extend(&mut leader, rule, &open)?;
        for dropped in &rule.features {
            let rest = rule
                .features
                .iter()
                .copied()
                .filter(|feature| feature != dropped);
            self.extend(&mut leader, &Rule::of(self.pool, rest), &open)?;
        }
        match leader.rule {
            Some(rule) => rules[at] = rule,
            None => _ = rules.remove(at),
        }
        Ok(())
    }

    fn add_rules(&self, rules: &mut Vec<Rule>, width: usize) -> Result<(), Stop> {
        let mut open = uncovered(self.training, &*rules);
        while rules.len() < self.space.task.bias.max_clauses.unwrap_or(usize::MAX) {
            let mut leader = Leader {
                rule: None,
                gain: 0.0,
            };
            self.grow(&mut leader, &open, width)?;
            let Some(rule) = leader.rule else { break };
            open = without(&open, &rule.covered);
            rules.push(rule);
        }
        Ok(())
    }

    /// Descends from `rules`, and from a new theory of purer rules, and keeps the better.
    pub(super) fn refit(&self, rules: &mut Vec<Rule>) -> Result<(), Stop> {
        self.descend(rules)?;
        let mut fresh = Vec::new();
        self.stricter(FRESH_STRICTNESS)
            .add_rules(&mut fresh, WIDTH)?;
        self.descend(&mut fresh)?;
        self.keep_better(rules, fresh);
        Ok(())
    }

    fn stricter(&self, factor: f64) -> Self {
        // Cheaper literals make up for the gain that dear false positives take from every rule.
        let false_negative = self.prices.false_negative * factor.sqrt();
        Self {
            prices: Prices {
                false_negative,
                false_positive: self.prices.false_positive * factor * factor.sqrt(),
            },
            ..*self
        }
    }

    /// Takes a few rules out, covers again on a random sample, and descends. Keeps the result if it
    /// is better, and returns whether it was.
    pub(super) fn kick(&self, rules: &mut Vec<Rule>, rng: &mut impl Rng) -> Result<bool, Stop> {
        let mut trial = rules.clone();
        for _ in 0..rng.random_range(1..=MAX_KICKED).min(trial.len()) {
            trial.remove(rng.random_range(0..trial.len()));
        }
        // Three quarters of the examples.
        let mut sampled = |word: &u64| word & (rng.random::<u64>() | rng.random::<u64>());
        let sample: ExampleSet = self.training.iter().map(&mut sampled).collect();
        let strictness = STRICTNESS.choose(rng).copied().unwrap_or(1.0);
        Composer {
            training: &sample,
            ..self.stricter(strictness)
        }
        .add_rules(&mut trial, WIDTH)?;
        self.descend(&mut trial)?;
        Ok(self.keep_better(rules, trial))
    }

    pub(super) fn keep_better(&self, rules: &mut Vec<Rule>, other: Vec<Rule>) -> bool {
        let better = self.gain(&other) > self.gain(rules) + NO_GAIN;
        if better {
            *rules = other;
        }
        better
    }
}
