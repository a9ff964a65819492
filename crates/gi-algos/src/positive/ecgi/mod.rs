//! Error-correcting grammatical inference.

mod correction;
mod graph;
mod model;
mod parser;

pub use correction::{Correction, Edit};
use gi_core::{Budget, Learned, Learner, Nfa, Sample};
pub use model::EcgiModel;

use crate::LearnError;

/// Some ten seconds of work.
const DEFAULT_STEPS: u64 = 25_000_000_000;

/// ECGI: align each string with the nearest one that is accepted so far, and add states for just
/// the symbols that differ. It learns from positive rows alone, and ignores the others. It suits
/// noisy copies of a few patterns, such as spoken words or contours.
///
/// The report is the [`EcgiModel`], which takes more strings, corrects errors, and gives the
/// grammar and the stochastic extension.
///
/// **Guarantees.** The result accepts the sample, even when the budget cuts the run short. It has
/// no cycle, so its language is finite, and all the transitions into a state read the same symbol.
/// It is a heuristic, and by definition depends on the order of the rows.
///
/// **Costs.** A string that is not accepted yet takes its length times the size of the automaton,
/// so a sample is quadratic at worst. A step of the budget is one symbol against one state or
/// transition; a budget without limits gets 25 billion. It fails if a string's length times the
/// number of states passes 2²⁷.
///
/// **Source.** Rulot and Vidal (1988), as in section 2.1.4 of Dupont and Miclet (1998).
///
/// ```
/// use gi_algos::{Ecgi, Learner, Sample};
///
/// let sample = Sample::from_strs(["aabb", "abbb", "abbab", "bbb"], [])?;
/// let learned = Ecgi::new().learn(&sample)?;
/// assert!(learned.model.accepts_str("aabab") && !learned.model.accepts_str("ab"));
/// assert_eq!(learned.report.parse("bxb".chars())?.unwrap().corrected(), ["b", "b", "b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ecgi {
    budget: Budget,
}

impl Ecgi {
    /// The learner, with its default limit on steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, each string that is left gets a branch of its own.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for Ecgi {
    type Model = Nfa;
    type Report = EcgiModel;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, EcgiModel>, LearnError> {
        let mut report = EcgiModel::new();
        let stop = report.extend(sample, &self.budget.clone().or_steps(DEFAULT_STEPS))?;
        Ok(Learned {
            model: report.to_nfa(),
            report,
            stop,
        })
    }
}
