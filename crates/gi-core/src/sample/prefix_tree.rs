//! The tree of a sample's prefixes.
//!
//! It is built several levels at a time by sorting the rows, which numbers its nodes in standard
//! order and needs no hashing.

use std::ops::Range;

use super::{Contradiction, Row, Sample};
use crate::{Alphabet, StateId, Symbol, Transition};

/// A key has at most a digit a bit. Tables by level have a slot more, for the level after those.
const LEVEL_SLOTS: usize = u64::BITS as usize + 1;

/// The prefixes of some rows of a sample, as a tree without labels.
///
/// Nodes are numbered in standard order: by length, then alphabetically. The root, the empty
/// prefix, is node 0; a parent comes before its children, and those are consecutive. Building
/// takes O(s + r log r) for r rows with s symbols in all, and 12 bytes a node on any alphabet.
///
/// ```
/// use gi_core::{PrefixTree, Sample, StateId};
///
/// let sample = Sample::from_strs(["ba", "a"], ["b"])?;
/// let tree = PrefixTree::new(&sample, |_| true);
/// assert_eq!(sample.alphabet().spell(&tree.prefix(StateId::new(3))), "ba");
/// assert_eq!(tree.labels(&sample)?, [None, Some(true), Some(false), Some(true)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrefixTree {
    alphabet: Alphabet,
    /// The last symbol of each prefix, and the prefix without it. The root's are fillers.
    symbols: Vec<Symbol>,
    parents: Vec<StateId>,
    /// The children of node `i` are `first_child[i]..first_child[i + 1]`.
    first_child: Vec<u32>,
    ends: Vec<(StateId, u32)>,
}

/// A row on its way down the tree. Its next few symbols are packed into `key`, so that one sort
/// orders several levels, and those levels never look at the sample.
#[derive(Clone, Copy)]
struct Cursor {
    key: u64,
    row: u32,
    node: u32,
}

impl PrefixTree {
    /// The tree of the rows that `keep` picks.
    pub fn new<L>(sample: &Sample<L>, mut keep: impl FnMut(Row<'_, L>) -> bool) -> Self {
        let kept = sample.rows().zip(0..).filter(|&(row, _)| keep(row));
        let kept = kept.map(|(_, row)| row);
        if sample.shares_symbols() {
            Self::of_shared_rows(sample, kept.collect())
        } else {
            Self::of_rows(sample, kept)
        }
    }

    /// Rows that start together are prefixes of the longest, so only that one is read.
    fn of_shared_rows<L>(sample: &Sample<L>, mut rows: Vec<u32>) -> Self {
        let stored = |row: u32| &sample.rows[row as usize];
        rows.sort_unstable_by_key(|&row| (stored(row).start, stored(row).end));
        let groups = rows.chunk_by(|&a, &b| stored(a).start == stored(b).start);
        let longest = groups.clone().filter_map(|group| group.last().copied());
        let mut tree = Self::of_rows(sample, longest);
        tree.ends.clear();
        for group in groups {
            let mut node = StateId::default();
            let mut read = stored(group[0]).start as usize;
            for &row in group {
                let end = stored(row).end as usize;
                for &symbol in &sample.symbols[read..end] {
                    node = tree.child(node, symbol).unwrap_or(node);
                }
                read = end;
                tree.ends.push((node, row));
            }
        }
        tree.ends.sort_unstable();
        tree
    }

    fn of_rows<L>(sample: &Sample<L>, rows: impl Iterator<Item = u32>) -> Self {
        let mut cursors: Vec<Cursor> = rows
            .map(|row| Cursor {
                key: 0,
                row,
                node: 0,
            })
            .collect();
        let mut tree = Self {
            alphabet: sample.alphabet.clone(),
            symbols: vec![Symbol::default()],
            parents: vec![StateId::default()],
            first_child: Vec::new(),
            ends: Vec::with_capacity(cursors.len()),
        };
        // A digit is a symbol plus one, or 0 past the end of the row.
        let digit_bits = (usize::BITS - sample.alphabet.len().leading_zeros()).clamp(1, u32::BITS);
        let digits_per_key = (u64::BITS / digit_bits) as usize;
        let mut depth = 0;
        while !cursors.is_empty() {
            for cursor in &mut cursors {
                let row = &sample.rows[cursor.row as usize];
                let rest = &sample.symbols[row.start as usize + depth..row.end as usize];
                let digits = &rest[..rest.len().min(digits_per_key)];
                let key = digits.iter().fold(0, |key, symbol| {
                    key << digit_bits | (symbol.index() as u64 + 1)
                });
                cursor.key = key.unbounded_shl(u64::BITS - digits.len() as u32 * digit_bits);
            }
            for siblings in cursors.chunk_by_mut(|a, b| a.node == b.node) {
                // One wide number compares without a branch, unlike a pair.
                siblings.sort_unstable_by_key(|cursor| {
                    u128::from(cursor.key) << u64::BITS | u128::from(cursor.row)
                });
            }
            tree.add_levels(&mut cursors, digit_bits);
            depth += digits_per_key;
        }
        tree.first_child = vec![0; tree.node_count() + 1];
        tree.parents[1..]
            .iter()
            .for_each(|parent| tree.first_child[parent.index()] += 1);
        let mut next = 1;
        for entry in &mut tree.first_child {
            next += std::mem::replace(entry, next);
        }
        tree
    }

    /// Adds the levels that the sorted keys spell, and drops the cursors whose rows end in them.
    /// A row adds a node for each digit after those that it shares with the row before it.
    fn add_levels(&mut self, cursors: &mut Vec<Cursor>, digit_bits: u32) {
        let levels = (u64::BITS / digit_bits) as usize;
        let spare_bits = u64::BITS % digit_bits;
        // Dividing is slow enough to show.
        let digits_in: [usize; LEVEL_SLOTS] =
            std::array::from_fn(|bits| bits / digit_bits as usize);
        let new_digits = |cursors: &[Cursor], at: usize| {
            let Cursor { key, node, .. } = cursors[at];
            let length =
                levels - digits_in[(key >> spare_bits).trailing_zeros() as usize].min(levels);
            let before = cursors
                .get(at.wrapping_sub(1))
                .filter(|before| before.node == node);
            before
                .map_or(0, |before| {
                    digits_in[(before.key ^ key).leading_zeros() as usize]
                })
                .min(length)..length
        };
        // First count the nodes and the ends of each level, which says where each level starts.
        let mut starting = [0; LEVEL_SLOTS];
        let mut ending = [0; LEVEL_SLOTS];
        for digits in (0..cursors.len()).map(|at| new_digits(cursors, at)) {
            starting[digits.start] += 1;
            ending[digits.end] += 1;
        }
        let mut next_node = [self.symbols.len(); LEVEL_SLOTS];
        let mut next_end = [self.ends.len(); LEVEL_SLOTS];
        let mut width = 0;
        for level in 0..levels {
            width = width + starting[level] - ending[level];
            next_node[level + 1] = next_node[level] + width;
            next_end[level + 1] = next_end[level] + ending[level];
        }
        self.symbols.resize(next_node[levels], Symbol::default());
        self.parents.resize(next_node[levels], StateId::default());
        self.ends.resize(next_end[levels], Default::default());

        let mut path = [StateId::default(); LEVEL_SLOTS];
        let mut longer = Vec::with_capacity(ending[levels]);
        for (at, &Cursor { key, row, node }) in cursors.iter().enumerate() {
            let digits = new_digits(cursors, at);
            path[0] = StateId::new(node);
            for level in digits.clone() {
                let digit = key << (level as u32 * digit_bits) >> (u64::BITS - digit_bits);
                self.symbols[next_node[level]] = Symbol::new(digit as u32 - 1);
                self.parents[next_node[level]] = path[level];
                path[level + 1] = StateId::from_index(next_node[level]);
                next_node[level] += 1;
            }
            if digits.end == levels {
                longer.push(Cursor {
                    key,
                    row,
                    node: path[levels].number(),
                });
            } else {
                self.ends[next_end[digits.end]] = (path[digits.end], row);
                next_end[digits.end] += 1;
            }
        }
        *cursors = longer;
    }

    /// The alphabet of its sample.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of nodes; at least 1.
    pub fn node_count(&self) -> usize {
        self.symbols.len()
    }

    /// The nodes, in standard order.
    pub fn nodes(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
        StateId::range(self.node_count())
    }

    #[inline]
    fn child_range(&self, node: StateId) -> Range<u32> {
        match self.first_child.get(node.index()..) {
            Some(&[start, end, ..]) => start..end,
            _ => 0..0,
        }
    }

    /// The children of `node` with the symbols that lead to them, in alphabet order.
    #[inline]
    pub fn children(
        &self,
        node: StateId,
    ) -> impl DoubleEndedIterator<Item = (Symbol, StateId)> + ExactSizeIterator {
        self.child_range(node)
            .map(|child| (self.symbols[child as usize], StateId::new(child)))
    }

    /// The child of `node` on `symbol`.
    pub fn child(&self, node: StateId, symbol: Symbol) -> Option<StateId> {
        let Range { start, end } = self.child_range(node);
        let offset = self.symbols[start as usize..end as usize]
            .binary_search(&symbol)
            .ok()?;
        Some(StateId::new(start + offset as u32))
    }

    /// The parent of `node` and the symbol that leads from it. The root has none.
    #[inline]
    pub fn parent(&self, node: StateId) -> Option<(StateId, Symbol)> {
        let parent = *self
            .parents
            .get(node.index())
            .filter(|_| node.index() > 0)?;
        Some((parent, self.symbols[node.index()]))
    }

    /// The transition into each node but the root, in the order of those nodes.
    pub fn transitions(&self) -> impl DoubleEndedIterator<Item = Transition> + ExactSizeIterator {
        let steps = self.parents.iter().zip(&self.symbols).enumerate().skip(1);
        steps.map(|(to, (&from, &symbol))| Transition::new(from, symbol, StateId::new(to as u32)))
    }

    /// The prefix that `node` stands for.
    pub fn prefix(&self, node: StateId) -> Vec<Symbol> {
        let steps = std::iter::successors(self.parent(node), |&(parent, _)| self.parent(parent));
        let mut prefix: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
        prefix.reverse();
        prefix
    }

    /// The node where each row ends, with that row's index in the sample; by node, then by row.
    pub fn row_ends(
        &self,
    ) -> impl DoubleEndedIterator<Item = (StateId, usize)> + ExactSizeIterator + Clone {
        self.ends.iter().map(|&(node, row)| (node, row as usize))
    }

    /// The label of each node, from the sample that the tree was built from.
    pub fn labels<L: Clone + PartialEq>(
        &self,
        sample: &Sample<L>,
    ) -> Result<Vec<Option<L>>, Contradiction> {
        let mut labels = vec![None; self.node_count()];
        for (node, row) in self.row_ends() {
            let Some(label) = sample.rows.get(row).and_then(|row| row.label.as_ref()) else {
                continue;
            };
            if labels[node.index()].get_or_insert_with(|| label.clone()) != label {
                // Asked again, so that the contradiction reported is the first in the sample.
                sample.check_consistent()?;
            }
        }
        Ok(labels)
    }
}
