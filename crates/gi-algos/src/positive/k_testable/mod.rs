//! Inference of languages that are k-testable in the strict sense.

mod factors;
mod windows;

pub use factors::{Factors, Segment};
use gi_core::{Budget, Dfa, Learned, Learner, Sample, Stop};

use crate::LearnError;

const DEFAULT_K: usize = 3;

/// k-TSSI: accept a string if its start, its end and each run of k symbols have been seen. It
/// learns from positive rows alone, and ignores the others.
///
/// The report is the [`Factors`] that were seen. They take more strings one at a time, list the
/// segments, and give the n-gram model.
///
/// **Guarantees.** The result is a DFA for the smallest strictly k-testable language that has the
/// sample, so those languages are identified in the limit. The order of the rows does not matter,
/// and a larger k gives a smaller language. A state stands for the last k − 1 symbols read; the
/// automaton is not minimised.
///
/// **Costs.** Time and memory are linear in the sample. A step of the budget is one symbol.
///
/// **Source.** García and Vidal (1990), as in section 2.1.1 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{KTestable, Learner, Sample};
///
/// let sample = Sample::from_strs(["aa", "aba", "abba", "abbba"], [])?;
/// let learned = KTestable::new().k(3).learn(&sample)?;
/// assert!(learned.model.accepts_str("abbbbba") && !learned.model.accepts_str("aaa"));
/// assert_eq!(learned.report.ngram_probability(["b", "b"], Some("b")), Some(1.0 / 3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KTestable {
    k: Option<usize>,
    budget: Budget,
}

impl KTestable {
    /// The learner, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets k, which must be at least 1. By default it is 3, doubled for as long as the result
    /// would accept every string.
    #[must_use]
    pub fn k(mut self, k: impl Into<Option<usize>>) -> Self {
        self.k = k.into();
        self
    }

    /// Sets the budget. It is checked before each pass over the sample, and when it has run out
    /// that pass is the last. No pass is cut short, since the result would reject the other rows;
    /// [`Factors::extend`] can be.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for KTestable {
    type Model = Dfa;
    type Report = Factors;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Factors>, LearnError> {
        let meter = self.budget.start();
        let mut k = self.k.unwrap_or(DEFAULT_K);
        let symbols = sample.positives().map(|word| word.len() as u64).sum();
        loop {
            let mut factors = Factors::new(k)?;
            let stop = Stop::of(meter.spend(symbols));
            factors.extend(sample, &Budget::unlimited())?;
            let model = factors.to_dfa();
            if self.k.is_some() || stop != Stop::Finished || !accepts_everything(&model) {
                return Ok(Learned {
                    model,
                    report: factors,
                    stop,
                });
            }
            k *= 2;
        }
    }
}

/// Without symbols there is only the empty string, and no k could reject it.
fn accepts_everything(dfa: &Dfa) -> bool {
    !dfa.alphabet().is_empty()
        && dfa.is_complete()
        && dfa.accepting_states().count() == dfa.state_count()
}
