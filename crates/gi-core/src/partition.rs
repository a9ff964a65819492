//! Partitions of a set of states.

use std::fmt;
use std::hash::Hash;

use hashbrown::HashMap;

use crate::{StateId, UnionFind};

/// A partition of the states `0..n` into blocks.
///
/// Blocks are numbered in the order of their least states, so equal partitions compare equal. A
/// block's number is a [`StateId`] because it is the block's state in a
/// [quotient](crate::Nfa::quotient).
///
/// ```
/// use gi_core::Partition;
///
/// let partition = Partition::from_keys(["x", "y", "y", "x"]);
/// assert_eq!(partition.to_string(), "{0,3}{1,2}");
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition {
    block_of: Vec<StateId>,
    block_count: usize,
}

/// Why some blocks are not a partition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PartitionError {
    /// A state is listed twice.
    #[error("state {0} is listed twice")]
    Repeated(StateId),
    /// A state is in no block, although a later one is.
    #[error("state {0} is in no block")]
    Missing(StateId),
    /// The partition is used with an automaton, or another partition, of a different size.
    #[error("the partition has {found} states where {expected} are needed")]
    WrongSize {
        /// The number of states needed.
        expected: usize,
        /// The number of states in the partition.
        found: usize,
    },
}

impl Partition {
    /// Every state in a block of its own.
    pub fn discrete(state_count: usize) -> Self {
        Self {
            block_of: StateId::range(state_count).collect(),
            block_count: state_count,
        }
    }

    /// All states in one block.
    pub fn single_block(state_count: usize) -> Self {
        Self {
            block_of: vec![StateId::new(0); state_count],
            block_count: state_count.min(1),
        }
    }

    /// States with equal keys share a block. The `i`th key is that of state `i`.
    pub fn from_keys(keys: impl IntoIterator<Item: Hash + Eq>) -> Self {
        let mut numbers = HashMap::new();
        let number = |key| {
            let next = StateId::from_index(numbers.len());
            *numbers.entry(key).or_insert(next)
        };
        let block_of = keys.into_iter().map(number).collect();
        Self {
            block_of,
            block_count: numbers.len(),
        }
    }

    /// [`from_keys`](Self::from_keys) without hashing, for keys that are states: each names its
    /// block by a number below `bound`. Larger ones count as one and the same.
    pub(crate) fn from_representatives(
        bound: usize,
        keys: impl IntoIterator<Item = StateId>,
    ) -> Self {
        let mut numbers = vec![None; bound + 1];
        let mut block_count = 0;
        let number = |key: StateId| {
            *numbers[key.index().min(bound)].get_or_insert_with(|| {
                block_count += 1;
                StateId::from_index(block_count - 1)
            })
        };
        Self {
            block_of: keys.into_iter().map(number).collect(),
            block_count,
        }
    }

    /// The partition with these blocks, which must hold each of `0..n` once.
    pub fn from_blocks(
        blocks: impl IntoIterator<Item: IntoIterator<Item = StateId>>,
    ) -> Result<Self, PartitionError> {
        let numbered = blocks.into_iter().enumerate();
        let mut members: Vec<_> = numbered
            .flat_map(|(block, states)| states.into_iter().map(move |state| (state, block)))
            .collect();
        members.sort_unstable();
        match StateId::range(members.len())
            .zip(&members)
            .find(|(expected, (state, _))| state != expected)
        {
            Some((expected, &(state, _))) if state < expected => {
                Err(PartitionError::Repeated(state))
            }
            Some((expected, _)) => Err(PartitionError::Missing(expected)),
            None => Ok(Self::from_keys(members.into_iter().map(|(_, block)| block))),
        }
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.block_of.len()
    }

    /// The number of blocks.
    pub fn block_count(&self) -> usize {
        self.block_count
    }

    /// The block that holds `state`.
    pub fn block_of(&self, state: StateId) -> Option<StateId> {
        self.block_of.get(state.index()).copied()
    }

    /// The block of each state, in the order of the states.
    pub fn as_slice(&self) -> &[StateId] {
        &self.block_of
    }

    /// The blocks, each sorted, in the order of their least states.
    pub fn blocks(&self) -> Vec<Vec<StateId>> {
        let mut blocks = vec![Vec::new(); self.block_count];
        for (state, block) in StateId::range(self.state_count()).zip(&self.block_of) {
            blocks[block.index()].push(state);
        }
        blocks
    }

    /// The least state of each block, in order.
    pub fn least_states(&self) -> Vec<StateId> {
        let mut least = Vec::with_capacity(self.block_count);
        for (state, block) in StateId::range(self.state_count()).zip(&self.block_of) {
            if block.index() == least.len() {
                least.push(state);
            }
        }
        least
    }

    /// The partition in which blocks `a` and `b` are one. It is unchanged if either is no block.
    #[must_use]
    pub fn merge_blocks(&self, a: StateId, b: StateId) -> Self {
        let kept = a.min(b);
        let gone = a.max(b);
        if kept == gone || gone.index() >= self.block_count {
            return self.clone();
        }
        let renumber = |&block: &StateId| {
            if block == gone {
                kept
            } else {
                StateId::new(block.number() - u32::from(block > gone))
            }
        };
        Self {
            block_of: self.block_of.iter().map(renumber).collect(),
            block_count: self.block_count - 1,
        }
    }

    /// Whether each block lies within a block of `other`, a partition of the same states. This is
    /// the order of the lattice of partitions; `Ord` is only for sorting.
    pub fn refines(&self, other: &Self) -> bool {
        self.meet(other)
            .is_ok_and(|meet| meet.block_count == self.block_count)
    }

    /// The coarsest partition that refines both: states share a block if they do in both.
    pub fn meet(&self, other: &Self) -> Result<Self, PartitionError> {
        other.check_size(self.state_count())?;
        Ok(Self::from_keys(self.block_of.iter().zip(&other.block_of)))
    }

    /// The finest partition that both refine.
    pub fn join(&self, other: &Self) -> Result<Self, PartitionError> {
        other.check_size(self.state_count())?;
        let mut sets = UnionFind::new(self.block_count);
        let least = other.least_states();
        for (&block, theirs) in self.block_of.iter().zip(&other.block_of) {
            sets.union(block, self.block_of[least[theirs.index()].index()]);
        }
        Ok(Self::from_keys(
            self.block_of.iter().map(|&block| sets.find(block)),
        ))
    }

    /// Fails unless this is a partition of `expected` states.
    pub fn check_size(&self, expected: usize) -> Result<(), PartitionError> {
        let found = self.state_count();
        if found == expected {
            Ok(())
        } else {
            Err(PartitionError::WrongSize { expected, found })
        }
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocks().iter().try_for_each(|block| {
            write!(
                f,
                "{{{}}}",
                block
                    .iter()
                    .map(StateId::to_string)
                    .collect::<Vec<_>>()
                    .join(",")
            )
        })
    }
}

impl fmt::Debug for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Partition({self})")
    }
}

impl UnionFind {
    /// The sets as a partition.
    pub fn to_partition(&self) -> Partition {
        let count = self.state_count();
        Partition::from_representatives(count, StateId::range(count).map(|state| self.find(state)))
    }
}
