//! Regular inference of grammars.

use gi_core::{Budget, Learned, Learner, Meter, Nfa, Partition, Sample};
use gi_lattice::{Border, Lattice};

use super::search::{LatticeReport, LatticeSearch, best_of, learn};
use crate::LearnError;

/// The most states in a base whose border is always found in full.
const AFFORDABLE_STATES: usize = 14;

/// RIG: find the whole border set of Lat(MCA), the most general automata that the sample allows,
/// and pick its smallest DFA. If it has no DFA, the result is its smallest NFA.
///
/// **Guarantees.** The result is consistent with the sample, even when the budget cuts the run
/// short. After a finished run it is in the border, which the report holds; from a characteristic
/// sample it is the target. The order of the rows does not matter.
///
/// **Costs.** Exponential in the summed length of the positive strings. Up to 14 states in the MCA
/// it always finishes, up to 64 it has a default limit on steps, and past that it fails: see
/// [`Lattice::border`]. [`SemiIncremental`](super::SemiIncremental) takes it further.
///
/// **Source.** Miclet and de Gentile (1994), as in section 2.2.1 of Dupont and Miclet (1998). This
/// search is depth-first, so it keeps nothing but the border.
///
/// ```
/// use gi_algos::{Learner, Rig, Sample};
///
/// let learned = Rig::new().learn(&Sample::from_strs(["", "aa"], ["a", "aaa"])?)?;
/// assert!(learned.model.accepts_str("aaaa") && learned.model.is_deterministic());
/// assert_eq!(learned.report.partition.to_string(), "{0,2}{1}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rig {
    budget: Budget,
}

impl Rig {
    /// The learner, with its default limit on steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget. When it runs out, the result is the best of the border found so far.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl LatticeSearch for Rig {
    fn search(
        &self,
        lattice: &Lattice,
        sample: &Sample,
        meter: &Meter,
    ) -> Result<Learned<Partition, Vec<Partition>>, LearnError> {
        let Border {
            partitions,
            steps,
            stop,
            ..
        } = lattice.border(sample, &meter.remaining())?;
        // If this spends the budget, the next search finds that out.
        let _ = meter.spend(steps);
        Ok(Learned {
            model: best_of(lattice, &partitions),
            report: partitions,
            stop,
        })
    }

    fn affordable_states(&self) -> usize {
        AFFORDABLE_STATES
    }

    fn own_budget(&self) -> Budget {
        self.budget.clone()
    }
}

impl Learner<Sample> for Rig {
    type Model = Nfa;
    type Report = LatticeReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Nfa, LatticeReport>, LearnError> {
        learn(self, sample)
    }
}
