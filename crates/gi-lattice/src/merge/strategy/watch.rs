//! Which scores a merge has put out of date.

use gi_core::StateId;

use crate::merge::store::Touch;

/// In place of a symbol in a key: what the state carries.
const STATE: u32 = u32::MAX;
/// In place of a symbol in a key: the state, or any of its transitions.
const ANYTHING: u32 = u32::MAX - 1;
const MIN_BUCKETS: usize = 1 << 10;
/// 2⁶⁴ over the golden ratio, which spreads keys over the top bits.
const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// Lists of the watchers of each state and transition.
///
/// Keys are hashed and never compared, since waking a watcher for nothing only costs it a fold.
pub struct Watchers<W> {
    /// Positions in `entries`, plus one; 0 ends a list.
    heads: Vec<u32>,
    entries: Vec<(W, u32)>,
}

impl<W: Copy> Watchers<W> {
    pub fn new(tree_size: usize) -> Self {
        Self {
            heads: vec![0; tree_size.next_power_of_two().max(MIN_BUCKETS)],
            entries: Vec::new(),
        }
    }

    /// The entries since the last [`clear`](Self::clear), woken or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn clear(&mut self) {
        self.heads.fill(0);
        self.entries.clear();
    }

    fn head(&mut self, node: StateId, part: u32) -> &mut u32 {
        let key = u64::from(node.number()) << 32 | u64::from(part);
        let hash = (key ^ key >> 29).wrapping_mul(HASH_FACTOR);
        let bucket = hash >> (u64::BITS - self.heads.len().trailing_zeros());
        &mut self.heads[bucket as usize]
    }

    fn add(&mut self, node: StateId, part: u32, watcher: W) {
        let position = self.entries.len() as u32 + 1;
        let next = std::mem::replace(self.head(node, part), position);
        self.entries.push((watcher, next));
    }

    /// Has `watcher` woken when what this touch read changes. A red state may have thousands of
    /// transitions, so its parts are watched one by one; any other is watched whole.
    pub fn watch(&mut self, read: Touch, is_red: impl Fn(StateId) -> bool, watcher: W) {
        match read {
            Touch::Pair { kept, absorbed } => {
                self.add(kept, if is_red(kept) { STATE } else { ANYTHING }, watcher);
                self.add(absorbed, ANYTHING, watcher);
            }
            Touch::ReadEdge { node, symbol } if is_red(node) => {
                self.add(node, symbol.number(), watcher)
            }
            _ => {}
        }
    }

    /// Wakes, and forgets, the watchers of what this touch wrote.
    pub fn wake(&mut self, write: Touch, mut wake: impl FnMut(W)) {
        let (node, part) = match write {
            Touch::WroteState { node } => (node, STATE),
            Touch::WroteEdge { node, symbol, .. } => (node, symbol.number()),
            _ => return,
        };
        for part in [part, ANYTHING] {
            let mut position = std::mem::take(self.head(node, part));
            while let Some(&(watcher, next)) = position
                .checked_sub(1)
                .map(|index| &self.entries[index as usize])
            {
                wake(watcher);
                position = next;
            }
        }
    }
}
