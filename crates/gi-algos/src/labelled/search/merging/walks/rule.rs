//! The evidence of walks, as a rule for the merge engine.
//!
//! Two different states often have a successor in common, and then everything below that agrees. So
//! agreement counts for less the further it lies below the states that are merged.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use gi_core::StateId;
use gi_lattice::merge::{Blue, Hypothesis, MergeRule};

use super::likelihood::{Tally, WalkModel};
use crate::labelled::search::merging::evidence::{BIT, Evidence};
use crate::labelled::search::merging::space::tree::{TreeSpace, Weighing};
use crate::labelled::search::merging::training::Training;

#[derive(Clone, Copy, PartialEq)]
pub struct Visited {
    tally: Tally,
    /// The model's value for the tally.
    likelihood: f32,
    node: StateId,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Taken {
    moves: u32,
    /// The node that it led to in the prefix tree. In a blue tree it still does.
    node: StateId,
}

impl WalkModel {
    /// A pair of states counts `discount` times as much as the pair above it.
    pub fn space(&self, training: &Training<'_>, discount: f32) -> TreeSpace<'_, Self> {
        let tallies = Tally::of_nodes(training);
        let state = |node: StateId| Visited {
            tally: tallies[node.index()],
            likelihood: self.of_state(tallies[node.index()]) as f32,
            node,
        };
        let edge = |node: StateId| Taken {
            moves: tallies[node.index()].visits(),
            node,
        };
        let hypothesis = Hypothesis::new(self, &training.examples.tree, state, edge);
        let scratch = Discounts::new(discount, tallies.len());
        TreeSpace::new(self, hypothesis, scratch, training.symbol_count())
    }
}

impl MergeRule for WalkModel {
    type State = Visited;
    type Edge = Taken;
    type Score = f32;

    #[inline]
    fn merge_states(&self, kept: Visited, absorbed: Visited) -> Option<(Visited, f32)> {
        if absorbed.tally == Tally::default() {
            return Some((kept, 0.0));
        }
        let tally = kept.tally.pool(absorbed.tally);
        if tally.is_contradictory() {
            return None;
        }
        let likelihood = self.of_state(tally) as f32;
        let merged = Visited {
            tally,
            likelihood,
            ..kept
        };
        Some((merged, likelihood - kept.likelihood - absorbed.likelihood))
    }

    #[inline]
    fn merge_edges(&self, kept: Taken, absorbed: Taken) -> Option<(Taken, f32)> {
        let moves = kept.moves.saturating_add(absorbed.moves);
        let gain =
            self.of_symbol(moves) - self.of_symbol(kept.moves) - self.of_symbol(absorbed.moves);
        Some((Taken { moves, ..kept }, gain as f32))
    }

    fn rank(&self, state: Visited) -> Option<u64> {
        (state.tally.chances > 0).then_some(0)
    }
}

/// What each node of a blue tree counts for, noted as a fold comes down to it. Only one worker uses
/// them, but a rule has to be `Sync`.
pub struct Discounts {
    per_level: f32,
    of_nodes: Vec<AtomicU32>,
    /// That of the pair which the fold is at.
    current: AtomicU32,
}

impl Discounts {
    fn new(per_level: f32, nodes: usize) -> Self {
        Self {
            per_level,
            of_nodes: (0..nodes).map(|_| AtomicU32::new(0)).collect(),
            current: AtomicU32::new(0),
        }
    }
}

impl Clone for Discounts {
    fn clone(&self) -> Self {
        Self::new(self.per_level, self.of_nodes.len())
    }
}

/// The model's rule, for one fold.
struct Discounted<'a> {
    model: &'a WalkModel,
    discounts: &'a Discounts,
}

impl MergeRule for Discounted<'_> {
    type State = Visited;
    type Edge = Taken;
    type Score = f32;

    #[inline]
    fn merge_states(&self, kept: Visited, absorbed: Visited) -> Option<(Visited, f32)> {
        let discount = self.discounts.of_nodes[absorbed.node.index()].load(Relaxed);
        self.discounts.current.store(discount, Relaxed);
        let (merged, gain) = self.model.merge_states(kept, absorbed)?;
        Some((merged, gain * f32::from_bits(discount)))
    }

    #[inline]
    fn merge_edges(&self, kept: Taken, absorbed: Taken) -> Option<(Taken, f32)> {
        let discount = f32::from_bits(self.discounts.current.load(Relaxed));
        // Without a floor, long words would end in subnormal numbers, which are slow.
        let below = (discount * self.discounts.per_level).max(f32::EPSILON);
        self.discounts.of_nodes[absorbed.node.index()].store(below.to_bits(), Relaxed);
        let (merged, gain) = self.model.merge_edges(kept, absorbed)?;
        Some((merged, gain * discount))
    }
}

impl Weighing for WalkModel {
    type Scratch = Discounts;

    const STEPS_PER_PAIR: u64 = 3;

    fn weight(state: Visited) -> u32 {
        state.tally.visits()
    }

    fn merge(
        &self,
        discounts: &Discounts,
        hypothesis: &mut Hypothesis<'_, Self>,
        red: StateId,
        blue: Blue,
    ) -> Option<Evidence> {
        discounts.of_nodes[blue.state.index()].store(1f32.to_bits(), Relaxed);
        let rule = Discounted {
            model: self,
            discounts,
        };
        let bits = hypothesis.merge_by(&rule, red, blue)?;
        Some((f64::from(bits) * BIT) as Evidence)
    }
}
