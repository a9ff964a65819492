//! Grammatical inference by genetic search.

use gi_core::internal::random;
use gi_core::{Budget, Learned, Learner, Meter, Nfa, Partition, Sample, StateId, Stop};
use gi_lattice::Lattice;
use rand::{Rng, RngExt};

use super::search::{LatticeReport, LatticeSearch, best_of, learn};
use super::space::{DEFAULT_STEPS, Space};
use crate::LearnError;

const DEFAULT_POPULATION: usize = 50;
const DEFAULT_EVALUATIONS: usize = 10_000;
const DEFAULT_CROSSOVER_RATE: f64 = 0.2;
const DEFAULT_MUTATION_RATE: f64 = 0.8;
const DEFAULT_DESCENT_RATE: f64 = 0.6;
const MAX_POPULATION: usize = 1 << 12;
/// A population that has not improved for this many generations is replaced by a new one.
const MAX_STALLED_GENERATIONS: usize = 12;

/// GIG: evolve partitions towards compatible automata with few states.
///
/// Each generation keeps its best, selects parents by tournament, and applies two operators. A
/// *crossover* picks a block in each parent, and makes their union a block of both children. A
/// *mutation* moves one state to another block or a new one or, as a *descent*, merges two blocks.
/// Fewer accepted negatives is fitter, and then fewer states. A population that stalls starts anew.
///
/// **Guarantees.** The result is consistent with the sample and in Lat(MCA), even when the budget
/// cuts the run short. It is a heuristic: the result need not be in the border, and depends on the
/// seed, though not on the order of the rows.
///
/// **Costs.** Each of the [`evaluations`](Self::evaluations) takes time linear in the sample. A step
/// of the budget is one symbol read; a budget without limits gets 1.5 billion. It fails past
/// [`MAX_SEARCHED_STATES`](super::MAX_SEARCHED_STATES), which
/// [`SemiIncremental`](super::SemiIncremental) seldom reaches.
///
/// **Source.** Dupont (1994), as in section 2.2.3 of Dupont and Miclet (1998), which names the three
/// rates but does not define the operators.
///
/// ```
/// use gi_algos::{Gig, Learner, Sample};
///
/// let even_bs = Sample::from_strs(["", "a", "bb", "bba", "baab", "baaaba"], ["b", "ab", "aba"])?;
/// let nfa = Gig::new().evaluations(2000).learn(&even_bs)?.model;
/// assert!(nfa.state_count() == 2 && nfa.accepts_str("abab"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gig {
    population: usize,
    evaluations: usize,
    crossover_rate: f64,
    mutation_rate: f64,
    descent_rate: f64,
    deterministic: bool,
    seed: u64,
    budget: Budget,
}

impl Default for Gig {
    fn default() -> Self {
        Self {
            population: DEFAULT_POPULATION,
            evaluations: DEFAULT_EVALUATIONS,
            crossover_rate: DEFAULT_CROSSOVER_RATE,
            mutation_rate: DEFAULT_MUTATION_RATE,
            descent_rate: DEFAULT_DESCENT_RATE,
            deterministic: true,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }
}

/// In a deterministic search the genes are kept apart from their deterministic merge, which would
/// undo any mutation that splits a block.
#[derive(Clone)]
struct Individual {
    genes: Partition,
    element: Partition,
    errors: usize,
}

impl Individual {
    fn new(space: &Space<'_>, genes: Partition) -> Result<Self, Stop> {
        let element = space.close(genes.clone());
        Ok(Self {
            errors: space.errors(&element)?,
            genes,
            element,
        })
    }

    fn cost(&self) -> (usize, usize) {
        (self.errors, self.element.block_count())
    }
}

impl Gig {
    /// The learner, with its default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the size of the population, from 2 to 4,096. The default is 50.
    #[must_use]
    pub fn population(mut self, size: usize) -> Self {
        self.population = size;
        self
    }

    /// Sets e_max, the number of individuals to breed in all. The default is 10,000.
    #[must_use]
    pub fn evaluations(mut self, count: usize) -> Self {
        self.evaluations = count;
        self
    }

    /// Sets p_c, the probability that two parents are crossed. The default is 0.2.
    #[must_use]
    pub fn crossover_rate(mut self, rate: f64) -> Self {
        self.crossover_rate = rate;
        self
    }

    /// Sets p_m, the probability that a child mutates. The default is 0.8.
    #[must_use]
    pub fn mutation_rate(mut self, rate: f64) -> Self {
        self.mutation_rate = rate;
        self
    }

    /// Sets p_d, the probability that a mutation is a descent. The default is 0.6.
    #[must_use]
    pub fn descent_rate(mut self, rate: f64) -> Self {
        self.descent_rate = rate;
        self
    }

    /// By default a partition stands for its deterministic merge, so that the search stays among
    /// the DFAs of Lat(PTA). With `false` it covers all of Lat(MCA).
    #[must_use]
    pub fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Sets the seed, which is 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. When it runs out, the result is the best automaton so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The structural crossover: the union of the blocks of `state_a` in `a` and of `state_b` in `b`
    /// becomes a block of each, and the other blocks lose those states.
    pub fn crossover(
        a: &Partition,
        state_a: StateId,
        b: &Partition,
        state_b: StateId,
    ) -> [Partition; 2] {
        let is_with = |partition: &Partition, state, other| {
            partition
                .block_of(state)
                .is_some_and(|block| partition.block_of(other) == Some(block))
        };
        let is_outside = |state| !is_with(a, state, state_a) && !is_with(b, state, state_b);
        [a, b].map(|parent| {
            let states = StateId::range(parent.state_count());
            Partition::from_keys(
                states.map(|state| parent.block_of(state).filter(|_| is_outside(state))),
            )
        })
    }

    /// The structural mutation: `state` moves to `block`, or to a new one if there is no such block.
    pub fn mutate(partition: &Partition, state: StateId, block: StateId) -> Partition {
        let states = StateId::range(partition.state_count()).zip(partition.as_slice());
        Partition::from_keys(states.map(|(other, &old)| if other == state { block } else { old }))
    }

    fn mutant(&self, genes: &Partition, parent: &Individual, rng: &mut impl Rng) -> Partition {
        if rng.random_bool(self.descent_rate) {
            // Blocks that the deterministic merge joins anyway are not worth merging.
            let least_states = parent.element.least_states();
            let mut block = || {
                genes.as_slice()
                    [least_states[lesser_of_two(least_states.len(), rng).index()].index()]
            };
            return genes.merge_blocks(block(), block());
        }
        let block = if rng.random() {
            StateId::from_index(genes.block_count())
        } else {
            lesser_of_two(genes.block_count(), rng)
        };
        Self::mutate(genes, lesser_of_two(genes.state_count(), rng), block)
    }

    fn breed(
        &self,
        space: &Space<'_>,
        parents: &[Individual],
        rng: &mut impl Rng,
    ) -> Result<Vec<Individual>, Stop> {
        // Parents are sorted, so the lesser of two positions wins a tournament.
        let mut children = vec![parents[0].clone()];
        while children.len() < self.population {
            let pair = [(); 2].map(|()| &parents[lesser_of_two(parents.len(), rng).index()]);
            let mut genes = pair.map(|parent| parent.genes.clone());
            if rng.random_bool(self.crossover_rate) {
                let a = lesser_of_two(genes[0].state_count(), rng);
                let b = lesser_of_two(genes[0].state_count(), rng);
                genes = Self::crossover(&genes[0], a, &genes[1], b);
            }
            for (genes, parent) in genes.into_iter().zip(pair) {
                let genes = if rng.random_bool(self.mutation_rate) {
                    self.mutant(&genes, parent, rng)
                } else {
                    genes
                };
                children.push(if genes == parent.genes {
                    parent.clone()
                } else {
                    Individual::new(space, genes)?
                });
            }
        }
        children.truncate(self.population);
        children.sort_by_key(Individual::cost);
        Ok(children)
    }

    /// Evolves populations one after another, and keeps the best element of each in `best_elements`.
    fn evolve(
        &self,
        space: &Space<'_>,
        start: Partition,
        best_elements: &mut Vec<Partition>,
    ) -> Result<(), Stop> {
        let mut rng = random::stream(self.seed, 0);
        let initial = Individual::new(space, start)?;
        let mut population = Vec::new();
        let mut stalled = MAX_STALLED_GENERATIONS;
        for _ in 0..self.evaluations.div_ceil(self.population) {
            if stalled == MAX_STALLED_GENERATIONS {
                population = vec![initial.clone()];
                stalled = 0;
                best_elements.push(initial.element.clone());
            }
            let before = population[0].cost();
            population = self.breed(space, &population, &mut rng)?;
            if population[0].cost() < before {
                stalled = 0;
            } else {
                stalled += 1;
            }
            best_elements.pop();
            best_elements.push(population[0].element.clone());
            if population[0].element.block_count() <= 1 {
                break;
            }
        }
        Ok(())
    }
}

/// The lesser of two random numbers below `count`. Early states matter most: they have most strings.
fn lesser_of_two(count: usize, rng: &mut impl Rng) -> StateId {
    StateId::from_index(rng.random_range(0..count).min(rng.random_range(0..count)))
}

impl LatticeSearch for Gig {
    fn search(
        &self,
        lattice: &Lattice,
        sample: &Sample,
        meter: &Meter,
    ) -> Result<Learned<Partition, Vec<Partition>>, LearnError> {
        let rates = [self.crossover_rate, self.mutation_rate, self.descent_rate];
        LearnError::require(
            rates.iter().all(|rate| (0.0..=1.0).contains(rate)),
            "a rate must be from 0 to 1",
        )?;
        let is_population = (2..=MAX_POPULATION).contains(&self.population);
        LearnError::require(is_population, "the population must be from 2 to 4096")?;
        let space = Space::new(lattice, sample, self.deterministic, meter)?;
        let mut best_elements = Vec::new();
        let outcome = if lattice.state_count() > 1 {
            self.evolve(&space, lattice.bottom(), &mut best_elements)
        } else {
            meter.check()
        };
        Ok(Learned {
            model: best_of(lattice, &best_elements),
            report: best_elements,
            stop: Stop::of(outcome),
        })
    }

    fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    fn own_budget(&self) -> Budget {
        self.budget.clone().or_steps(DEFAULT_STEPS)
    }
}

impl Learner<Sample> for Gig {
    type Model = Nfa;
    type Report = LatticeReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, LatticeReport>, LearnError> {
        learn(self, sample)
    }
}
