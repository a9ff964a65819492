//! The problems of the Abbadingo One competition.

use gi_core::internal::random;
use gi_core::{Alphabet, Budget, Dfa, Meter, Sample, StateId, Symbol, Transition};
use gi_lattice::structural_completeness;
use hashbrown::HashSet;
use rand::{Rng, RngExt};

use super::error::GenerateError;
use super::problem::Problem;

const MAX_TARGET_STATES: u64 = 1 << 14;
const MAX_STRINGS: u64 = 1 << 24;
const MAX_TARGET_DRAWS: usize = 100_000;
const MAX_SAMPLE_DRAWS: usize = 1_000;
const DEFAULT_TEST_SIZE: u64 = 1800;
const STRINGS_BETWEEN_CHECKS: usize = 1 << 12;
/// How far the longest string is above 2·log₂n, and the target's depth below it.
const LENGTH_MARGIN: u32 = 3;
const DEPTH_MARGIN: u32 = 2;

/// Generates problems as the Abbadingo One competition did (Lang, Pearlmutter and Price, 1998).
///
/// For a nominal size of n states, the target has 5n/4 states with random transitions on `0` and
/// `1` and random labels. It is cut to its reachable states and minimised, which leaves about n,
/// and redrawn until its depth is 2·log₂n − 2. Strings are drawn uniformly, without replacement,
/// from those of at most 2·log₂n + 3 symbols.
///
/// ```
/// use gi_algos::generate::Abbadingo;
/// use gi_algos::{Edsm, Learner};
///
/// let problem = Abbadingo::new(16, 1500).test_size(400).seed(1).generate()?;
/// let dfa = Edsm::new().learn(&problem.train)?.model;
/// assert!(dfa.score(&problem.test).accuracy() > Some(0.99));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Abbadingo {
    states: usize,
    train_size: usize,
    test_size: Option<usize>,
    structurally_complete: bool,
    seed: u64,
    budget: Budget,
}

impl Abbadingo {
    /// Problems with a target of about `states` states, from 2 to 16,384, and `train_size` training
    /// strings.
    pub fn new(states: usize, train_size: usize) -> Self {
        Self {
            states,
            train_size,
            test_size: None,
            structurally_complete: false,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }

    /// Sets the number of test strings. By default it is 1,800, or as many as training leaves.
    #[must_use]
    pub fn test_size(mut self, size: impl Into<Option<usize>>) -> Self {
        self.test_size = size.into();
        self
    }

    /// Redraws the training strings until the positive ones use every transition of the trimmed
    /// target, and end in each of its accepting states.
    #[must_use]
    pub fn structurally_complete(mut self, required: bool) -> Self {
        self.structurally_complete = required;
        self
    }

    /// Sets the seed, which is 0 by default. The target depends only on it and the size.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the budget. A step is one draw of a target or of the strings.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Draws the problem.
    pub fn generate(&self) -> Result<Problem, GenerateError> {
        GenerateError::check("number of states", self.states, 2, MAX_TARGET_STATES)?;
        // ⌊2·log₂n⌋, without rounding errors.
        let twice_log = self.states.pow(2).ilog2();
        let string_count = (1u64 << (twice_log + LENGTH_MARGIN + 1)) - 1;
        GenerateError::check(
            "number of training strings",
            self.train_size,
            0,
            string_count.min(MAX_STRINGS),
        )?;
        let room = (string_count - self.train_size as u64).min(MAX_STRINGS);
        let test_size = self
            .test_size
            .unwrap_or(room.min(DEFAULT_TEST_SIZE) as usize);
        GenerateError::check("number of test strings", test_size, 0, room)?;
        let longest = (twice_log + LENGTH_MARGIN) as usize;
        GenerateError::check_memory(self.train_size + test_size, longest)?;

        let meter = self.budget.start();
        let target = self.target(
            twice_log.saturating_sub(DEPTH_MARGIN).max(1) as usize,
            &meter,
        )?;
        let useful = target.trim();
        let mut rng = random::stream(self.seed, 1);
        for _ in 0..MAX_SAMPLE_DRAWS {
            meter.spend(1).map_err(GenerateError::Stopped)?;
            let mut strings = StringSampler {
                target: &target,
                string_count,
                taken: HashSet::new(),
                meter: &meter,
            };
            let train = strings.draw(self.train_size, &mut rng)?;
            if !self.structurally_complete || is_complete(&useful, &train) {
                let test = strings.draw(test_size, &mut rng)?;
                return Ok(Problem {
                    target,
                    train,
                    test,
                });
            }
        }
        Err(GenerateError::NotFound(
            "structurally complete sample of this size",
        ))
    }

    fn target(&self, depth: usize, meter: &Meter) -> Result<Dfa, GenerateError> {
        let alphabet = Alphabet::new([0, 1]);
        let size = self.states * 5 / 4;
        let mut rng = random::stream(self.seed, 0);
        for _ in 0..MAX_TARGET_DRAWS {
            meter.spend(1).map_err(GenerateError::Stopped)?;
            let accepting: Vec<StateId> = StateId::range(size).filter(|_| rng.random()).collect();
            let transitions = StateId::range(size)
                .flat_map(|from| alphabet.symbols().map(move |symbol| (from, symbol)))
                .map(|(from, symbol)| {
                    Transition::new(from, symbol, StateId::new(rng.random_range(0..size as u32)))
                });
            let drawn = Dfa::new(
                alphabet.clone(),
                size,
                StateId::new(0),
                accepting,
                transitions,
            )
            .expect("each state has one transition in range for each symbol");
            // Minimising never deepens, so shallow draws are dropped before it.
            if depth_of(&drawn) < depth {
                continue;
            }
            let target = drawn
                .minimize()
                .complete()
                .expect("a target is far below the limit on transitions");
            if depth_of(&target) == depth {
                return Ok(target.renumber());
            }
        }
        Err(GenerateError::NotFound("target of the required depth"))
    }
}

/// The length of the longest among the shortest words that reach each state.
fn depth_of(dfa: &Dfa) -> usize {
    let mut depths = vec![None; dfa.state_count()];
    depths[dfa.initial_state().index()] = Some(0);
    for state in dfa.as_nfa().reachable_states() {
        let next = depths[state.index()].map(|depth| depth + 1);
        for &(_, target) in dfa.edges(state) {
            depths[target.index()] = depths[target.index()].or(next);
        }
    }
    depths.into_iter().flatten().max().unwrap_or(0)
}

fn is_complete(target: &Dfa, sample: &Sample) -> bool {
    structural_completeness(target.as_nfa(), sample, &Budget::unlimited())
        .expect("the check of a DFA fails only when its budget runs out")
        .is_complete()
}

/// Draws distinct strings. A string is a number in binary, less its leading 1.
struct StringSampler<'a> {
    target: &'a Dfa,
    string_count: u64,
    taken: HashSet<u64>,
    meter: &'a Meter,
}

impl StringSampler<'_> {
    fn draw(&mut self, size: usize, rng: &mut impl Rng) -> Result<Sample, GenerateError> {
        let mut sample = Sample::new(self.target.alphabet().clone());
        let mut word = Vec::new();
        while sample.len() < size {
            let number = rng.random_range(1..=self.string_count);
            if self.taken.insert(number) {
                word.clear();
                word.extend(
                    (0..number.ilog2())
                        .rev()
                        .map(|bit| Symbol::new((number >> bit & 1) as u32)),
                );
                sample.push(&word, self.target.accepts_symbols(&word))?;
                if sample.len().is_multiple_of(STRINGS_BETWEEN_CHECKS) {
                    self.meter.check().map_err(GenerateError::Stopped)?;
                }
            }
        }
        Ok(sample)
    }
}
