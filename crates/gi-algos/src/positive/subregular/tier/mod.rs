//! Inference of tier-based strictly local languages.

mod contexts;
mod description;
mod grammar;
mod search;

use std::fmt::Display;

use gi_core::{Alphabet, Budget, Dfa, Learned, Learner, Sample};
pub use grammar::{ForbiddenFactor, TierGrammar};

use self::contexts::Contexts;
use super::positives::learn_from_positives;
use crate::LearnError;

/// TSL-k: erase the symbols outside a set, the *tier*, and accept a string if the start, the end and
/// each run of k symbols of what is left have been seen. This learns rules such as "`lock` and
/// `unlock` alternate, whatever comes between". It learns from positive rows alone, and ignores the
/// others.
///
/// Unless it is given a tier, it looks for the one with the shortest description of the positive
/// strings. A tier saves bits where it rules out symbols that would otherwise be expected, and pays
/// for naming its symbols and its forbidden factors. If no tier pays, as in a very small sample,
/// the tier is empty and every string over the symbols seen is accepted.
///
/// The report is the [`TierGrammar`], or `None` if the budget ran out.
///
/// **Guarantees.** The result is the minimal DFA of the smallest language that has the sample and is
/// strictly k-local on the tier, so with a given tier those languages are identified in the limit.
/// The search for a tier is local, and may miss the best. The result accepts every positive row
/// whenever the run stops. Neither the order of the rows nor their repeats matter.
///
/// **Costs.** One tier takes a pass over the sample, and a step of the budget is one symbol of a
/// pass. The search proposes tiers for about 2²⁹ steps at most, or a thousand passes if that is more,
/// and then makes some tens of passes for each symbol of the alphabet. The learner fails with
/// [`LearnError::TooLarge`] past 2¹⁸ states before minimisation, past 2²⁵ transitions, or if it must
/// find a tier among more than 1,024 symbols.
///
/// **Source.** The class is that of Heinz, Rawal and Tanner (2011). Jardine and McMullin (2017) find
/// the tier by an exact condition on the factors seen. The description length is ours, for samples
/// that lack some permitted factors.
///
/// ```
/// use gi_algos::{Learner, Sample, TierLocal};
///
/// let sample = Sample::from_strs(["", "x(x)", "()x(xx)"], [])?;
/// let learned = TierLocal::new().tier(['(', ')']).learn(&sample)?;
/// assert!(learned.model.accepts_str("(xxxx)()") && !learned.model.accepts_str("(xx(x)"));
/// let grammar = learned.report.unwrap();
/// let forbidden = Vec::from_iter(grammar.forbidden().map(|factor| factor.to_string()));
/// assert_eq!(forbidden, ["^ )", "( (", "( $", ") )"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TierLocal {
    k: Option<usize>,
    tier: Option<Alphabet>,
    budget: Budget,
}

impl TierLocal {
    /// The learner, with k = 2 and no limit on time. It finds the tier itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets k, from 1 to 32.
    #[must_use]
    pub fn k(mut self, k: impl Into<Option<usize>>) -> Self {
        self.k = k.into();
        self
    }

    /// Sets the tier, by the names of its symbols. One that no positive row has is left out, since
    /// the model rejects it anywhere.
    #[must_use]
    pub fn tier(mut self, names: impl IntoIterator<Item: Display>) -> Self {
        self.tier = Some(Alphabet::new(names));
        self
    }

    /// Sets the budget. When it runs out, the result accepts exactly the positive rows.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for TierLocal {
    type Model = Dfa;
    type Report = Option<TierGrammar>;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Self::Report>, LearnError> {
        let meter = self.budget.start();
        learn_from_positives(sample, self.k, |alphabet, words, k| {
            let tier = match &self.tier {
                Some(given) => alphabet
                    .names()
                    .map(|name| given.symbol(name).is_some())
                    .collect(),
                None => search::best_tier(alphabet.len(), words, k, &meter)?,
            };
            let contexts = Contexts::new(words, &tier, k, &meter, |_, _| {})?;
            Ok((
                contexts.to_dfa(alphabet, &tier)?,
                TierGrammar::new(alphabet, &tier, k, &contexts),
            ))
        })
    }
}
