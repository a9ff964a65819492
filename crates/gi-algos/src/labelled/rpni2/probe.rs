//! Ruling out most merges without folding.

use super::tree::{NEGATIVE, NOWHERE, NodeId, POSITIVE, SLOTS, Tree, UNLABELLED};

const MAX_SUFFIXES: usize = 12;
const MAX_VISITS: usize = 96;
const SLOT_BITS: u32 = SLOTS.ilog2();

/// A node of the blue tree, with the way to it.
#[derive(Clone, Copy, Debug)]
struct Suffix {
    end: NodeId,
    /// The slots that lead to it, `SLOT_BITS` each from the lowest.
    slots: u64,
    length: u32,
}

/// The shortest labelled suffixes of a blue state. A red state that one of them leads from to the
/// opposite label cannot take it.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// The nodes of the blue tree, breadth-first.
    visits: Vec<Suffix>,
    /// How many of those have been expanded, and those among them that have a label.
    expanded: usize,
    labelled: Vec<usize>,
}

impl Probe {
    pub fn reset(&mut self, blue: NodeId) {
        self.visits.clear();
        self.visits.push(Suffix {
            end: blue,
            slots: 0,
            length: 0,
        });
        self.labelled.clear();
        self.expanded = 0;
    }

    /// The suffix with this rank, which is looked for only when it is first needed.
    fn suffix(&mut self, tree: &Tree, rank: usize) -> Option<Suffix> {
        while self.labelled.len() <= rank {
            if self.expanded >= MAX_VISITS {
                return None;
            }
            let &Suffix { end, slots, length } = self.visits.get(self.expanded)?;
            let node = tree.node(end);
            if node.label != UNLABELLED {
                self.labelled.push(self.expanded);
            }
            self.expanded += 1;
            for (slot, &child) in (0..).zip(&node.slots) {
                if child != NOWHERE && SLOT_BITS * length < u64::BITS {
                    self.visits.push(Suffix {
                        end: child,
                        slots: slots | slot << (SLOT_BITS * length),
                        length: length + 1,
                    });
                }
            }
        }
        Some(self.visits[self.labelled[rank]])
    }

    /// Keeps, in order, the `candidates` that no suffix rules out. They all walk a suffix together
    /// and without branching, so that their loads overlap.
    pub fn retain_possible(
        &mut self,
        tree: &Tree,
        candidates: &mut Vec<NodeId>,
        walkers: &mut Vec<NodeId>,
    ) {
        for rank in 0..MAX_SUFFIXES {
            let Some(Suffix { end, slots, length }) = self.suffix(tree, rank) else {
                return;
            };
            walkers.clone_from(candidates);
            for step in 0..length {
                let slot = (slots >> (SLOT_BITS * step)) as usize % SLOTS;
                for at in walkers.iter_mut() {
                    *at = tree.node(*at).slots[slot];
                }
            }
            let label = tree.node(end).label;
            let mut kept = 0;
            for (at, &walker) in walkers.iter().enumerate() {
                candidates[kept] = candidates[at];
                kept += usize::from(tree.node(walker).label | label != POSITIVE | NEGATIVE);
            }
            candidates.truncate(kept);
            if kept <= 1 {
                return;
            }
        }
    }
}
