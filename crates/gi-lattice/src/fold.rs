//! Merging states until a labelled graph is deterministic.
//!
//! This is a congruence closure. Blocks are the sets of a union-find, each with a list of its
//! transitions. Joining two moves the smaller block's list over, and two transitions on one symbol
//! ask for their targets to be joined in turn.

use gi_core::{Meter, Partition, StateId, Stop, Symbol, Transition, UnionFind};
use hashbrown::HashMap;

/// A block with more transitions than this has them in the hash index too.
const LONGEST_SCAN: u32 = 8;
const NONE: u32 = u32::MAX;
const PAIRS_BETWEEN_CHECKS: u32 = 1 << 14;

#[derive(Clone, Copy, Debug)]
struct Link {
    symbol: Symbol,
    to: StateId,
    next: u32,
}

/// The deterministic merge on any labelled graph: the finest partition that puts given states
/// together, and in which no block has transitions on one symbol to two blocks.
///
/// Unlike the [`merge`](crate::merge) engine it needs no tree and tests nothing. It takes
/// O(m log n) for n states and m transitions, on any alphabet. For an automaton,
/// [`Lattice::deterministic_merge`](crate::Lattice::deterministic_merge) is the short way.
///
/// ```
/// use gi_lattice::Fold;
/// use gi_lattice::gi_core::{StateId, Symbol, Transition};
///
/// let [p, q, r] = [0, 1, 2].map(StateId::new);
/// let mut fold = Fold::new(3);
/// fold.add(Transition::new(p, Symbol::new(0), q));
/// fold.add(Transition::new(q, Symbol::new(0), r));
/// fold.merge(p, q);
/// assert_eq!(fold.finish().to_string(), "{0,1,2}");
/// ```
#[derive(Clone, Debug)]
pub struct Fold {
    sets: UnionFind,
    /// The first link of each block, and how many it has.
    lists: Vec<(u32, u32)>,
    links: Vec<Link>,
    index: HashMap<(StateId, Symbol), StateId>,
    pending: Vec<(StateId, StateId)>,
}

impl Fold {
    /// The states `0..state_count`, each alone and without transitions. Others are ignored.
    pub fn new(state_count: usize) -> Self {
        Self {
            sets: UnionFind::new(state_count),
            lists: vec![(NONE, 0); state_count],
            links: Vec::new(),
            index: HashMap::new(),
            pending: Vec::new(),
        }
    }

    /// Adds a transition.
    pub fn add(&mut self, Transition { from, symbol, to }: Transition) {
        if from.max(to).index() < self.lists.len() {
            self.links.push(Link {
                symbol,
                to,
                next: NONE,
            });
            self.attach(from, self.links.len() as u32 - 1);
        }
    }

    /// Asks for two states to share a block.
    pub fn merge(&mut self, a: StateId, b: StateId) {
        self.pending.push((a, b));
    }

    /// The partition.
    pub fn finish(mut self) -> Partition {
        while self.step().is_some() {}
        self.sets.to_partition()
    }

    /// [`finish`](Self::finish), unless the time runs out or the work is cancelled.
    pub fn finish_within(mut self, meter: &Meter) -> Result<Partition, Stop> {
        while !self.pending.is_empty() {
            meter.check()?;
            (0..PAIRS_BETWEEN_CHECKS).try_for_each(|_| self.step());
        }
        Ok(self.finish())
    }

    fn step(&mut self) -> Option<()> {
        let (a, b) = self.pending.pop()?;
        if let Some((kept, absorbed)) = self.sets.union(a, b) {
            let (mut at, count) = self.lists[absorbed.index()];
            while let Some(&Link { symbol, next, .. }) = self.links.get(at as usize) {
                if count > LONGEST_SCAN {
                    self.index.remove(&(absorbed, symbol));
                }
                self.attach(kept, at);
                at = next;
            }
        }
        Some(())
    }

    /// Gives a link to `block`, or merges its target with that of the block's link on its symbol.
    fn attach(&mut self, block: StateId, link: u32) {
        let Link { symbol, to, .. } = self.links[link as usize];
        let (first, count) = self.lists[block.index()];
        let rival = if count > LONGEST_SCAN {
            self.index.get(&(block, symbol)).copied()
        } else {
            list(&self.links, first)
                .find(|other| other.symbol == symbol)
                .map(|other| other.to)
        };
        if let Some(rival) = rival {
            return self.merge(rival, to);
        }
        self.links[link as usize].next = first;
        self.lists[block.index()] = (link, count + 1);
        if count == LONGEST_SCAN {
            // The block has just outgrown scanning, so all its links enter the index.
            let entries = list(&self.links, link).map(|link| ((block, link.symbol), link.to));
            self.index.extend(entries);
        } else if count > LONGEST_SCAN {
            self.index.insert((block, symbol), to);
        }
    }
}

fn list(links: &[Link], first: u32) -> impl Iterator<Item = &Link> {
    std::iter::successors(links.get(first as usize), |link| {
        links.get(link.next as usize)
    })
}
