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
use super::cover::Clauses;
use super::example_set::{ExampleSet, both, without};
use super::space::Space;

/// A theory that saves this many bits has found something real.
pub(super) const CONVINCING_BITS: f64 = 10.0;
/// The least that a mistake costs, in bits: what it does when a seventh of the labels are wrong.
/// Any less, and the second or third true rule of a noisy task often fails to pay.
const LEAST_PRICE: f64 = 2.6;
/// The price for weak signals, where the least one buys chance rules: that of a quarter of wrong labels.
const CAUTIOUS_PRICE: f64 = 1.6;
/// A price at which no length matters beside a mistake.
const EXACTING_PRICE: f64 = 1000.0;
/// An exact theory is looked for if the best gets at most one example in this many wrong, or only a few.
const NEARLY_EXACT_ONE_IN: usize = 12;
const FEW_MISTAKES: usize = 12;
/// The most rules that each give the miner a context.
const GUIDING_RULES: usize = 4;
/// Kicks in a row that may come to nothing in the first round. Later rounds allow multiples.
const IDLE_KICKS: u64 = 6;
/// The bits by which a round must shorten the description to count as an improvement.
const LEAST_IMPROVEMENT: f64 = 1.0;

/// What a round has brought.
#[derive(Debug)]
pub(super) struct Round {
    /// Whether this search's own theory is better now.
    pub improved: bool,
    /// The bodies that it refined, and the sets of examples that no feature had before.
    pub refined: usize,
    pub new_sets: usize,
}

/// The state of the search between rounds.
#[derive(Debug)]
pub(super) struct Joins {
    pool: Pool,
    miner: Miner,
    evidence: Evidence,
    everything: ExampleSet,
    /// The theory with the shortest description so far.
    rules: Vec<Rule>,
    /// The same at the cautious price, if the labels are noisy enough for that.
    cautious: Option<Vec<Rule>>,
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
            cautious: None,
            adopted: Vec::new(),
            rounds: 0,
        })
    }

    /// Whether further rounds would find no new feature.
    pub(super) fn is_exhausted(&self) -> bool {
        self.miner.is_done(&self.pool)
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
    pub(super) fn round(
        &mut self,
        space: &Space<'_>,
        steps: u64,
        best: &mut Clauses,
    ) -> Result<Round, Stop> {
        self.rounds += 1;
        let contexts = self.contexts();
        let refined = self.miner.progress();
        let sets = self.pool.shortest.len();
        self.miner
            .mine(space, &mut self.pool, &self.evidence, &contexts, steps)?;
        let shortlist = Shortlist::new(&self.pool, &self.evidence, &contexts, &space.meter)?;
        let adopted = std::mem::take(&mut self.adopted);
        let mut rules = self.rules.clone();
        let composer = self.composer(space, &shortlist, self.price(space));
        let before = composer.gain(&rules);
        let outcome = self.compose(composer, &mut rules, &adopted, steps / 2);
        let improved = composer.gain(&rules) > before + LEAST_IMPROVEMENT;
        self.rules = rules;
        let theory = self.clauses(space, &self.rules);
        best.keep_better(space, theory.clone());
        outcome?;
        best.keep_better(space, space.sharpened(theory)?);

        self.cautious = None;
        if self.price(space) <= LEAST_PRICE {
            let mut rules = self.rules.clone();
            self.composer(space, &shortlist, CAUTIOUS_PRICE)
                .refit(&mut rules)?;
            best.keep_better(space, self.clauses(space, &rules));
            self.cautious = Some(rules);
        }

        let few = FEW_MISTAKES.max(space.examples.len() / NEARLY_EXACT_ONE_IN);
        if (1..=few).contains(&self.mistakes(&self.rules)) {
            let exacting = self.composer(space, &shortlist, EXACTING_PRICE);
            let mut rules = self.rules.clone();
            self.compose(exacting, &mut rules, &adopted, 0)?;
            best.keep_better(space, self.clauses(space, &rules));
        }
        Ok(Round {
            improved,
            refined: self.miner.progress() - refined,
            new_sets: self.pool.shortest.len() - sets,
        })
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
            noise: space.tolerated_noise(),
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
        odds.log2().max(LEAST_PRICE)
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
