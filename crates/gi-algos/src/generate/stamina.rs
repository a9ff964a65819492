//! Problems like those of the StaMinA competition.

use gi_core::internal::random;
use gi_core::{Alphabet, Budget, Dfa, Meter, Sample, Symbol};
use hashbrown::HashSet;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::error::GenerateError;
use super::forest_fire::ForestFire;
use super::problem::Problem;

const MAX_STATES: u64 = 1000;
const MAX_SYMBOLS: u64 = 1000;
const MAX_STRINGS: u64 = 1 << 22;
const MAX_TARGET_DRAWS: usize = 1000;
/// Draws in a row that may fail to give a wanted string.
const MAX_MISSES: usize = 100_000;

const DEFAULT_STATES: usize = 50;
const DEFAULT_TEST_SIZE: usize = 1500;
/// A graph is given up at this many times the wanted states, if it still minimises to too few.
const MAX_GROWTH: usize = 4;
/// The mean number of edits that make a negative string.
const MEAN_EDITS: f64 = 3.0;

/// Generates problems by the recipe of the StaMinA competition (Walkinshaw and others, 2013), whose
/// targets resemble models of software.
///
/// The target is a forest-fire graph with random symbols and labels, minimised. A positive string
/// is a random walk, which stops at an accepting state with probability 1 / (1 + 2 × outdegree). A
/// negative one is a positive one with a Poisson(3) number of edits. The classes alternate.
/// Training strings repeat as they are drawn; test strings are distinct, and none is trained on.
///
/// ```
/// use gi_algos::generate::Stamina;
/// use gi_algos::{Learner, Search};
///
/// let problem = Stamina::new(20, 4000).states(12).test_size(300).generate()?;
/// let dfa = Search::new().learn(&problem.train)?.model;
/// assert!(dfa.score(&problem.test).bcr() > Some(0.97));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stamina {
    states: usize,
    symbols: usize,
    train_size: usize,
    test_size: usize,
    seed: u64,
    budget: Budget,
}

impl Stamina {
    /// Problems over `symbols` symbols, from 2 to 1,000, with `train_size` training strings. The
    /// competition had 2 to 50 symbols, and some 10,000 strings at full density.
    pub fn new(symbols: usize, train_size: usize) -> Self {
        Self {
            states: DEFAULT_STATES,
            symbols,
            train_size,
            test_size: DEFAULT_TEST_SIZE,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }

    /// Sets the least number of states, from 2 to 1,000; the target may have a few more. The
    /// default is 50.
    #[must_use]
    pub fn states(mut self, states: usize) -> Self {
        self.states = states;
        self
    }

    /// Sets the number of test strings, which is 1,500 by default.
    #[must_use]
    pub fn test_size(mut self, size: usize) -> Self {
        self.test_size = size;
        self
    }

    /// Sets the seed, which is 0 by default. The target depends only on it and its own sizes.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. A step is one state added or one string drawn.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Draws the problem.
    pub fn generate(&self) -> Result<Problem, GenerateError> {
        GenerateError::check("number of states", self.states, 2, MAX_STATES)?;
        GenerateError::check("number of symbols", self.symbols, 2, MAX_SYMBOLS)?;
        GenerateError::check(
            "number of training strings",
            self.train_size,
            0,
            MAX_STRINGS,
        )?;
        GenerateError::check("number of test strings", self.test_size, 0, MAX_STRINGS)?;
        let meter = self.budget.start();
        let target = self.target(&meter)?;
        let mut rng = random::stream(self.seed, 1);
        let mut seen = HashSet::new();
        let mut draw = |size, must_be_new: bool| {
            let mut sample = Sample::new(target.alphabet().clone());
            let mut misses = 0;
            while sample.len() < size {
                meter.spend(1).map_err(GenerateError::Stopped)?;
                let label = sample.len() % 2 == 0;
                let mut word = walk(&target, &mut rng);
                if !label {
                    edit(&mut word, self.symbols, &mut rng);
                }
                if target.accepts_symbols(&word) == label
                    && (seen.insert(word.clone()) || !must_be_new)
                {
                    sample.push(&word, label)?;
                    misses = 0;
                } else if misses == MAX_MISSES {
                    return Err(GenerateError::NotFound("further string of this target"));
                } else {
                    misses += 1;
                }
            }
            Ok(sample)
        };
        let train = draw(self.train_size, false)?;
        let test = draw(self.test_size, true)?;
        Ok(Problem {
            target,
            train,
            test,
        })
    }

    fn target(&self, meter: &Meter) -> Result<Dfa, GenerateError> {
        let alphabet = Alphabet::new(0..self.symbols);
        let mut rng = random::stream(self.seed, 0);
        for _ in 0..MAX_TARGET_DRAWS {
            let mut graph = ForestFire::new(self.symbols);
            while graph.state_count() < MAX_GROWTH * self.states {
                graph.grow(&mut rng);
                meter.spend(1).map_err(GenerateError::Stopped)?;
                if graph.state_count() < self.states {
                    continue;
                }
                let target = graph.to_dfa(&alphabet).minimize();
                if target.state_count() >= self.states {
                    return Ok(target);
                }
            }
        }
        Err(GenerateError::NotFound("target of this size"))
    }
}

/// A random walk through a trimmed automaton.
fn walk(target: &Dfa, rng: &mut impl Rng) -> Vec<Symbol> {
    let mut state = target.initial_state();
    let mut word = Vec::new();
    loop {
        let edges = target.edges(state);
        let stops = target.is_accepting(state) && rng.random_range(0..=2 * edges.len()) == 0;
        let Some(&(symbol, next)) = edges.choose(rng).filter(|_| !stops) else {
            return word;
        };
        word.push(symbol);
        state = next;
    }
}

/// Makes a Poisson number of insertions, substitutions and deletions.
fn edit(word: &mut Vec<Symbol>, symbols: usize, rng: &mut impl Rng) {
    // The number of uniform draws whose product stays above e^-mean is Poisson.
    let mut product: f64 = rng.random();
    while product > (-MEAN_EDITS).exp() {
        let symbol = Symbol::from_index(rng.random_range(0..symbols));
        // An empty word can only take an insertion.
        let kinds = if word.is_empty() { 1 } else { 3 };
        match rng.random_range(0..kinds) {
            0 => word.insert(rng.random_range(0..=word.len()), symbol),
            1 => {
                let at = rng.random_range(0..word.len());
                word[at] = symbol;
            }
            _ => {
                word.remove(rng.random_range(0..word.len()));
            }
        }
        product *= rng.random::<f64>();
    }
}
