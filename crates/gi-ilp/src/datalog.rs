//! Bottom-up evaluation of stratified Datalog with comparisons.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use gi_core::internal::DisjointSets;
use gi_core::{Budget, Stop};
use hashbrown::{HashMap, HashSet};

use crate::query::{Arg, Args, Goal, Kind, Plan, Rule, Shape};
use crate::solve::{Gauge, Solver};
use crate::store::{Database, Pred, Relation, Tuple};

/// The most facts that rules may derive for one predicate.
pub const MAX_DERIVED_FACTS: usize = 20_000_000;

/// The steps that one pass of one rule, or one test of an example, may take when the budget limits
/// neither time nor steps.
pub const DEFAULT_EVALUATION_STEPS: u64 = 100_000_000_000;

/// The gauge for evaluating rules within `budget`, or else within the default.
pub(crate) fn evaluation_gauge(budget: &Budget) -> Gauge {
    Gauge::start(&budget.clone().or_steps(DEFAULT_EVALUATION_STEPS))
}

/// Why what some rules derive is not known.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Underivable {
    /// They derive more than [`MAX_DERIVED_FACTS`].
    TooManyFacts,
    /// This predicate is called, and its rule builds new terms.
    BuildsTerms(Pred),
    /// This predicate depends on its own negation.
    NegatesItself(Pred),
    Stopped(Stop),
}

impl From<Stop> for Underivable {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Rules in the order that they can be evaluated in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    strata: Vec<Stratum>,
}

#[derive(Clone, Debug, Default)]
struct Stratum {
    /// Every rule as it stands.
    first_round: Vec<Derivation>,
    /// For each recursive goal, by its predicate: its rule with that goal reading only the latest facts.
    later_rounds: BTreeMap<Pred, Vec<Derivation>>,
}

#[derive(Clone, Debug)]
struct Derivation {
    pred: Pred,
    head: Args,
    plan: Plan,
    /// The predicates of its stratum that it reads in full.
    reads: Vec<Pred>,
}

impl Pred {
    /// Where the facts of the latest round are kept. No vocabulary grows that far.
    fn latest(self) -> Self {
        Self(self.0 | 1 << 31)
    }
}

impl Rule {
    /// The body, with the variables that nothing binds ranging over all constants.
    pub(crate) fn as_generator(&self) -> Self {
        let (_, bound) = self.unbound_variables(vec![false; self.vars]);
        let open = self
            .head
            .iter()
            .filter(|arg| arg.var().is_some_and(|var| !bound[var.index()]));
        let domains = open.map(|&arg| Goal::new(Kind::Fact(Pred::CONSTANTS), [arg]));
        Self {
            head: Args::new(),
            body: self.body.iter().cloned().chain(domains).collect(),
            vars: self.vars,
        }
    }

    /// Whether it may make terms that no fact has, and so cannot be evaluated bottom-up.
    pub(crate) fn builds_terms(&self) -> bool {
        self.body
            .iter()
            .any(|goal| matches!(goal.kind, Kind::Unpack(_)))
            && self.unrestricted_variables() > 0
    }

    /// Whether all that it derives can be stored before it is asked for.
    pub(crate) fn is_storable(&self) -> bool {
        !self.builds_terms() && !self.is_product()
    }

    /// Whether the head pairs variables that no facts join. Such a relation is too large to store unasked.
    fn is_product(&self) -> bool {
        let mut joined = DisjointSets::default();
        joined.grow(self.vars);
        let joins = |kind| matches!(kind, Kind::Fact(_) | Kind::Unpack(_) | Kind::EQUAL);
        for goal in self.body.iter().filter(|goal| joins(goal.kind)) {
            for (one, other) in goal.vars().zip(goal.vars().skip(1)) {
                let one = joined.find_mut(one.index());
                let other = joined.find_mut(other.index());
                joined.union(one, other);
            }
        }
        let mut parts = self
            .head
            .iter()
            .filter_map(|arg| Some(joined.find(arg.var()?.index())));
        parts
            .next()
            .is_some_and(|first| parts.any(|other| other != first))
    }

    /// How many variables of [`as_generator`](Self::as_generator) range over all constants.
    pub(crate) fn unrestricted_variables(&self) -> usize {
        let generator = self.as_generator();
        let heads: HashSet<Arg> = generator.body[self.body.len()..]
            .iter()
            .map(|goal| goal.args[0])
            .collect();
        heads.len() + generator.unbound_variables(vec![false; self.vars]).0.len()
    }
}

impl Program {
    /// Orders `rules`, or returns a predicate that depends on its own negation.
    pub(crate) fn new(rules: &[(Pred, Rule)]) -> Result<Self, Pred> {
        let mut levels: HashMap<Pred, usize> = rules.iter().map(|(pred, _)| (*pred, 0)).collect();
        let mut changed = true;
        while changed {
            changed = false;
            for (pred, goal) in rules
                .iter()
                .flat_map(|(pred, rule)| rule.body.iter().map(move |goal| (pred, goal)))
            {
                let below = goal.kind.pred().and_then(|used| levels.get(&used));
                let least = below.map_or(0, |level| {
                    level + usize::from(matches!(goal.kind, Kind::Absent(_)))
                });
                if least > levels.len() {
                    return Err(*pred);
                }
                if least > levels[pred] {
                    levels.insert(*pred, least);
                    changed = true;
                }
            }
        }
        let mut strata = vec![Stratum::default(); levels.values().max().map_or(0, |top| top + 1)];
        for (pred, rule) in rules {
            let stratum = &mut strata[levels[pred]];
            let generator = rule.as_generator();
            let derivation = |body: &Rule, reads| Derivation {
                pred: *pred,
                head: rule.head.clone(),
                plan: Plan::new(body, Shape::Split),
                reads,
            };
            stratum.first_round.push(derivation(&generator, Vec::new()));
            let recursive = |(at, goal): (usize, &Goal)| {
                Some((
                    at,
                    goal.kind
                        .pred()
                        .filter(|used| levels.get(used) == levels.get(pred))?,
                ))
            };
            let recursive: Vec<_> = generator
                .body
                .iter()
                .enumerate()
                .filter_map(recursive)
                .collect();
            for &(at, used) in &recursive {
                let mut variant = generator.clone();
                variant.body[at].kind = Kind::Fact(used.latest());
                let others = recursive
                    .iter()
                    .filter(|other| other.0 != at)
                    .map(|other| other.1)
                    .collect();
                stratum
                    .later_rounds
                    .entry(used)
                    .or_default()
                    .push(derivation(&variant, others));
            }
        }
        Ok(Self { strata })
    }

    /// Adds to `database` all that the rules derive, by semi-naive evaluation.
    pub(crate) fn saturate(
        &self,
        database: &mut Database,
        solver: &mut Solver<'_>,
    ) -> Result<(), Underivable> {
        for stratum in &self.strata {
            let mut known: BTreeMap<Pred, HashSet<Tuple>> = BTreeMap::new();
            for derivation in &stratum.first_round {
                let given = || {
                    database
                        .relation(derivation.pred)
                        .into_iter()
                        .flat_map(|rows| rows.rows().map(Tuple::from_slice))
                };
                known
                    .entry(derivation.pred)
                    .or_insert_with(|| given().collect());
            }
            // Indexing a relation takes its whole size, so it waits until a rule reads it.
            let mut derivations = Vec::from_iter(&stratum.first_round);
            let mut outdated = BTreeSet::new();
            while !derivations.is_empty() {
                for &pred in derivations.iter().flat_map(|derivation| &derivation.reads) {
                    if outdated.remove(&pred) {
                        database.set_relation(pred, relation_of(known[&pred].iter()));
                    }
                }
                let mut latest: BTreeMap<Pred, Vec<Tuple>> = BTreeMap::new();
                for derivation in derivations.drain(..) {
                    let pred = derivation.pred;
                    derivation.run(
                        database,
                        solver,
                        known.entry(pred).or_default(),
                        latest.entry(pred).or_default(),
                    )?;
                }
                for (&pred, facts) in latest.iter().filter(|(_, facts)| !facts.is_empty()) {
                    outdated.insert(pred);
                    if let Some(woken) = stratum.later_rounds.get(&pred) {
                        database.set_relation(pred.latest(), relation_of(facts.iter()));
                        derivations.extend(woken);
                    }
                }
            }
            stratum
                .later_rounds
                .keys()
                .for_each(|pred| database.set_relation(pred.latest(), None));
            outdated
                .into_iter()
                .for_each(|pred| database.set_relation(pred, relation_of(known[&pred].iter())));
        }
        Ok(())
    }
}

impl Derivation {
    fn run(
        &self,
        database: &Database,
        solver: &mut Solver<'_>,
        known: &mut HashSet<Tuple>,
        latest: &mut Vec<Tuple>,
    ) -> Result<(), Underivable> {
        solver.for_each(&self.plan, database, &[], &mut |values| {
            let fact: Tuple = self.head.iter().map(|arg| arg.value(values)).collect();
            if !known.contains(&fact) {
                known.insert(fact.clone());
                latest.push(fact);
            }
            if known.len() > MAX_DERIVED_FACTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if known.len() > MAX_DERIVED_FACTS {
            Err(Underivable::TooManyFacts)
        } else {
            Ok(())
        }
    }
}

/// The relation of `tuples`, in any order, if there are any.
pub(crate) fn relation_of<'a>(tuples: impl Iterator<Item = &'a Tuple>) -> Option<Relation> {
    let mut tuples = tuples.peekable();
    let arity = tuples.peek()?.len();
    Some(Relation::new(arity, tuples.flatten().copied().collect()))
}
