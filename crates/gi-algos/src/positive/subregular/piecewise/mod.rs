//! Inference of strictly piecewise languages.

mod automaton;
mod subsequences;

use gi_core::{Alphabet, Budget, Dfa, Learned, Learner, Sample, Symbol};

use super::positives::learn_from_positives;
use crate::LearnError;

/// SP-k: accept a string if each of its subsequences of up to k symbols has been seen. The symbols
/// of a subsequence are in order, but any distance apart, so this learns rules such as "no `write`
/// ever follows `close`". It learns from positive rows alone, and ignores the others.
///
/// The report is the [`ForbiddenSubsequences`], or `None` if the budget ran out.
///
/// **Guarantees.** The result is the minimal DFA of the smallest strictly k-piecewise language that
/// has the sample, so those languages are identified in the limit. It accepts every positive row
/// whenever the run stops. The order of the rows does not matter, and a larger k accepts no more.
///
/// **Costs.** A string costs its length plus its distinct subsequences, which are the steps of the
/// budget. The automaton can be exponential in the number of forbidden subsequences. The learner
/// fails with [`LearnError::TooLarge`] past 65,536 states, 2²⁷ steps to build them, 2¹⁸ forbidden
/// subsequences, or 2²⁴ for the symbols times the subsequences shorter than k.
///
/// **Source.** Heinz (2010), on the class of Rogers and others (2010).
///
/// ```
/// use gi_algos::{Learner, Sample, StrictlyPiecewise};
///
/// let learned = StrictlyPiecewise::new().learn(&Sample::from_strs(["aabb", "cacbc"], [])?)?;
/// assert!(learned.model.accepts_str("acccabb") && !learned.model.accepts_str("bccca"));
/// assert_eq!(Vec::from_iter(learned.report.unwrap().iter()), [["b", "a"]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StrictlyPiecewise {
    k: Option<usize>,
    budget: Budget,
}

/// The grammar that [`StrictlyPiecewise`] found. Its language is the strings over the model's
/// alphabet that have none of these subsequences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForbiddenSubsequences {
    k: usize,
    alphabet: Alphabet,
    words: Vec<Vec<Symbol>>,
}

impl ForbiddenSubsequences {
    /// The most symbols that one may have.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The names of each one's symbols, shortest first. None is a subsequence of another.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Vec<String>> {
        self.words.iter().map(|word| self.alphabet.decode(word))
    }
}

impl StrictlyPiecewise {
    /// The learner, with k = 2 and no limit on time.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets k, from 1 to 32.
    #[must_use]
    pub fn k(mut self, k: impl Into<Option<usize>>) -> Self {
        self.k = k.into();
        self
    }

    /// Sets the budget. When it runs out, the result accepts exactly the positive rows.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for StrictlyPiecewise {
    type Model = Dfa;
    type Report = Option<ForbiddenSubsequences>;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Self::Report>, LearnError> {
        let meter = self.budget.start();
        learn_from_positives(sample, self.k, |alphabet, words, k| {
            let forbidden = subsequences::minimal_unseen(alphabet, words, k, &meter)?;
            let dfa = automaton::avoiding(alphabet, &forbidden, &meter)?;
            Ok((
                dfa,
                ForbiddenSubsequences {
                    k,
                    alphabet: alphabet.clone(),
                    words: forbidden,
                },
            ))
        })
    }
}
