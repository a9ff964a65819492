//! What the searches in a lattice share.

use gi_core::{Budget, Learned, Meter, Nfa, Partition, Sample};
use gi_lattice::Lattice;

use crate::LearnError;

/// The most states in the base of a lattice that [`Brig`](crate::Brig) or [`Gig`](crate::Gig) searches.
pub const MAX_SEARCHED_STATES: usize = 1 << 12;
const DEFAULT_AFFORDABLE_STATES: usize = 256;

pub const SAME_LATTICE: &str = "a search makes partitions of its lattice only";

/// A search for deep, compatible elements of any [`Lattice`]. It is what
/// [`SemiIncremental`](crate::SemiIncremental) repeats.
pub trait LatticeSearch {
    /// Finds elements of `lattice` that reject the negative rows of `sample`, as its base does. The
    /// model is the best of them, and the report is all of them.
    fn search(
        &self,
        lattice: &Lattice,
        sample: &Sample,
        meter: &Meter,
    ) -> Result<Learned<Partition, Vec<Partition>>, LearnError>;

    /// Whether it looks only at deterministic elements, and so wants a deterministic base.
    fn is_deterministic(&self) -> bool {
        false
    }

    /// The size of base that it searches in about a second.
    fn affordable_states(&self) -> usize {
        DEFAULT_AFFORDABLE_STATES
    }

    /// The budget that it was given as a learner.
    fn own_budget(&self) -> Budget {
        Budget::unlimited()
    }
}

/// Where the result of [`Rig`](crate::Rig), [`Brig`](crate::Brig) or [`Gig`](crate::Gig) lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LatticeReport {
    /// The lattice that was searched.
    pub lattice: Lattice,
    /// The element whose quotient is the model.
    pub partition: Partition,
    /// The elements that it was chosen from: the border for RIG, the part of it that was found for
    /// BRIG, and the best of each population for GIG.
    pub candidates: Vec<Partition>,
}

/// Runs `search` on the lattice of a sample. Lat(PTA) has every DFA of Lat(MCA), in fewer states.
pub fn learn(
    search: &impl LatticeSearch,
    sample: &Sample,
) -> Result<Learned<Nfa, LatticeReport>, LearnError> {
    let meter = search.own_budget().start();
    sample.check_consistent()?;
    let sample = sample.labelled();
    let lattice = if search.is_deterministic() {
        Lattice::pta(&sample)
    } else {
        Lattice::mca(&sample)
    };
    let Learned {
        model: partition,
        report: candidates,
        stop,
    } = search.search(&lattice, &sample, &meter)?;
    let model = lattice.quotient(&partition)?.trim();
    Ok(Learned {
        model,
        report: LatticeReport {
            lattice,
            partition,
            candidates,
        },
        stop,
    })
}

/// The report's choice: the first DFA among the deepest ones, or else the first deepest NFA.
pub fn best_of(lattice: &Lattice, candidates: &[Partition]) -> Partition {
    let mut by_depth: Vec<&Partition> = candidates.iter().collect();
    by_depth.sort_by_key(|partition| partition.block_count());
    let dfa = by_depth
        .iter()
        .find(|partition| lattice.is_deterministic(partition).expect(SAME_LATTICE));
    dfa.or(by_depth.first())
        .map_or_else(|| lattice.bottom(), |&best| best.clone())
}
