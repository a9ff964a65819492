//! The search's options.

use gi_core::Budget;

use super::schedule::Choices;
use crate::labelled::classes::Classes;
use crate::labelled::noise::Noise;

/// Searches, by several methods, for the DFA with the shortest description. It needs no tuning and
/// is not told the size of the target. It takes short strings far sparser than [`Edsm`](crate::Edsm)
/// needs, and long strings over wide alphabets, on which merging alone is at chance.
///
/// | Method | Finds its evidence in |
/// |---|---|
/// | Merging: EDSM, then beam searches over merges | Strings that share prefixes and suffixes |
/// | Merging and annealing, with the positive strings taken as random walks | Which symbols follow which prefixes |
/// | [`Patterns`](crate::Patterns) | Factors, subsequences, tiers, ends, counts and checksums |
/// | [`Recurrent`](crate::Recurrent) | A small memory that changes all along a string |
///
/// The methods take turns, and the one that does best gets most of the budget. What they give is
/// repaired by local search, grown by a network that starts from it, and corrected by a second
/// model of its mistakes. One description length judges every candidate; it knows classes of symbols
/// that act alike, and usual moves. If EDSM's answer has clear evidence for every merge, or there
/// are more than 4,096 symbols or 256 classes, or the strings average more than 2,048 symbols, that
/// answer stands at once. [`classes`](Self::classes) learns strings in more than two classes.
///
/// **Guarantees.** The model disagrees with no more labels than the [`Noise`] allows, which is none
/// by default, whenever the run stops. Other strings that break its rule become exceptions, and are
/// [reported](crate::SearchReport::memorised). It has no more states than EDSM's answer, unless the sample
/// vouches for it or looks like random walks. The same sample and seed give the same model, whatever
/// the order of the rows and the number of threads, unless a time limit cuts the run.
///
/// **Costs.** Memory is linear in the sample for each thread, plus at most a few hundred megabytes.
/// It stops by itself when no method makes progress, the sooner the better the model is. The default
/// budget is 2·10⁹ steps, up to ten seconds of one core; a time limit replaces that.
///
/// **Source.** Ours. Merging follows the red-blue framework of Lang, Pearlmutter and Price (1998).
///
/// ```
/// use gi_algos::{Learner, Noise, Sample, Search};
///
/// // Strings of even length, but for one wrong label.
/// let of_lengths = |lengths: &[usize]| Vec::from_iter(lengths.iter().map(|&n| "a".repeat(n)));
/// let sample = Sample::from_strs(of_lengths(&[0, 2, 4, 5, 6, 8]), of_lengths(&[1, 3, 7, 9]))?;
/// let found = Search::new().noise(Noise::Errors(1)).learn(&sample)?;
/// assert_eq!((found.model.state_count(), found.report.mislabelled), (2, vec![3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub(super) noise: Noise,
    pub(super) choices: Choices,
    pub(super) budget: Budget,
}

impl Search {
    /// The learner, with its default budget and no allowance for noise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the model disagree with a few labels, where that makes it simpler. They are then
    /// [reported](crate::SearchReport::mislabelled), not memorised. A string may then have both labels, if
    /// the allowance covers the rarer one.
    #[must_use]
    pub fn noise(mut self, noise: Noise) -> Self {
        self.noise = noise;
        self
    }

    /// Sets the seed of its networks and its local searches.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.choices.seed = seed;
        self
    }

    /// Leaves out the methods that may buy accuracy with more states.
    #[cfg(feature = "exact")]
    pub(crate) fn only_merging(mut self) -> Self {
        self.choices.is_only_merging = true;
        self
    }

    /// The same learner, for strings in any number of classes.
    pub fn classes(self) -> Classes<Self> {
        Classes(self)
    }

    /// Sets the budget. When it runs out, the result is the best model so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}
