//! Disjoint sets whose unions can be undone.

use crate::StateId;
use crate::internal::DisjointSets;

/// Disjoint sets of states, with rollback. Each operation takes O(log n): sets are joined by size,
/// and paths are never compressed, since that could not be undone cheaply.
///
/// ```
/// use gi_core::{StateId, UnionFind};
///
/// let [a, b, c] = [0, 1, 2].map(StateId::new);
/// let mut sets = UnionFind::new(3);
/// sets.union(a, b);
/// let checkpoint = sets.checkpoint();
/// sets.union(b, c);
/// sets.rollback(checkpoint);
/// assert_eq!(sets.to_partition().to_string(), "{0,1}{2}");
/// ```
#[derive(Clone, Debug)]
pub struct UnionFind {
    sets: DisjointSets,
    size: Vec<u32>,
    absorbed: Vec<StateId>,
}

/// A moment that [`UnionFind::rollback`] can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnionFindCheckpoint(usize);

impl UnionFind {
    /// The states `0..state_count`, each alone.
    pub fn new(state_count: usize) -> Self {
        Self {
            sets: DisjointSets::new(state_count),
            size: vec![1; state_count],
            absorbed: Vec::new(),
        }
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.sets.member_count()
    }

    /// The number of sets.
    pub fn set_count(&self) -> usize {
        self.sets.member_count() - self.absorbed.len()
    }

    /// The state that stands for the set of `state`. A state out of range stands for itself.
    #[inline]
    pub fn find(&self, state: StateId) -> StateId {
        StateId::new(self.sets.find(state.index()) as u32)
    }

    /// Joins two sets, and returns who stood for them as `(kept, absorbed)`. Returns `None`, and
    /// changes nothing, if they are one set or a state is out of range.
    #[inline]
    pub fn union(&mut self, a: StateId, b: StateId) -> Option<(StateId, StateId)> {
        let a = self.find(a);
        let b = self.find(b);
        if a == b {
            return None;
        }
        let (kept, absorbed) = if self.size.get(a.index())? >= self.size.get(b.index())? {
            (a, b)
        } else {
            (b, a)
        };
        self.sets.union(kept.index(), absorbed.index());
        self.size[kept.index()] += self.size[absorbed.index()];
        self.absorbed.push(absorbed);
        Some((kept, absorbed))
    }

    /// The present moment.
    pub fn checkpoint(&self) -> UnionFindCheckpoint {
        UnionFindCheckpoint(self.absorbed.len())
    }

    /// Undoes every union since `checkpoint`.
    pub fn rollback(&mut self, checkpoint: UnionFindCheckpoint) {
        for absorbed in self
            .absorbed
            .drain(checkpoint.0.min(self.absorbed.len())..)
            .rev()
        {
            let kept = self.sets.undo_union(absorbed.index());
            self.size[kept] -= self.size[absorbed.index()];
        }
    }
}
