//! The union-find forest. Callers choose which root survives a union, and whether paths are
//! shortened, since a union can be undone only if they are not.

/// Disjoint sets of numbers below 2³².
#[derive(Clone, Debug, Default)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    /// The numbers below `count`, each alone.
    #[inline]
    pub fn new(count: usize) -> Self {
        let mut sets = Self::default();
        sets.grow(count);
        sets
    }

    /// How many numbers it has.
    #[inline]
    pub fn member_count(&self) -> usize {
        self.parents.len()
    }

    /// Adds `count` numbers, each alone, and returns the first. Panics if they do not fit 32 bits.
    #[inline]
    pub fn grow(&mut self, count: usize) -> usize {
        let first = self.parents.len();
        let end = u32::try_from(first + count).expect("members are numbered in 32 bits");
        self.parents.extend(first as u32..end);
        first
    }

    /// The root of the set of `member`. A number out of range is its own root.
    #[inline]
    pub fn find(&self, mut member: usize) -> usize {
        while let Some(&parent) = self.parents.get(member)
            && parent as usize != member
        {
            member = parent as usize;
        }
        member
    }

    /// The root of the set of `member`, which must be in range. Halves the path for next time.
    #[inline]
    pub fn find_mut(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    /// Joins the sets of two roots.
    #[inline]
    pub fn union(&mut self, kept: usize, absorbed: usize) {
        debug_assert!(self.find(kept) == kept && self.find(absorbed) == absorbed);
        self.parents[absorbed] = kept as u32;
    }

    /// Undoes the latest union, which absorbed this root, and returns the root that it kept. No path
    /// may have been halved since.
    #[inline]
    pub fn undo_union(&mut self, absorbed: usize) -> usize {
        std::mem::replace(&mut self.parents[absorbed], absorbed as u32) as usize
    }
}
