//! Ruling out most merges with one bitwise and.
//!
//! The *signature* of a node has the labels that its short suffixes lead to, over the first two
//! symbols. Merging only adds labels, so a conflict with an old signature is a conflict still, and
//! those of the red states are brought up to date only now and then.

use super::tree::{NEGATIVE, NOWHERE, NodeId, POSITIVE, Tree};

/// The length of the longest suffix. Those up to it fill 63 bits.
const DEPTH: u32 = 5;
/// Fewer red states than this are not worth signatures.
const MIN_REDS: usize = 24;
/// The signatures are renewed after as many decisions as this share of the red states.
const RENEWAL_DIVISOR: usize = 4;
/// A renewal that has old signatures to start from makes only this many sweeps.
const RENEWAL_SWEEPS: u32 = 2;
const NOT_RED: u32 = u32::MAX;

/// The positive and the negative suffixes. The empty one is bit 0, and if w is bit i, then symbol a
/// followed by w is bit 2i + 1 + a.
type Signature = [u64; 2];

const NO_SUFFIXES: Signature = [0; 2];

/// Moves each of the low bits i to 2i.
fn spread(bits: u64) -> u64 {
    let steps = [
        (16, 0x0000_ffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    steps
        .iter()
        .fold(bits & 0xffff_ffff, |bits, (shift, mask)| {
            (bits | bits << shift) & mask
        })
}

#[derive(Clone, Debug, Default)]
pub struct Signatures {
    /// The signatures of the first red states, in order.
    of_reds: Vec<Signature>,
    /// The position of each of those states in that order, by node, and those of its red children.
    ages: Vec<u32>,
    red_children: Vec<[u32; 2]>,
    decisions_left: usize,
    /// Nodes with the bit and the length of their suffixes: room for a walk.
    visits: Vec<(NodeId, u32, u32)>,
}

impl Signatures {
    /// Must be called after a rollback, which takes labels away.
    pub fn forget(&mut self) {
        self.of_reds.clear();
        self.decisions_left = 0;
    }

    /// The part of a signature that is not under another red state. What a node has cannot be
    /// predicted, so it is added up, not branched on.
    fn of_tree(&mut self, tree: &Tree, root: NodeId) -> Signature {
        self.visits.resize(4 << DEPTH, Default::default());
        self.visits[0] = (root, 0, 0);
        let mut signature = NO_SUFFIXES;
        let mut done = 0;
        let mut count = 1;
        while done < count {
            let (node, bit, length) = self.visits[done];
            let node = tree.node(node);
            signature[0] |= u64::from(node.label == POSITIVE) << bit;
            signature[1] |= u64::from(node.label == NEGATIVE) << bit;
            let goes_on = (length < DEPTH) & (!node.is_settled | (done == 0));
            for (&child, digit) in node.slots.iter().zip(1..=2) {
                self.visits[count] = (child, bit + (digit << length), length + 1);
                count += usize::from(goes_on & (child != NOWHERE));
            }
            done += 1;
        }
        signature
    }

    fn renew(&mut self, tree: &Tree, reds: &[NodeId]) {
        let sweeps = if self.of_reds.is_empty() {
            DEPTH - 1
        } else {
            RENEWAL_SWEEPS
        };
        self.ages.resize(self.ages.len().max(tree.nodes.len()), 0);
        for (&red, age) in reds.iter().zip(0..) {
            self.ages[red as usize] = age;
        }
        self.of_reds.resize(reds.len(), NO_SUFFIXES);
        self.red_children.clear();
        for (age, &red) in reds.iter().enumerate() {
            let own = self.of_tree(tree, red);
            let old = self.of_reds[age];
            self.of_reds[age] = [own[0] | old[0], own[1] | old[1]];
            let age_of = |child| {
                if tree.node(child).is_settled {
                    self.ages[child as usize]
                } else {
                    NOT_RED
                }
            };
            self.red_children
                .push([0, 1].map(|slot| age_of(tree.node(red).slots[slot])));
        }
        // Each sweep takes the labels one more transition back, at least.
        for age in (0..sweeps).flat_map(|_| (0..reds.len()).rev()) {
            // A child that is not red is out of range, and `of_tree` has its labels already.
            let [a, b] = self.red_children[age].map(|child| {
                self.of_reds
                    .get(child as usize)
                    .copied()
                    .unwrap_or(NO_SUFFIXES)
            });
            for sign in [0, 1] {
                self.of_reds[age][sign] |= spread(a[sign]) << 1 | spread(b[sign]) << 2;
            }
        }
        self.decisions_left = reds.len() / RENEWAL_DIVISOR;
    }

    /// Lists, in order, the red states that signatures do not keep `blue` from merging into.
    pub fn candidates(
        &mut self,
        tree: &Tree,
        reds: &[NodeId],
        blue: NodeId,
        candidates: &mut Vec<NodeId>,
    ) {
        if reds.len() >= MIN_REDS && self.decisions_left == 0 {
            self.renew(tree, reds);
        }
        self.decisions_left = self.decisions_left.saturating_sub(1);
        let [positive, negative] = self.of_tree(tree, blue);
        candidates.clear();
        candidates.extend_from_slice(reds);
        let mut kept = 0;
        for (&red, signature) in reds.iter().zip(&self.of_reds) {
            candidates[kept] = red;
            kept += usize::from(signature[0] & negative | signature[1] & positive == 0);
        }
        candidates.drain(kept..self.of_reds.len());
    }
}
