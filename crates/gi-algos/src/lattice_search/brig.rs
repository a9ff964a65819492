//! A randomised beam search for the border.

use std::collections::BTreeSet;

use gi_core::internal::random;
use gi_core::{Budget, Learned, Learner, Meter, Nfa, Partition, Sample, Stop};
use gi_lattice::Lattice;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::search::{LatticeReport, LatticeSearch, best_of, learn};
use super::space::{DEFAULT_STEPS, Space};
use crate::LearnError;

/// Once an element has a compatible derivative, no more than this many are tried.
const MAX_TRIES: usize = 256;
const MAX_WIDTH: usize = 1 << 12;
const DEFAULT_WIDTH: usize = 32;
const DEFAULT_PROPORTION: f64 = 0.5;

/// BRIG: go down the lattice with a beam of compatible automata, trying a random share of the
/// derivatives of each, until none can be merged further. The result is the smallest of those.
///
/// **Guarantees.** The result is consistent with the sample and in Lat(MCA), even when the budget
/// cuts the run short. After a finished run it is in the deterministic border, or in the border if
/// the search is not [`deterministic`](Self::deterministic). It is a heuristic: the result depends
/// on the seed, though not on the order of the rows.
///
/// **Costs.** Each derivative takes time linear in the sample, and the last ones are quadratic in
/// number. A step of the budget is one symbol read; a budget without limits gets 1.5 billion. It
/// fails past [`MAX_SEARCHED_STATES`](super::MAX_SEARCHED_STATES), which
/// [`SemiIncremental`](super::SemiIncremental) seldom reaches.
///
/// **Source.** Miclet and de Gentile (1994), as in sections 1.7 and 2.2.1 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{Brig, Learner, Sample};
///
/// let even_bs = Sample::from_strs(["", "a", "bb", "bba", "baab", "baaaba"], ["b", "ab", "aba"])?;
/// let nfa = Brig::new().seed(1).learn(&even_bs)?.model;
/// assert!(nfa.state_count() == 2 && nfa.accepts_str("abab"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Brig {
    width: usize,
    proportion: f64,
    deterministic: bool,
    seed: u64,
    budget: Budget,
}

impl Default for Brig {
    fn default() -> Self {
        Self {
            width: DEFAULT_WIDTH,
            proportion: DEFAULT_PROPORTION,
            deterministic: true,
            seed: 0,
            budget: Budget::unlimited(),
        }
    }
}

impl Brig {
    /// The learner, with its default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many automata the beam keeps, from 1 to 4,096; the deepest go first. The default is 32.
    #[must_use]
    pub fn width(mut self, width: usize) -> Self {
        self.width = width;
        self
    }

    /// Sets the share of an automaton's derivatives that is tried, from 0 to 1; the default is 0.5.
    /// That is never more than 256, but the tries go on until one is compatible.
    #[must_use]
    pub fn proportion(mut self, proportion: f64) -> Self {
        self.proportion = proportion;
        self
    }

    /// By default a deterministic merge follows each merge, so that the search stays among the DFAs
    /// of Lat(PTA). With `false` it covers all of Lat(MCA).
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

    /// Sets the budget. When it runs out, the result is the smallest automaton so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Adds some compatible derivatives of `element` to `next`, and returns whether it has any.
    fn expand(
        &self,
        space: &Space<'_>,
        element: &Partition,
        next: &mut BTreeSet<Partition>,
        rng: &mut impl Rng,
    ) -> Result<bool, Stop> {
        let pairs = element.block_count() * element.block_count().saturating_sub(1) / 2;
        let quota = ((pairs as f64 * self.proportion).ceil() as usize).min(MAX_TRIES);
        let mut has_derivative = false;
        for (tried, pair) in shuffled(pairs, rng).enumerate() {
            if has_derivative && tried >= quota {
                break;
            }
            let (earlier, later) = nth_pair(pair);
            let derivative = space.merge(element, earlier, later);
            if space.errors(&derivative)? == 0 {
                has_derivative = true;
                next.insert(derivative);
            }
        }
        Ok(has_derivative)
    }

    /// Keeps the deepest elements, and chooses at random among equally deep ones.
    fn narrow(&self, elements: BTreeSet<Partition>, rng: &mut impl Rng) -> Vec<Partition> {
        let mut beam = Vec::from_iter(elements);
        beam.shuffle(rng);
        beam.sort_by_key(Partition::block_count);
        beam.truncate(self.width);
        beam
    }
}

/// The pair at `index` in the order (0, 1), (0, 2), (1, 2), (0, 3) and so on.
fn nth_pair(index: usize) -> (usize, usize) {
    // The pairs that end in n start at n(n − 1) / 2; this solves that for n.
    let later = (1 + 8 * index).isqrt().div_ceil(2);
    (index - later * (later - 1) / 2, later)
}

/// The numbers below `count` in a random order, drawn as they are needed: Fisher and Yates's
/// shuffle, storing only the entries that have moved.
fn shuffled(count: usize, rng: &mut impl Rng) -> impl Iterator<Item = usize> {
    let mut moved = hashbrown::HashMap::new();
    (0..count).map(move |at| {
        let drawn = rng.random_range(at..count);
        let here = moved.get(&at).copied().unwrap_or(at);
        moved.insert(drawn, here).unwrap_or(drawn)
    })
}

impl LatticeSearch for Brig {
    fn search(
        &self,
        lattice: &Lattice,
        sample: &Sample,
        meter: &Meter,
    ) -> Result<Learned<Partition, Vec<Partition>>, LearnError> {
        LearnError::require(
            (1..=MAX_WIDTH).contains(&self.width),
            "the beam's width must be from 1 to 4096",
        )?;
        LearnError::require(
            (0.0..=1.0).contains(&self.proportion),
            "the proportion must be from 0 to 1",
        )?;
        let space = Space::new(lattice, sample, self.deterministic, meter)?;
        let mut rng = random::stream(self.seed, 0);
        let mut beam = vec![space.bottom()];
        let mut next = BTreeSet::new();
        let mut border = BTreeSet::new();
        let mut outcome = meter.check();
        while outcome.is_ok() && !beam.is_empty() {
            meter.report("states left", beam[0].block_count() as u64, None);
            outcome = beam.iter().try_for_each(|element| {
                if !self.expand(&space, element, &mut next, &mut rng)? {
                    border.insert(element.clone());
                }
                if next.len() > 2 * MAX_WIDTH {
                    next = BTreeSet::from_iter(self.narrow(std::mem::take(&mut next), &mut rng));
                }
                Ok(())
            });
            if outcome.is_ok() || !next.is_empty() {
                beam = self.narrow(std::mem::take(&mut next), &mut rng);
            }
        }
        let border = Vec::from_iter(border);
        Ok(Learned {
            model: best_of(lattice, &[&border[..], &beam].concat()),
            report: border,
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

impl Learner<Sample> for Brig {
    type Model = Nfa;
    type Report = LatticeReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, LatticeReport>, LearnError> {
        learn(self, sample)
    }
}
