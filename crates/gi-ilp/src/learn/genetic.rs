//! Genetic search for a clause.

use gi_core::internal::{random, threads};
use gi_core::{Budget, Learned, Learner, Stop};
use hashbrown::HashSet;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use super::classes::by_class;
use super::cover::{Found, Scope, cover_both_ways};
use super::hypothesis::Hypothesis;
use super::learner::{TheoryLearner, runaway_steps};
use super::mdl::Counts;
use super::refine::{Refiner, Statistic};
use super::space::{Id, Space, work_of};
use super::{LearnError, TheoryReport};
use crate::query::Goal;
use crate::task::Task;
use crate::theory::Theory;

/// Generations without a better clause, after which a search ends.
const PATIENCE: usize = 15;
/// The most literals in a clause that is seeded from an example.
const MAX_SEEDED: usize = 6;
/// The share of children that are seeded afresh, and the share that come of a crossover.
const SEEDING_RATE: f64 = 0.1;
const CROSSOVER_RATE: f64 = 0.4;
/// The share of mutations that add a literal, if the parent covers negatives.
const SPECIALISATION_RATE: f64 = 0.7;
/// Such a mutation tries a number of literals that is a power of two, with an exponent below this.
const TRY_DOUBLINGS: i32 = 10;
/// The chance that a crossover specialises stays within these bounds.
const LEAST_JOIN_CHANCE: f64 = 0.2;
const GREATEST_JOIN_CHANCE: f64 = 0.8;
/// The share of the second parent's literals that a specialising crossover takes.
const JOINED_SHARE: f64 = 0.7;
/// The share of the first parent's own literals that a generalising crossover keeps.
const UNSHARED_KEPT: f64 = 0.3;
/// The steps charged for a child that is dropped untested.
const REJECTION_STEPS: u64 = 100;
const DEFAULT_POPULATION: usize = 48;
const MAX_POPULATION: usize = 100_000;
const DEFAULT_GENERATIONS: usize = 100;

/// Genetic search, as in G-Net (Anglano, Giordana, Lo Bello and Saitta, 1998).
///
/// Clauses are seeded at random from positive examples. Parents are chosen by universal suffrage: a
/// random positive votes among the clauses that cover it, so that small disjuncts keep a niche. A
/// crossover specialises, by joining the parents' literals, when they cover negatives, and otherwise
/// generalises, by keeping the literals that they share. A mutation drops a literal, or adds the best
/// of a few drawn at random. Fitness is the bits that a clause saves on the labels.
///
/// It guarantees nothing, and costs a coverage test of every example for each child. The result
/// depends on the seed, and not on the threads. A step is about 10 ns of work.
/// Without a limit of the caller's, it stops after 70 billion steps, or two million for each
/// example if that is more.
///
/// ```
/// use gi_ilp::{Genetic, Learner, Task};
///
/// let task = Task::parse("p(a). p(b). q(b). q(c).", "t(b).", "t(a). t(c).")?;
/// let learned = Genetic::new().seed(7).learn(&task)?;
/// assert_eq!(learned.report.training.errors(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Genetic {
    population: usize,
    generations: usize,
    seed: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Default for Genetic {
    fn default() -> Self {
        Self {
            population: DEFAULT_POPULATION,
            generations: DEFAULT_GENERATIONS,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }
}

impl Genetic {
    /// The learner with 48 clauses, at most 100 generations, seed 0 and the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the clauses in a generation, from 2 to 100,000.
    #[must_use]
    pub fn population(self, population: usize) -> Self {
        Self { population, ..self }
    }

    /// Sets the most generations for each clause of the theory.
    #[must_use]
    pub fn generations(self, generations: usize) -> Self {
        Self {
            generations,
            ..self
        }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// `children_made` numbers the children of all searches, so that each has a random stream of its own.
    fn evolve(
        &self,
        scope: &Scope<'_>,
        root: &Hypothesis,
        children_made: &mut u64,
        best: &mut Option<Found>,
    ) -> Result<(), Stop> {
        let space = scope.space;
        let mut seen = HashSet::new();
        let mut idle = 0;
        let population = self.population.clamp(2, MAX_POPULATION);
        let mut pool = Pool {
            scope,
            root,
            positives: space.of_class(&scope.ids, true),
            individuals: Vec::new(),
        };
        for _ in 0..=self.generations {
            let children = threads::try_map_with(
                population,
                || (),
                |(), at| {
                    pool.breed(
                        &seen,
                        &mut random::stream(self.seed, *children_made + at as u64),
                    )
                },
            )?;
            *children_made += population as u64;
            idle += 1;
            let work = children.iter().map(|child| child.1).sum();
            for child in children
                .into_iter()
                .filter_map(|child| child.0)
                .filter(|child| seen.insert(child.hypothesis.fingerprint()))
            {
                if scope.offer(best, child.hypothesis.clone(), child.counts) {
                    idle = 0;
                }
                pool.individuals.push(child);
            }
            space.meter.spend(work)?;
            pool.thin_out(population);
            if idle > PATIENCE {
                break;
            }
        }
        Ok(())
    }
}

impl Learner<Task> for Genetic {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Genetic {
    fn learn_within(
        &self,
        task: &Task,
        budget: Budget,
    ) -> Result<Learned<Theory, TheoryReport>, LearnError> {
        let budget = budget.or_steps(runaway_steps(task));
        by_class(task, budget, |task, budget| {
            Space::new(task, &budget)?.learn(|space, best| {
                let root = space.root()?;
                let mut children_made = 0;
                let mut search = |scope: &Scope<'_>, found: &mut Option<Found>| {
                    self.evolve(scope, &root, &mut children_made, found)
                };
                cover_both_ways(space, &mut search, best)
            })
        })
    }
}

#[derive(Debug)]
struct Individual {
    hypothesis: Hypothesis,
    covered: Vec<Id>,
    counts: Counts,
    fitness: f64,
}

struct Pool<'a> {
    scope: &'a Scope<'a>,
    /// Every individual starts with the root's determinate goals, so their variables mean the same in all.
    root: &'a Hypothesis,
    positives: Vec<Id>,
    /// Fittest first.
    individuals: Vec<Individual>,
}

impl Pool<'_> {
    /// Makes and measures one child, unless it is known or not allowed. Returns the steps taken too.
    fn breed(
        &self,
        seen: &HashSet<u64>,
        rng: &mut impl Rng,
    ) -> Result<(Option<Individual>, u64), Stop> {
        let scope = self.scope;
        let space = self.scope.space;
        let mut refiner = space.refiner();
        let mut work = 0;
        let Some(voter) = scope
            .seed
            .as_ref()
            .map(|seed| seed.0)
            .or_else(|| self.positives.choose(rng).copied())
        else {
            return Ok((None, 0));
        };
        let hypothesis = match self
            .elect(voter, rng)
            .filter(|_| !rng.random_bool(SEEDING_RATE))
        {
            None => {
                let mut seeded = self.root.clone();
                for _ in 0..rng.random_range(1..=MAX_SEEDED) {
                    seeded = self.specialise(&seeded, &[voter], 1, &mut refiner, &mut work, rng)?;
                }
                seeded
            }
            Some(parent) if rng.random_bool(CROSSOVER_RATE) => {
                let other = self
                    .positives
                    .choose(rng)
                    .and_then(|&voter| self.elect(voter, rng));
                self.cross(parent, other.unwrap_or(parent), rng)
            }
            Some(parent) if parent.counts.negatives > 0 && rng.random_bool(SPECIALISATION_RATE) => {
                let tries = 1 << rng.random_range(0..TRY_DOUBLINGS);
                self.specialise(
                    &parent.hypothesis,
                    &parent.covered,
                    tries,
                    &mut refiner,
                    &mut work,
                    rng,
                )?
            }
            Some(parent) => {
                let dropped = parent.own_goals().choose(rng);
                self.assemble(parent.own_goals().filter(|&goal| Some(goal) != dropped))
            }
        };
        let within_room = hypothesis.open_variables() <= space.room(self.root);
        if seen.contains(&hypothesis.fingerprint()) || !within_room || !scope.admits(&hypothesis) {
            return Ok((None, work + REJECTION_STEPS));
        }
        let mut solver = space.solver();
        let covered = space.covered(&hypothesis, &scope.ids, &mut solver)?;
        let counts = space.count(&covered);
        let bits = space.language.bits(&hypothesis);
        // A clause that favours the negatives also shortens the labels, but is of no use.
        let fitness = scope.quality(
            if counts.precision() > scope.all.precision() {
                counts
            } else {
                Counts::default()
            },
            bits,
        );
        let child = (counts.positives > 0).then_some(Individual {
            hypothesis,
            covered,
            counts,
            fitness,
        });
        Ok((child, work + work_of(&solver, scope.ids.len())))
    }

    /// Universal suffrage: the fitter of two random clauses among those that cover `voter`.
    fn elect(&self, voter: Id, rng: &mut impl Rng) -> Option<&Individual> {
        let candidates: Vec<_> = self
            .individuals
            .iter()
            .filter(|individual| individual.covered.binary_search(&voter).is_ok())
            .collect();
        (!candidates.is_empty()).then(|| {
            candidates[rng
                .random_range(0..candidates.len())
                .min(rng.random_range(0..candidates.len()))]
        })
    }

    fn cross(&self, a: &Individual, b: &Individual, rng: &mut impl Rng) -> Hypothesis {
        let specialise = rng.random_bool(
            (2.0 - a.counts.precision() - b.counts.precision())
                .clamp(LEAST_JOIN_CHANCE, GREATEST_JOIN_CHANCE),
        );
        if specialise {
            self.assemble(
                a.own_goals()
                    .chain(b.own_goals().filter(|_| rng.random_bool(JOINED_SHARE))),
            )
        } else {
            self.assemble(a.own_goals().filter(|goal| {
                b.hypothesis.rule.body.contains(goal) || rng.random_bool(UNSHARED_KEPT)
            }))
        }
    }

    fn assemble<'g>(&self, goals: impl Iterator<Item = &'g Goal>) -> Hypothesis {
        let goals = self.root.rule.body.iter().cloned().chain(goals.cloned());
        Hypothesis {
            determinate: self.root.determinate.clone(),
            ..Hypothesis::assemble(&self.scope.space.language, goals)
        }
    }

    /// Adds the best, on `ids`, of `tries` random literals that cover some positive there.
    fn specialise(
        &self,
        parent: &Hypothesis,
        ids: &[Id],
        tries: usize,
        refiner: &mut Refiner<'_>,
        work: &mut u64,
        rng: &mut impl Rng,
    ) -> Result<Hypothesis, Stop> {
        let space = self.scope.space;
        let refinements = space.refine(parent, ids, Statistic::Roots, refiner)?;
        let catalog = &refinements.catalog;
        let tally = &refinements.tally;
        *work += refinements.work;
        let alive: Vec<_> = catalog
            .children()
            .map(|child| child.index)
            .filter(|&index| tally.covered(index).positives > 0)
            .collect();
        let merit = |&index: &usize| {
            tally.covered(index).positives as f64
                * (tally.covered(index).precision() / self.scope.all.precision()).ln()
        };
        let chosen = alive
            .sample(rng, tries)
            .copied()
            .max_by(|a, b| merit(a).total_cmp(&merit(b)));
        Ok(chosen.map_or_else(
            || parent.clone(),
            |index| parent.with(&space.language, catalog.goal(space, index)),
        ))
    }

    /// Keeps `size` individuals: first the fittest for each positive, then the fittest of the rest.
    fn thin_out(&mut self, size: usize) {
        self.individuals
            .sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let mut unrepresented: HashSet<Id> = self.positives.iter().copied().collect();
        let mut represents = |individual: &Individual| {
            individual
                .covered
                .iter()
                .filter(|id| unrepresented.remove(*id))
                .count()
                > 0
        };
        let (mut kept, rest): (Vec<_>, Vec<_>) = self
            .individuals
            .drain(..)
            .partition(|individual| represents(individual));
        kept.extend(rest);
        kept.truncate(size);
        kept.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        self.individuals = kept;
    }
}

impl Individual {
    fn own_goals(&self) -> impl Iterator<Item = &Goal> {
        self.hypothesis.rule.body[self.hypothesis.determinate.len()..].iter()
    }
}
