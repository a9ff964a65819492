//! Regular positive and negative inference.
//!
//! RPNI is defined on the tree of the positive strings alone. The merge engine gets that result by
//! folding the negative strings along with the rest, while never making a state that only they reach
//! a candidate or part of the model. Candidates go by the least positive prefix folded into them.

use gi_core::{Budget, Contradiction, Dfa, Learned, Learner, Sample, StateId};
use gi_lattice::merge::{
    AcceptorRule, Event, Label, MergeReport, MergeRule, Merger, Prefix, Strategy,
};

/// RPNI: take the states of the positive prefix tree in standard order, and merge each into the
/// first earlier one for which no negative string becomes accepted.
///
/// **Guarantees.** The result is consistent with the sample, even when the budget cuts the run
/// short. A finished run gives the canonical automaton of its language; if the sample includes a
/// characteristic sample of a language, it is that language. The order of the rows does not matter.
///
/// Many libraries' RPNI also makes states of the prefixes of negative strings, and so learns a
/// different language. This one does not: from the positive ε and the negative `ab` it learns {ε},
/// not `a*`.
///
/// **Costs.** Memory is linear in the sample. Time is that of [`Strategy::FirstFit`]: cubic in the
/// size of the sample at worst, and near linear for a small result. A step of the budget is one
/// merge or promotion.
///
/// **Source.** Oncina and García (1992), exactly as defined in section 2.2.2 of Dupont and Miclet,
/// "Inférence grammaticale régulière : fondements théoriques et principaux algorithmes" (1998).
///
/// ```
/// use gi_algos::{Learner, Rpni, Sample};
///
/// let even_bs = Sample::from_strs(["", "a", "bb", "bba", "baab", "baaaba"], ["b", "ab", "aba"])?;
/// let dfa = Rpni::new().learn(&even_bs)?.model;
/// assert_eq!(dfa.state_count(), 2);
/// assert!(dfa.accepts_str("abab") && !dfa.accepts_str("bbb"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rpni {
    budget: Budget,
}

/// Ranks a state by its least positive prefix. One that only negative strings reach has no rank.
struct LeastPositivePrefix;

#[derive(Clone, Copy, PartialEq)]
struct Block {
    label: Label,
    /// The least state of the positive prefix tree in the block.
    least: u32,
}

const NO_POSITIVE_PREFIX: u32 = u32::MAX;

impl MergeRule for LeastPositivePrefix {
    type State = Block;
    type Edge = ();
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;

    #[inline]
    fn merge_states(&self, kept: Block, absorbed: Block) -> Option<(Block, u32)> {
        Some((
            Block {
                label: kept.label.merge(absorbed.label)?,
                least: kept.least.min(absorbed.least),
            },
            0,
        ))
    }

    #[inline]
    fn label(&self, block: Block) -> Option<bool> {
        block.label.get()
    }

    fn rank(&self, block: Block) -> Option<u64> {
        (block.least != NO_POSITIVE_PREFIX).then_some(block.least.into())
    }

    fn name(&self, _node: StateId, block: Block) -> StateId {
        StateId::new(block.least)
    }
}

impl AcceptorRule for LeastPositivePrefix {
    #[inline]
    fn state(&self, prefix: Prefix) -> Block {
        let least = prefix
            .positive_node
            .map_or(NO_POSITIVE_PREFIX, StateId::number);
        Block {
            label: Label::new(prefix.label),
            least,
        }
    }

    fn is_accepting(&self, block: Block) -> bool {
        block.label.get() == Some(true)
    }
}

impl Rpni {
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

    /// [`learn`](Learner::learn), telling `observer` of each merge, refusal and promotion. As in
    /// the report, a block goes by its least state in [`Dfa::prefix_tree`]. Every score is 0.
    pub fn learn_observed(
        &self,
        sample: &Sample,
        observer: impl FnMut(Event<u32>) + Send,
    ) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        let merger =
            Merger::new(LeastPositivePrefix, Strategy::FirstFit).budget(self.budget.clone());
        merger.learn_observed(sample, observer)
    }
}

impl Learner<Sample> for Rpni {
    type Model = Dfa;
    type Report = MergeReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, MergeReport>, Contradiction> {
        self.learn_observed(sample, |_| {})
    }
}
