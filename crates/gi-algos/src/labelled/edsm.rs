//! Evidence-driven state merging.

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, Sample};
use gi_lattice::merge::{AgreeingLabels, Event, MergeReport, Merger, Strategy};

/// Blue-fringe EDSM: of all merges of a blue state into a red one, make the one that brings the
/// most equal labels together.
///
/// **Guarantees.** The result is consistent with the sample, even when the budget cuts the run
/// short. A finished run gives the canonical automaton of its language, which need not be the
/// smallest consistent one. The order of the rows and the number of threads do not matter.
///
/// **Costs.** Memory is linear in the sample, plus the pairs of a red and a blue state that are
/// compatible. Time is that of [`Strategy::BestEvidence`]: for a sample that determines its target
/// of r states, about r folds of the whole prefix tree. A step of the budget is one merge or
/// promotion.
///
/// **Source.** Lang, Pearlmutter and Price, "Results of the Abbadingo One DFA learning competition
/// and a new evidence-driven state merging algorithm" (1998).
///
/// ```
/// use gi_algos::{Edsm, Learner, Sample};
///
/// let sample = Sample::from_strs(["", "aaa", "aaaaaa"], ["a", "aa", "aaaa"])?;
/// let dfa = Edsm::new().learn(&sample)?.model;
/// assert_eq!(dfa.state_count(), 3);
/// assert!(dfa.accepts_str(&"a".repeat(300)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Edsm {
    budget: Budget,
}

impl Edsm {
    /// The learner, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the automaton as it stands.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// [`learn`](Learner::learn), telling `observer` of each merge, with its evidence, and of each
    /// promotion. States are nodes of the [`PrefixTree`](gi_core::PrefixTree) of the labelled rows.
    pub fn learn_observed(
        &self,
        sample: &Sample,
        observer: impl FnMut(Event<u32>) + Send,
    ) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        let merger =
            Merger::new(AgreeingLabels, Strategy::BestEvidence).budget(self.budget.clone());
        let mut learned = merger.learn_observed(sample, observer)?;
        if learned.stop.is_finished() {
            learned.model = learned.model.minimize();
        }
        Ok(learned)
    }
}

impl Learner<Sample> for Edsm {
    type Model = Dfa;
    type Report = MergeReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        self.learn_observed(sample, |_| {})
    }
}
