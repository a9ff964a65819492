//! Operations that need the base to be a prefix tree: theorem 1.4's chain, and those of section 3.4.

use gi_core::{AutomatonError, Partition, Sample, StateId, Symbol, Transition};
use hashbrown::HashMap;

use super::Lattice;
use crate::LatticeError;

/// The result of [`Lattice::deterministic_fission`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fission {
    /// The finer partition, which is deterministic.
    pub partition: Partition,
    /// The states that were split off with their subtrees: the one asked for, then its ancestors.
    pub split: Vec<StateId>,
}

/// These fail unless the base is a prefix tree, as in [`pta`](Self::pta), and the partition is
/// deterministic.
impl Lattice {
    /// The transition into each state; the root has none.
    fn arrivals(&self, partition: &Partition) -> Result<Vec<Option<Transition>>, LatticeError> {
        let mut arrivals = vec![None; self.state_count()];
        let is_tree = self.base.is_deterministic()
            && self.base.initial_states() == [StateId::new(0)]
            && self.base.transition_count() + 1 == self.state_count()
            && (self.base.transitions()).all(|edge| {
                edge.from < edge.to && arrivals[edge.to.index()].replace(edge).is_none()
            });
        if !is_tree {
            return Err(LatticeError::NotPrefixTree);
        }
        if self.is_deterministic(partition)? {
            Ok(arrivals)
        } else {
            Err(LatticeError::Nondeterministic)
        }
    }

    /// Theorem 1.4: a chain of DFAs from the bottom to `partition`, both included, in which each
    /// derives directly from the one before.
    pub fn deterministic_chain<'a>(
        &self,
        partition: &'a Partition,
    ) -> Result<impl Iterator<Item = Partition> + use<'a>, LatticeError> {
        self.arrivals(partition)?;
        let blocks = partition.as_slice();
        // States join their blocks from the last to the first.
        let mut is_open = vec![false; partition.block_count()];
        let joining = (0..blocks.len())
            .rev()
            .filter(move |&state| std::mem::replace(&mut is_open[blocks[state].index()], true));
        Ok(std::iter::once(blocks.len())
            .chain(joining)
            .map(|first| isolate(partition, |state| state < first)))
    }

    /// The fission for determinisation (section 3.4.1), which undoes a deterministic merge: takes
    /// `state` and its subtree out of their blocks, and does the same to its parent as long as the
    /// quotient is nondeterministic. Takes near-linear time.
    ///
    /// ```
    /// use gi_lattice::Lattice;
    /// use gi_lattice::gi_core::{Partition, Sample, StateId};
    ///
    /// let lattice = Lattice::pta(&Sample::from_strs(["aaa"], [])?);
    /// let fission = lattice.deterministic_fission(&Partition::from_keys([0, 1, 0, 1]), StateId::new(3))?;
    /// assert_eq!(fission.partition, lattice.bottom());
    /// assert_eq!(fission.split, [3, 2].map(StateId::new));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deterministic_fission(
        &self,
        partition: &Partition,
        state: StateId,
    ) -> Result<Fission, LatticeError> {
        let arrivals = self.arrivals(partition)?;
        let blocks = partition.as_slice();
        if state.index() >= blocks.len() {
            return Err(AutomatonError::StateOutOfRange {
                state,
                state_count: blocks.len(),
            }
            .into());
        }
        // How many of the states that are still in a block have a transition on a symbol.
        let mut moves: HashMap<(StateId, Symbol), usize> = HashMap::new();
        for edge in self.base.transitions() {
            *moves
                .entry((blocks[edge.from.index()], edge.symbol))
                .or_default() += 1;
        }
        let mut is_out = vec![false; blocks.len()];
        let mut split = Vec::new();
        let mut next = Some(state);
        while let Some(root) = next {
            split.push(root);
            let mut subtree = vec![root];
            while let Some(state) = subtree.pop() {
                is_out[state.index()] = true;
                for &(symbol, child) in self.base.edges(state) {
                    moves
                        .entry((blocks[state.index()], symbol))
                        .and_modify(|count| *count -= 1);
                    if !is_out[child.index()] {
                        subtree.push(child);
                    }
                }
            }
            let has_rival =
                |edge: &Transition| moves[&(blocks[edge.from.index()], edge.symbol)] > 1;
            next = arrivals[root.index()]
                .filter(has_rival)
                .map(|edge| edge.from);
        }
        Ok(Fission {
            partition: isolate(partition, |state| is_out[state]),
            split,
        })
    }

    /// The acceptance prefix (section 3.4.1): the least state to blame for an accepted negative.
    ///
    /// A negative string is cut into uv, where u is its longest prefix in the tree. The states to
    /// blame are those in the block of u from which the tree itself accepts v. The result is `None`
    /// if the quotient is compatible, but also if it accepts negatives only by way of several merges.
    pub fn acceptance_prefix(
        &self,
        partition: &Partition,
        sample: &Sample,
    ) -> Result<Option<StateId>, LatticeError> {
        self.arrivals(partition)?;
        let translation = sample.alphabet().translation_to(self.base.alphabet());
        let blocks = partition.blocks();
        let child = |state, symbol: &Symbol| {
            self.base
                .targets(state, translation[symbol.index()]?)
                .next()
        };
        let to_blame = |mut rest: &[Symbol]| {
            let mut prefix = StateId::new(0);
            while let Some(next) = rest.first().and_then(|symbol| child(prefix, symbol)) {
                prefix = next;
                rest = &rest[1..];
            }
            let accepts_rest = |&state: &StateId| {
                rest.iter()
                    .try_fold(state, child)
                    .is_some_and(|end| self.base.is_accepting(end))
            };
            blocks[partition.block_of(prefix)?.index()]
                .iter()
                .copied()
                .find(accepts_rest)
        };
        Ok(sample.negatives().filter_map(to_blame).min())
    }
}

/// `partition` with some states in blocks of their own.
fn isolate(partition: &Partition, is_alone: impl Fn(usize) -> bool) -> Partition {
    let keys = partition.as_slice().iter().enumerate();
    Partition::from_keys(keys.map(|(state, block)| (block, is_alone(state).then_some(state))))
}
