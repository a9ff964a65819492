//! The semi-incremental procedure.

use gi_core::{Budget, Dfa, Learned, Learner, Meter, Nfa, Sample, Stop, Symbol};
use gi_lattice::{Lattice, extend_by_branches};

use super::LatticeSearch;
use crate::InferenceError;

/// The semi-incremental procedure: take the positive strings in standard order, and for each that
/// is not accepted yet, add it to the automaton and search the small lattice of the result. All the
/// negatives are used from the start.
///
/// The search is [`Rig`](super::Rig), [`Brig`](super::Brig), [`Gig`](super::Gig) or a
/// [`LatticeSearch`] of your own.
///
/// **Guarantees.** The result is consistent with the sample, even when the budget cuts the run
/// short, and does not depend on the order of the rows. It is a heuristic: a merge is never undone,
/// and the result can lie outside Lat(MCA).
///
/// **Costs.** One search for each batch that is not accepted, in a lattice as large as the automaton
/// and that batch. Steps and limits are the search's.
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
    batch: Option<usize>,
    budget: Budget,
}

/// What [`SemiIncremental`] has to say about a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SemiIncrementalReport {
    /// The size of the batches that gave the result.
    pub batch: usize,
    /// How many lattices were searched for it.
    pub searches: usize,
    /// The most states in the base of one of those.
    pub largest_lattice: usize,
}

impl<S: LatticeSearch> SemiIncremental<S> {
    /// The procedure around `search`, with the budget of `search` for the whole run.
    pub fn new(search: S) -> Self {
        Self { budget: search.own_budget(), search, batch: None }
    }

    /// Sets how many strings are added before each search; at least 1.
    #[must_use]
    pub fn batch(mut self, size: impl Into<Option<usize>>) -> Self {
        self.batch = size.into();
        self
    }

    /// Sets the budget. When it runs out, the strings that are left are added without a search.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// An automaton for exactly the old language and `words`.
    fn extend(&self, nfa: &Nfa, words: &[&[Symbol]]) -> Result<Nfa, InferenceError> {
        let names = words.iter().map(|word| word.iter().map(|&symbol| &nfa.alphabet()[symbol]));
        let extended = extend_by_branches(nfa, names)?;
        // A DFA with branches determinises to no more states than it has.
        let stays_deterministic = self.search.is_deterministic() && nfa.is_deterministic();
        Ok(if stays_deterministic { extended.determinize()?.into() } else { extended })
    }

    fn pass(
        &self,
        sample: &Sample,
        words: &[&[Symbol]],
        batch: usize,
        meter: &Meter,
    ) -> Result<Learned<Nfa, SemiIncrementalReport>, InferenceError> {
        let mut model = Nfa::from(Dfa::empty(sample.alphabet().clone()));
        let (mut report, mut stop) =
            (SemiIncrementalReport { batch, ..Default::default() }, Stop::of(meter.check()));
        let mut rest = words.iter().copied();
        loop {
            let size = if stop.is_finished() { batch } else { usize::MAX };
            let missing: Vec<_> =
                rest.by_ref().filter(|word| !model.accepts_symbols(word)).take(size).collect();
            if missing.is_empty() {
                return Ok(Learned { model, report, stop });
            }
            model = self.extend(&model, &missing)?;
            if stop.is_finished() {
                let lattice = Lattice::new(model);
                let found = self.search.search(&lattice, sample, meter)?;
                (model, stop) = (lattice.quotient(&found.model)?.trim(), found.stop);
                report.searches += 1;
                report.largest_lattice = report.largest_lattice.max(lattice.state_count());
                meter.report("positive strings", (words.len() - rest.len()) as u64, Some(words.len() as u64));
            }
        }
    }
}

impl<S: LatticeSearch> Learner<Sample> for SemiIncremental<S> {
    type Model = Nfa;
    type Report = SemiIncrementalReport;
    type Error = InferenceError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, SemiIncrementalReport>, InferenceError> {
        InferenceError::require(self.batch != Some(0), "a batch must have at least one string")?;
        let meter = self.budget.start();
        sample.check_consistent()?;
        let sample = sample.labelled();
        let mut words: Vec<&[Symbol]> = sample.positives().collect();
        words.sort_unstable_by_key(|word| (word.len(), *word));
        words.dedup();
        self.pass(&sample, &words, self.batch.unwrap_or(1), &meter)
    }
}
