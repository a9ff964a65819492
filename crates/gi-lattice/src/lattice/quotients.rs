//! The elements of a lattice, their order and their automata.

use std::cmp::Ordering;

use gi_core::{Budget, Dfa, Nfa, Partition, PartitionError, Sample, StateId, Stop};

use crate::cover::{Cover, Part, cover, exercisable_parts};

/// Lat(A): the quotients of an automaton A, its *base*, ordered by merging (definition 1.21).
///
/// An element is a [`Partition`] of the base's states. The order is [`Partition::refines`], and the
/// bounds of two elements are [`Partition::meet`] and [`Partition::join`]. Merging never loses a
/// word, so languages grow from the base, at the [`bottom`](Self::bottom), to the universal
/// automaton at the [`top`](Self::top). Nothing is stored but the base.
///
/// ```
/// use gi_lattice::Lattice;
/// use gi_lattice::gi_core::{Budget, Dfa, Sample};
///
/// let sample = Sample::from_strs(["a", "ab"], [])?;
/// let lattice = Lattice::mca(&sample);
/// assert_eq!(lattice.partitions().count(), 15);
///
/// let tree = Dfa::prefix_tree(&sample);
/// let witness = lattice.partition_of(tree.as_nfa(), &Budget::unlimited()).unwrap().unwrap();
/// assert_eq!((witness.to_string().as_str(), lattice.depth(&witness)?), ("{0}{1,2}{3}", 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lattice {
    pub(super) base: Nfa,
}

impl Lattice {
    /// The lattice of any automaton.
    pub fn new(base: impl Into<Nfa>) -> Self {
        Self { base: base.into() }
    }

    /// Lat(MCA): every automaton for which the positive rows are structurally complete. States are
    /// numbered as in [`Nfa::maximal_canonical`].
    pub fn mca(sample: &Sample) -> Self {
        Self::new(Nfa::maximal_canonical(sample))
    }

    /// Lat(PTA): a part of Lat(MCA) that has all its DFAs. States are numbered as in
    /// [`Dfa::prefix_tree`].
    pub fn pta(sample: &Sample) -> Self {
        Self::new(Dfa::prefix_tree(sample))
    }

    /// The automaton whose states are merged.
    pub fn base(&self) -> &Nfa {
        &self.base
    }

    /// The number of states in the base.
    pub fn state_count(&self) -> usize {
        self.base.state_count()
    }

    /// The number of elements. Fails as [`bell`](crate::bell) does.
    #[cfg(feature = "counting")]
    pub fn size(&self) -> Result<crate::BigUint, gi_core::LimitError> {
        crate::bell(self.state_count())
    }

    /// The null element, which merges nothing.
    pub fn bottom(&self) -> Partition {
        Partition::discrete(self.state_count())
    }

    /// The universal element, which merges everything.
    pub fn top(&self) -> Partition {
        Partition::single_block(self.state_count())
    }

    /// The automaton of an element.
    pub fn quotient(&self, partition: &Partition) -> Result<Nfa, PartitionError> {
        self.base.quotient(partition)
    }

    /// How many merges of two blocks lead from the bottom to `partition` (definition 1.22).
    pub fn depth(&self, partition: &Partition) -> Result<usize, PartitionError> {
        partition.check_size(self.state_count())?;
        Ok(self.state_count() - partition.block_count())
    }

    /// The direct derivatives of `partition`: each merges two of its blocks (definition 1.20).
    pub fn derivatives<'a>(
        &self,
        partition: &'a Partition,
    ) -> Result<impl Iterator<Item = Partition> + use<'a>, PartitionError> {
        partition.check_size(self.state_count())?;
        let pairs = StateId::range(partition.block_count())
            .flat_map(|later| StateId::range(later.index()).map(move |earlier| (earlier, later)));
        Ok(pairs.map(|(earlier, later)| partition.merge_blocks(earlier, later)))
    }

    /// Every element once, from the top to the bottom in the order of `Ord`. Each is made when it
    /// is asked for, in time linear in the states.
    pub fn partitions(&self) -> impl Iterator<Item = Partition> + use<> {
        std::iter::successors(Some(self.top()), |partition| {
            // Move the last state that does not open a block to the next block, and reset the rest.
            let blocks = partition.as_slice();
            let least = partition.least_states();
            let moved =
                (0..blocks.len()).rfind(|&state| least[blocks[state].index()].index() != state)?;
            let key = |(state, block): (usize, &StateId)| match state.cmp(&moved) {
                Ordering::Less => block.number(),
                Ordering::Equal => block.number() + 1,
                Ordering::Greater => 0,
            };
            Some(Partition::from_keys(blocks.iter().enumerate().map(key)))
        })
    }

    /// Whether the quotient rejects every negative row. Symbols match by name.
    pub fn is_compatible(
        &self,
        partition: &Partition,
        sample: &Sample,
    ) -> Result<bool, PartitionError> {
        let verdicts = self.quotient(partition)?.classify(sample);
        Ok(!sample
            .rows()
            .zip(verdicts)
            .any(|(row, accepted)| accepted && row.label == Some(&false)))
    }

    /// Membership: a partition whose quotient is `automaton` up to the numbers of its states, or
    /// `None` if the lattice has no such element. Symbols match by name.
    ///
    /// A deterministic `automaton` takes near-linear time. Otherwise the question is NP-hard, and a
    /// search answers it; a step of the budget is one state of the base placed in a block.
    #[doc(alias = "contains")]
    pub fn partition_of(
        &self,
        automaton: &Nfa,
        budget: &Budget,
    ) -> Result<Option<Partition>, Stop> {
        let target = automaton.with_alphabet(self.base.alphabet());
        if target.transition_count() < automaton.transition_count()
            || target.state_count() > self.state_count()
        {
            return Ok(None);
        }
        let initial = target.initial_states().iter().copied().map(Part::Initial);
        let wanted: Vec<Part> = exercisable_parts(&target)
            .chain(initial)
            .chain(target.states().map(Part::State))
            .collect();
        Ok(
            match cover(&self.base, &target, &wanted, &budget.start())? {
                Cover::Found(images) => Some(Partition::from_keys(images)),
                Cover::Missing(_) => None,
            },
        )
    }
}
