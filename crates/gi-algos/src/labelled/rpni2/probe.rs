//! Ruling out most merges without folding.

use super::tree::{NEGATIVE, NOWHERE, NodeId, POSITIVE, Tree};

const MAX_SUFFIXES: usize = 12;
const MAX_VISITS: usize = 96;

/// The shortest labelled suffixes of a blue state. A red state that one of them leads from to the
/// opposite label cannot take it.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// Nodes of the blue tree, breadth-first, each with the slots that lead to it, two bits each
    /// from the lowest, and their number.
    visits: Vec<(NodeId, u64, u32)>,
    /// How many of those have been expanded, and those among them that have a label.
    expanded: usize,
    labelled: Vec<usize>,
}

impl Probe {
    pub fn aim(&mut self, blue: NodeId) {
        self.visits.clear();
        self.visits.push((blue, 0, 0));
        self.labelled.clear();
        self.expanded = 0;
    }

    /// The suffix with this rank, which is looked for only when it is first needed.
    fn suffix(&mut self, tree: &Tree, rank: usize) -> Option<(NodeId, u64, u32)> {
        while self.labelled.len() <= rank {
            let &(id, slots, length) = self
                .visits
                .get(self.expanded)
                .filter(|_| self.expanded < MAX_VISITS)?;
            let node = tree.node(id);
            self.labelled
                .extend((node.label != 0).then_some(self.expanded));
            self.expanded += 1;
            for (slot, &child) in (0..).zip(&node.slots) {
                if child != NOWHERE && 2 * length < u64::BITS {
                    self.visits
                        .push((child, slots | slot << (2 * length), length + 1));
                }
            }
        }
        Some(self.visits[self.labelled[rank]])
    }

    /// Keeps, in order, the `candidates` that no suffix rules out. They all walk a suffix together
    /// and without branching, so that their loads overlap.
    pub fn sift(&mut self, tree: &Tree, candidates: &mut Vec<NodeId>, walkers: &mut Vec<NodeId>) {
        for rank in 0..MAX_SUFFIXES {
            let Some((end, slots, length)) = self.suffix(tree, rank) else {
                return;
            };
            walkers.clone_from(candidates);
            for step in 0..length {
                let slot = (slots >> (2 * step)) as usize % 4;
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
