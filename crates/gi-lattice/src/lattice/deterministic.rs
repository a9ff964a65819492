//! The elements whose quotients are deterministic (section 1.7).

use std::convert::Infallible;

use gi_core::{Partition, PartitionError, StateId};

use super::Lattice;
use crate::Fold;

/// The deterministic elements form a lattice of their own. Its meet is [`Partition::meet`], but its
/// join is [`deterministic_join`](Self::deterministic_join): a plain join can be nondeterministic.
impl Lattice {
    /// Whether the quotient is deterministic.
    pub fn is_deterministic(&self, partition: &Partition) -> Result<bool, PartitionError> {
        Ok(self.quotient(partition)?.is_deterministic())
    }

    /// The deterministic merge: the finest deterministic element that `partition` refines. Unlike
    /// determinisation it can enlarge the language. Takes O(m log n).
    ///
    /// ```
    /// use gi_lattice::Lattice;
    /// use gi_lattice::gi_core::{Partition, Sample};
    ///
    /// let lattice = Lattice::pta(&Sample::from_strs(["aaa"], [])?);
    /// let merged = lattice.deterministic_merge(&Partition::from_keys([0, 1, 0, 3]))?;
    /// assert_eq!(merged.to_string(), "{0,2}{1,3}");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deterministic_merge(&self, partition: &Partition) -> Result<Partition, PartitionError> {
        partition.check_size(self.state_count())?;
        Ok(self.fold(partition))
    }

    fn fold(&self, partition: &Partition) -> Partition {
        let mut fold = Fold::new(self.state_count());
        let least = partition.least_states();
        self.base
            .transitions()
            .for_each(|transition| fold.add(transition));
        self.base
            .initial_states()
            .windows(2)
            .for_each(|pair| fold.merge(pair[0], pair[1]));
        for (state, block) in self.base.states().zip(partition.as_slice()) {
            fold.merge(least[block.index()], state);
        }
        fold.finish()
    }

    /// The finest deterministic element that both refine.
    pub fn deterministic_join(
        &self,
        a: &Partition,
        b: &Partition,
    ) -> Result<Partition, PartitionError> {
        self.deterministic_merge(&a.join(b)?)
    }

    /// Every deterministic element once. Each is made when it is asked for.
    pub fn deterministic_partitions(&self) -> impl Iterator<Item = Partition> {
        let mut walk = DeterministicWalk::new(self);
        std::iter::from_fn(move || {
            while !walk.is_over() {
                let Ok(found) = walk.step(|_| Ok::<_, Infallible>(true));
                if found.is_some() {
                    return found;
                }
            }
            None
        })
    }
}

/// A depth-first walk that settles blocks in order: each joins an earlier one, or stays apart.
pub(super) struct DeterministicWalk<'a> {
    lattice: &'a Lattice,
    /// A partition, how many of its blocks are settled, and which of them the next is to try.
    stack: Vec<(Partition, usize, usize)>,
}

impl<'a> DeterministicWalk<'a> {
    pub fn new(lattice: &'a Lattice) -> Self {
        Self {
            lattice,
            stack: vec![(lattice.fold(&lattice.bottom()), 0, 0)],
        }
    }

    pub fn is_over(&self) -> bool {
        self.stack.is_empty()
    }

    /// Tries one merge, and goes on from it if `admits` agrees. Gives an element when all of its
    /// blocks are settled.
    pub fn step<E>(
        &mut self,
        admits: impl FnOnce(&Partition) -> Result<bool, E>,
    ) -> Result<Option<Partition>, E> {
        let Some((partition, settled, earlier)) = self.stack.pop() else {
            return Ok(None);
        };
        if settled == partition.block_count() {
            return Ok(Some(partition));
        }
        if earlier == settled {
            self.stack.push((partition, settled + 1, 0));
            return Ok(None);
        }
        let [kept, joining] = [earlier, settled].map(StateId::from_index);
        let merged = self.lattice.fold(&partition.merge_blocks(kept, joining));
        // A fold that joins two settled blocks gives an element of another branch.
        let last = partition.least_states()[settled - 1];
        let is_new = merged.block_of(last) == partition.block_of(last);
        self.stack.push((partition, settled, earlier + 1));
        if is_new && admits(&merged)? {
            self.stack.push((merged, settled, 0));
        }
        Ok(None)
    }
}
