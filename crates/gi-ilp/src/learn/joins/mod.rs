//! Theories from joins of features, chosen by description length.
//!
//! The parts of a body that share only the head's variables can be tested apart. So each such
//! *feature* is matched once (`mining`, `pool`), and after that a clause costs a few instructions
//! for 64 examples. That leaves time to search among whole theories (`rule`, `descent`), where
//! covering must keep its first clauses however noise has bent them, and to cross-validate
//! (`validation`). Features are mined in rounds, each guided by what the last theory gets wrong.
//!
//! Joining small rules into large ones follows Hocquette, Niskanen, Morel, Järvisalo and Cropper (2024).

mod descent;
mod evidence;
mod mining;
mod pool;
mod root;
mod rule;
mod shortlist;
mod validation;

use gi_core::Stop;
use gi_core::internal::random;

use self::evidence::Evidence;
use self::mining::Miner;
use self::pool::Pool;
use self::rule::{Composer, Prices, Rule};
use self::shortlist::Shortlist;
use self::validation::{Trial, best_trial, lead, try_prices};
use super::cover::{Clauses, TINY_TASK};
use super::example_set::{ExampleSet, both, without};
use super::space::Space;

pub(crate) fn k(name: &str, default: f64) -> f64 {
    std::env::var(name)
        .ok()
        .and_then(|v| v.parse().ok())
        .unwrap_or(default)
}

/// The least that a mistake costs, in bits: what it does when a quarter of the labels are wrong.
const LEAST_PRICE: f64 = 1.6;
/// A price at which no length matters beside a mistake.
const EXACTING_PRICE: f64 = 1000.0;
/// An exact theory is looked for if the best gets at most one example in this many wrong.
const NEARLY_EXACT_ONE_IN: usize = 12;
/// The most rules that each give the miner a context.
const GUIDING_RULES: usize = 4;
/// Kicks in a row that may come to nothing in the first round. Later rounds allow multiples.
const IDLE_KICKS: u64 = 6;
/// By how many standard errors another price must win to overrule description length.
const CLEAR_LEAD: f64 = 1.5;

/// The state of the search between rounds.
#[derive(Debug)]
pub(super) struct Joins {
    pool: Pool,
    miner: Miner,
    evidence: Evidence,
    everything: ExampleSet,
    /// The theory with the shortest description so far.
    rules: Vec<Rule>,
    /// Theories of other searches, to start from.
    adopted: Vec<Vec<Rule>>,
    rounds: u64,
}

impl Joins {
    pub(super) fn new(space: &Space<'_>) -> Result<Self, Stop> {
        let pool = Pool::new(space)?;
        Ok(Self {
            everything: pool.layout.set_of(space.everything()),
            pool,
            miner: Miner::default(),
            evidence: Evidence::new(space.examples.len()),
            rules: Vec::new(),
            adopted: Vec::new(),
            rounds: 0,
        })
    }

    /// Whether further rounds would find no new feature.
    pub(super) fn is_exhausted(&self) -> bool {
        self.miner.is_done(&self.pool)
    }

    /// How many bodies have been refined.
    pub(super) fn progress(&self) -> usize {
        self.miner.progress()
    }

    /// Takes in the features of another search's theory, and starts the next round from it too.
    pub(super) fn adopt(&mut self, space: &Space<'_>, theory: &Clauses) -> Result<(), Stop> {
        let mut rules = Vec::new();
        for clause in theory
            .hypotheses
            .iter()
            .filter(|clause| !clause.calls(space.task.target))
        {
            let features = self.pool.split(space, clause)?;
            rules.push(Rule::of(&self.pool, features));
        }
        self.adopted.push(rules);
        Ok(())
    }

    /// Mines for about `steps`, then composes for at most half as many, and offers the result to `best`.
    /// Returns whether this search's own theory improved.
    pub(super) fn round(
        &mut self,
        space: &Space<'_>,
        steps: u64,
        best: &mut Clauses,
    ) -> Result<bool, Stop> {
        self.rounds += 1;
        let contexts = self.contexts();
        self.miner
            .mine(space, &mut self.pool, &self.evidence, &contexts, steps)?;
        if k("DBG", 0.0) > 0.0 {
            eprintln!(
                "DBG mined {} {} sets at {}M",
                self.progress(),
                self.pool.shortest.len(),
                space.meter.spent() / 1000000
            );
        }
        let shortlist = Shortlist::new(&self.pool, &self.evidence, &contexts, &space.meter)?;
        let adopted = std::mem::take(&mut self.adopted);
        let mut rules = self.rules.clone();
        let composer = self.composer(space, &shortlist, self.price(space));
        let before = composer.gain(&rules);
        let outcome = self.compose(composer, &mut rules, &adopted, steps / 2);
        let improved = composer.gain(&rules) > before + 1.0;
        if k("DBG", 0.0) > 0.0 {
            eprintln!(
                "DBG price {:.2} gain {:.1} rules {} errors {} q {:.0} at {}M",
                composer.prices.false_negative,
                composer.gain(&rules),
                rules.len(),
                self.mistakes(&rules),
                self.clauses(space, &rules).quality,
                space.meter.spent() / 1000000
            );
        }
        self.rules = rules;
        best.keep_better(space, self.clauses(space, &self.rules));
        outcome?;

        let mistakes = self.mistakes(&self.rules);
        if mistakes > 0 && mistakes * NEARLY_EXACT_ONE_IN <= space.examples.len() {
            let exacting = self.composer(space, &shortlist, EXACTING_PRICE);
            let mut rules = self.rules.clone();
            self.compose(exacting, &mut rules, &adopted, 0)?;
            if k("DBG", 0.0) > 0.0 {
                eprintln!(
                    "DBG exacting rules {} errors {} q {:.0} at {}M",
                    rules.len(),
                    self.mistakes(&rules),
                    self.clauses(space, &rules).quality,
                    space.meter.spent() / 1000000
                );
            }
            best.keep_better(space, self.clauses(space, &rules));
        }
        Ok(improved)
    }

    /// Improves `rules`, from themselves, from each of `starts`, and then by kicks for at most `steps`.
    fn compose(
        &self,
        composer: Composer<'_>,
        rules: &mut Vec<Rule>,
        starts: &[Vec<Rule>],
        steps: u64,
    ) -> Result<(), Stop> {
        let meter = &composer.space.meter;
        let end = meter.spent().saturating_add(steps);
        composer.refit(rules)?;
        for mut start in starts.iter().cloned() {
            composer.descend(&mut start)?;
            composer.keep_better(rules, start);
        }
        let mut rng = random::stream(1, self.rounds);
        let mut idle = 0;
        while idle < IDLE_KICKS * self.rounds * self.rounds && meter.spent() < end {
            idle = if composer.kick(rules, &mut rng)? {
                0
            } else {
                idle + 1
            };
        }
        Ok(())
    }

    /// Cross-validates prices of a mistake for about `steps`, and returns the theory of the one that
    /// predicts best. Description length is `trusted` unless another price clearly wins.
    pub(super) fn validated(
        &mut self,
        space: &mut Space<'_>,
        trusted: bool,
        steps: u64,
    ) -> Result<Clauses, Stop> {
        let own_price = self.price(space);
        let first_price = if trusted {
            own_price
        } else {
            LEAST_PRICE / 1.5
        };
        let mut trials = Vec::new();
        space.for_steps(steps, |space| {
            try_prices(
                space,
                (&self.pool, &self.evidence),
                tolerated_noise(space),
                first_price,
                &mut trials,
            )
        })?;
        let majority = self.majority(space);
        let price = match (best_trial(&self.pool, &trials), trials.first()) {
            (Some(best), Some(own))
                if trusted && lead(&self.pool, best, own) < k("LEAD", CLEAR_LEAD) =>
            {
                own_price
            }
            (Some(best), _) if !trusted && lead(&self.pool, best, &majority) < 0.0 => {
                majority.price
            }
            (Some(best), _) => best.price,
            (None, _) => own_price,
        };
        if k("DBG", 0.0) > 0.0 {
            eprintln!(
                "DBG trusted {trusted} {:?} maj {} -> {price:.2} at {}M",
                trials
                    .iter()
                    .map(|t| (
                        (t.price * 10.0) as u32,
                        self.pool.layout.count(&t.mistakes).total()
                    ))
                    .collect::<Vec<_>>(),
                self.pool.layout.count(&majority.mistakes).total(),
                space.meter.spent() / 1000000
            );
        }
        let shortlist = Shortlist::new(&self.pool, &self.evidence, &self.contexts(), &space.meter)?;
        let adopted = std::mem::take(&mut self.adopted);
        let mut rules = self.rules.clone();
        if price != own_price || !adopted.is_empty() {
            space.for_steps(steps / 2, |space| {
                self.compose(
                    self.composer(space, &shortlist, price),
                    &mut rules,
                    &adopted,
                    steps / 8,
                )
            })?;
        }
        // The clause with no body is all that it takes to do as well as the majority class.
        let mut default = rule::Leader {
            rule: None,
            gain: 0.0,
        };
        self.composer(space, &shortlist, EXACTING_PRICE).offer(
            &mut default,
            Rule::of(&self.pool, []),
            &self.everything,
        );
        let default = Vec::from_iter(default.rule);
        if self.mistakes(&default) < self.mistakes(&rules) && space.task.bias.max_clauses != Some(0)
        {
            rules = default;
        }
        Ok(self.clauses(space, &rules))
    }

    /// Calling every example what most of them are.
    fn majority(&self, space: &Space<'_>) -> Trial {
        let minority = 2 * space.task.positive_count() < space.examples.len();
        Trial {
            price: 0.0,
            mistakes: self
                .pool
                .layout
                .set_of(space.of_class(&space.everything(), minority)),
        }
    }

    fn composer<'a>(
        &'a self,
        space: &'a Space<'a>,
        shortlist: &'a Shortlist,
        price: f64,
    ) -> Composer<'a> {
        Composer {
            space,
            pool: &self.pool,
            evidence: &self.evidence,
            shortlist,
            training: &self.everything,
            noise: tolerated_noise(space),
            prices: Prices::even(price),
        }
    }

    /// What one more mistake would add to the list of the present theory's. This is how the level
    /// of noise is found: the better the theory, the dearer a mistake, and the more rules pay.
    fn price(&self, space: &Space<'_>) -> f64 {
        if space.must_fit() {
            return EXACTING_PRICE;
        }
        let wrong = self.mistakes(&self.rules);
        let odds = (space.examples.len() - wrong + 1) as f64 / (wrong + 1) as f64;
        odds.log2().max(k("LP", LEAST_PRICE)) * k("PM", 1.0)
    }

    fn covered(&self, rules: &[Rule]) -> ExampleSet {
        without(&self.everything, &rule::uncovered(&self.everything, rules))
    }

    fn mistakes(&self, rules: &[Rule]) -> usize {
        let layout = &self.pool.layout;
        layout
            .count(&layout.mistakes(&self.covered(rules), &self.everything))
            .total()
    }

    /// The sets of examples on which a better feature would help: all of them, those that the theory
    /// leaves out, those that it covers, and those that it would leave out without each large rule.
    fn contexts(&self) -> Vec<ExampleSet> {
        let mut contexts = vec![self.everything.clone()];
        if !self.rules.is_empty() {
            contexts.push(rule::uncovered(&self.everything, &self.rules));
        }
        for (at, rule) in self.rules.iter().enumerate().take(GUIDING_RULES) {
            let others = self.rules[..at].iter().chain(&self.rules[at + 1..]);
            let open = rule::uncovered(&self.everything, others);
            contexts.push(both(&open, &rule.covered));
            if self.rules.len() > 1 {
                contexts.push(open);
            }
        }
        contexts.retain(|context| {
            let counts = self.pool.layout.count(context);
            *context == self.everything || counts.positives > 0 && counts.negatives > 0
        });
        contexts
    }

    /// `rules` as clauses, those with most positives first.
    fn clauses(&self, space: &Space<'_>, rules: &[Rule]) -> Clauses {
        let layout = &self.pool.layout;
        let mut rules = rules.to_vec();
        rules.sort_by_key(|rule| {
            std::cmp::Reverse(layout.count_both(&rule.covered, &self.everything).positives)
        });
        let hypotheses = rules
            .iter()
            .map(|rule| self.pool.join(space, &rule.features));
        Clauses::with_coverage(
            space,
            &layout.members(&self.covered(&rules)),
            hypotheses.collect(),
        )
    }
}

/// The share of a rule's examples that may be negative. Where there are enough examples to tell,
/// only the bias limits it.
fn tolerated_noise(space: &Space<'_>) -> f64 {
    if space.examples.len() <= TINY_TASK {
        space.noise()
    } else {
        space.task.bias.noise.unwrap_or(1.0)
    }
}
