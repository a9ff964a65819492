//! The tree of a sample's prefixes.

use std::ops::Range;

use super::{Contradiction, Row, Sample};
use crate::{Alphabet, StateId, Symbol};

/// The prefixes of some rows of a sample, as a tree without labels.
///
/// Nodes are numbered in standard order: by length, then alphabetically. The root, the empty
/// prefix, is node 0; a parent comes before its children, and those are consecutive. Building
/// takes O(s + r log r) for r rows with s symbols in all, and 8 bytes a node on any alphabet.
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
    /// The last symbol of each prefix; the root's is a filler.
    symbols: Vec<Symbol>,
    /// The children of node `i` are `first_child[i]..first_child[i + 1]`.
    first_child: Vec<u32>,
    ends: Vec<(StateId, u32)>,
}

/// A row on its way down the tree. Its next few symbols are packed into `key`, so that one sort
/// orders several levels, and those levels never look at the sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cursor {
    key: u64,
    row: u32,
    node: u32,
}

impl PrefixTree {
    /// The tree of the rows that `keep` picks.
    pub fn new<L>(sample: &Sample<L>, mut keep: impl FnMut(Row<'_, L>) -> bool) -> Self {
        let kept = sample.rows().zip(0..).filter(|&(row, _)| keep(row));
        let mut cursors: Vec<Cursor> = kept.map(|(_, row)| Cursor { key: 0, row, node: 0 }).collect();
        let mut tree = Self {
            alphabet: sample.alphabet.clone(),
            symbols: vec![Symbol::default()],
            first_child: Vec::new(),
            ends: Vec::with_capacity(cursors.len()),
        };
        // A digit is a symbol plus one, or 0 past the end of the row.
        let digit_bits = (usize::BITS - sample.alphabet.len().leading_zeros()).clamp(1, 32);
        let digits_per_key = (u64::BITS / digit_bits) as usize;
        let mut depth = 0;
        while !cursors.is_empty() {
            for cursor in &mut cursors {
                let row = &sample.rows[cursor.row as usize];
                let rest = &sample.symbols[row.start as usize + depth..row.end as usize];
                let digits = &rest[..rest.len().min(digits_per_key)];
                let key =
                    digits.iter().fold(0, |key, symbol| key << digit_bits | (symbol.index() as u64 + 1));
                cursor.key = key.unbounded_shl(u64::BITS - digits.len() as u32 * digit_bits);
            }
            cursors.chunk_by_mut(|a, b| a.node == b.node).for_each(<[Cursor]>::sort_unstable);
            for _ in 0..digits_per_key {
                tree.add_level(&mut cursors, digit_bits);
            }
            depth += digits_per_key;
        }
        let node_count = tree.symbols.len();
        tree.first_child.resize(node_count + 1, 0);
        // Until now each entry has counted its node's children.
        let mut next = 1;
        for entry in &mut tree.first_child {
            next += std::mem::replace(entry, next);
        }
        tree
    }

    /// Moves every cursor one symbol down, and drops those whose rows end.
    fn add_level(&mut self, cursors: &mut Vec<Cursor>, digit_bits: u32) {
        let mut node_count = self.symbols.len();
        self.first_child.resize(node_count, 0);
        self.symbols.resize(node_count + cursors.len(), Symbol::default());
        let (mut kept, mut previous) = (0, u64::MAX);
        for at in 0..cursors.len() {
            let Cursor { key, row, node } = cursors[at];
            let digit = (key >> (u64::BITS - digit_bits)) as u32;
            if digit == 0 {
                self.ends.push((StateId::new(node), row));
                continue;
            }
            // Whether a node is new cannot be predicted, so it is added up, not branched on.
            let edge = u64::from(node) << 32 | u64::from(digit);
            let is_new = u32::from(edge != std::mem::replace(&mut previous, edge));
            self.first_child[node as usize] += is_new;
            node_count += is_new as usize;
            self.symbols[node_count - 1] = Symbol::new(digit - 1);
            cursors[kept] = Cursor { key: key << digit_bits, row, node: node_count as u32 - 1 };
            kept += 1;
        }
        cursors.truncate(kept);
        self.symbols.truncate(node_count);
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
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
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
        self.child_range(node).map(|child| (self.symbols[child as usize], StateId::new(child)))
    }

    /// The child of `node` on `symbol`.
    pub fn child(&self, node: StateId, symbol: Symbol) -> Option<StateId> {
        let Range { start, end } = self.child_range(node);
        let offset = self.symbols[start as usize..end as usize].binary_search(&symbol).ok()?;
        Some(StateId::new(start + offset as u32))
    }

    /// The parent of `node` and the symbol that leads from it, in O(log n). The root has none.
    pub fn parent(&self, node: StateId) -> Option<(StateId, Symbol)> {
        let symbol = *self.symbols.get(node.index())?;
        let parent = self.first_child.partition_point(|&first| first <= node.number()).checked_sub(1)?;
        Some((StateId::from_index(parent), symbol))
    }

    /// The prefix that `node` stands for.
    pub fn prefix(&self, node: StateId) -> Vec<Symbol> {
        let steps = std::iter::successors(self.parent(node), |&(parent, _)| self.parent(parent));
        let mut prefix: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
        prefix.reverse();
        prefix
    }

    /// The node where each row ends, with that row's index in the sample; by node, then by row.
    pub fn row_ends(&self) -> impl DoubleEndedIterator<Item = (StateId, usize)> + ExactSizeIterator + Clone {
        self.ends.iter().map(|&(node, row)| (node, row as usize))
    }

    /// The label of each node, from the sample that the tree was built from.
    pub fn labels<L: Clone + PartialEq>(&self, sample: &Sample<L>) -> Result<Vec<Option<L>>, Contradiction> {
        let mut labels = vec![None; self.node_count()];
        for (node, row) in self.row_ends() {
            let Some(label) = sample.rows.get(row).and_then(|row| row.label.as_ref()) else { continue };
            if labels[node.index()].get_or_insert_with(|| label.clone()) != label {
                // Asked again, so that the contradiction reported is the first in the sample.
                sample.check_consistent()?;
            }
        }
        Ok(labels)
    }
}
