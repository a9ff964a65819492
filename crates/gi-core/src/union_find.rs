//! Disjoint sets whose unions can be undone.

use crate::StateId;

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
    parent: Vec<StateId>,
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
            parent: StateId::range(state_count).collect(),
            size: vec![1; state_count],
            absorbed: Vec::new(),
        }
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.parent.len()
    }

    /// The number of sets.
    pub fn set_count(&self) -> usize {
        self.parent.len() - self.absorbed.len()
    }

    /// The state that stands for the set of `state`. A state out of range stands for itself.
    #[inline]
    pub fn find(&self, mut state: StateId) -> StateId {
        while let Some(&parent) = self
            .parent
            .get(state.index())
            .filter(|&&parent| parent != state)
        {
            state = parent;
        }
        state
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
        self.parent[absorbed.index()] = kept;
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
            let kept = std::mem::replace(&mut self.parent[absorbed.index()], absorbed);
            self.size[kept.index()] -= self.size[absorbed.index()];
        }
    }
}
