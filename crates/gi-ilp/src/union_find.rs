//! Disjoint sets of small numbers.

/// The caller says which root survives a union, because roots name types and order a plan's parts.
#[derive(Debug, Default)]
pub(crate) struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    /// The numbers below `len`, each alone.
    #[inline]
    pub(crate) fn new(len: usize) -> Self {
        Self {
            parents: (0..len).collect(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Adds `count` numbers, each alone, and returns the first.
    pub(crate) fn grow(&mut self, count: usize) -> usize {
        let first = self.len();
        self.parents.extend(first..first + count);
        first
    }

    /// The root of the set of `member`.
    pub(crate) fn find(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// As [`find`](Self::find), and halves the path for next time.
    #[inline]
    pub(crate) fn find_mut(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Joins the sets of two roots.
    #[inline]
    pub(crate) fn union(&mut self, kept: usize, absorbed: usize) {
        debug_assert!(self.parents[kept] == kept && self.parents[absorbed] == absorbed);
        self.parents[absorbed] = kept;
    }
}
