//! The semi-incremental procedure.

use gi_core::{Budget, Dfa, Learned, Learner, Meter, Nfa, Sample, Stop, Symbol};
use gi_lattice::{Lattice, extend_by_branches};

use super::search::LatticeSearch;
use super::space::DEFAULT_STEPS;
use crate::LearnError;

/// What setting a search up costs for each symbol of the alphabet, in steps.
const STEPS_PER_NAME: usize = 64;
const DEFAULT_PASSES: usize = 8;

/// The semi-incremental procedure: take the positive strings in standard order, and for each that
/// is not accepted yet, add it to the automaton and search the small lattice of the result. All the
/// negatives are used from the start.
///
/// A pass never undoes a merge, so one that only a later string refutes spoils the result. Further
/// [`passes`](Self::passes) therefore start from just the strings that had to be added so far, all
/// together, and the smallest result is kept.
///
/// The search is [`Rig`](super::Rig), [`Brig`](super::Brig), [`Gig`](super::Gig) or a
/// [`LatticeSearch`] of your own.
///
/// **Guarantees.** The result is consistent with the sample, even when the budget cuts the run
/// short, and does not depend on the order of the rows. It is a heuristic, and the result can lie
/// outside Lat(MCA).
///
/// **Costs.** One search for each batch that is not accepted, in a lattice as large as the automaton
/// and that batch. Steps and limits are the search's; a budget without limits gets 1.5 billion steps.
///
/// **Source.** Dupont (1994), as in section 2.3 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{Brig, Learner, Sample, SemiIncremental};
///
/// let sample = Sample::from_strs((0..200).map(|n| "ab".repeat(n)), ["a", "b", "aa", "aab", "abb"].map(String::from))?;
/// let learned = SemiIncremental::new(Brig::new()).learn(&sample)?;
/// assert!(learned.model.state_count() == 2 && learned.report.largest_lattice < 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SemiIncremental<S> {
    search: S,
    batch: usize,
    passes: usize,
    budget: Budget,
}

/// What [`SemiIncremental`] has to say about a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SemiIncrementalReport {
    /// How many times it went through the positive strings.
    pub passes: usize,
    /// How many lattices were searched in all.
    pub searches: usize,
    /// The most states in the base of one of those.
    pub largest_lattice: usize,
}

impl<S: LatticeSearch> SemiIncremental<S> {
    /// The procedure around `search`, with the budget of `search` for the whole run.
    pub fn new(search: S) -> Self {
        Self {
            budget: search.own_budget(),
            search,
            batch: 1,
            passes: DEFAULT_PASSES,
        }
    }

    /// Sets how many strings are added before each search; at least 1, which is the default.
    #[must_use]
    pub fn batch(mut self, size: usize) -> Self {
        self.batch = size;
        self
    }

    /// Sets the most passes. The default is 8, and 1 gives the report's procedure. They end sooner
    /// if one adds no string, or would start from more than [`LatticeSearch::affordable_states`].
    #[must_use]
    pub fn passes(mut self, count: usize) -> Self {
        self.passes = count;
        self
    }

    /// Sets the budget. When it runs out, the strings that are left are added without a search.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// An automaton for exactly the old language and `words`.
    fn extend(&self, nfa: &Nfa, words: &[&[Symbol]]) -> Result<Nfa, LearnError> {
        let names = words
            .iter()
            .map(|word| word.iter().map(|&symbol| &nfa.alphabet()[symbol]));
        let extended = extend_by_branches(nfa, names)?;
        // A DFA with branches determinises to no more states than it has.
        let stays_deterministic = self.search.is_deterministic() && nfa.is_deterministic();
        Ok(if stays_deterministic {
            extended.determinize()?.into()
        } else {
            extended
        })
    }

    /// Starts from the `needed` words, and adds to them those that it has to extend the automaton by.
    fn pass<'a>(
        &self,
        sample: &Sample,
        words: &[&'a [Symbol]],
        needed: &mut Vec<&'a [Symbol]>,
        report: &mut SemiIncrementalReport,
        meter: &Meter,
    ) -> Result<(Nfa, Stop), LearnError> {
        let mut model = Nfa::from(Dfa::empty(sample.alphabet().clone()));
        let mut rest = words.iter().copied();
        let mut batch = needed.clone();
        let mut stop = Stop::of(meter.check());
        report.passes += 1;
        loop {
            if !batch.is_empty() {
                model = self.extend(&model, &batch)?;
            }
            if !batch.is_empty() && stop.is_finished() {
                let lattice = Lattice::new(model);
                // If this spends the budget, the search finds that out.
                let _ = meter.spend(
                    (STEPS_PER_NAME * sample.alphabet().len() + sample.symbol_count()) as u64,
                );
                let found = self.search.search(&lattice, sample, meter)?;
                model = lattice.quotient(&found.model)?.trim();
                stop = found.stop;
                report.searches += 1;
                report.largest_lattice = report.largest_lattice.max(lattice.state_count());
                meter.report(
                    "positive strings",
                    (words.len() - rest.len()) as u64,
                    Some(words.len() as u64),
                );
            }
            let rejected = rest.by_ref().filter(|word| !model.accepts_symbols(word));
            batch = if stop.is_finished() {
                rejected.take(self.batch).collect()
            } else {
                rejected.collect()
            };
            if batch.is_empty() {
                return Ok((model, stop));
            }
            needed.extend(&batch);
        }
    }
}

impl<S: LatticeSearch> Learner<Sample> for SemiIncremental<S> {
    type Model = Nfa;
    type Report = SemiIncrementalReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, SemiIncrementalReport>, LearnError> {
        LearnError::require(self.batch > 0, "a batch must have at least one string")?;
        LearnError::require(self.passes > 0, "there must be at least one pass")?;
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        sample.check_consistent()?;
        let sample = sample.labelled();
        let mut words: Vec<&[Symbol]> = sample.positives().collect();
        words.sort_unstable_by_key(|word| (word.len(), *word));
        words.dedup();
        let mut needed = Vec::new();
        let mut report = SemiIncrementalReport::default();
        let (mut model, mut stop) = self.pass(&sample, &words, &mut needed, &mut report, &meter)?;
        // A pass with one search has seen all the strings that it needed at once.
        let mut searches_before = 0;
        while stop.is_finished()
            && report.passes < self.passes
            && report.searches > searches_before + 1
            && needed.iter().map(|word| word.len()).sum::<usize>() < self.search.affordable_states()
        {
            searches_before = report.searches;
            match self.pass(&sample, &words, &mut needed, &mut report, &meter) {
                Ok((other, ending)) => {
                    let cost = |nfa: &Nfa| (!nfa.is_deterministic(), nfa.state_count());
                    model = std::cmp::min_by_key(model, other, cost);
                    stop = ending;
                }
                // Later passes only try to improve on a result that is already consistent.
                Err(LearnError::TooLarge(_)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}
