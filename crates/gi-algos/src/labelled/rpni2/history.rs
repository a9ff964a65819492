//! A run of RPNI that can be taken back to the first decision that an example affects.
//!
//! RPNI decides transitions in the order of their *ranks*, the least positive prefixes that take
//! them. A refused merge stays refused as examples are added, so a decision stands unless the new
//! example conflicts with it or puts another transition before it.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use gi_core::{Meter, Stop, Symbol};

use super::examples::{ExampleId, ExampleStore, Prefix};
use super::probe::Probe;
use super::signature::Signatures;
use super::tree::{
    Checkpoint, Edge, NEGATIVE, NOWHERE, NodeId, POSITIVE, ROOT, SLOTS, Tree, UNLABELLED,
};

/// How many red states are probed together.
const BATCH: usize = 32;
const WORK_BETWEEN_CHECKS: usize = 1 << 12;

/// A merge or promotion, with the state of the run just before it.
#[derive(Clone, Copy, Debug)]
struct Decision {
    rank: Prefix,
    checkpoint: Checkpoint,
    red_count: usize,
    inserted: ExampleId,
}

/// An undecided transition of a red state. The greatest is the one of least rank.
struct Blue<'a> {
    rank: Prefix,
    edge: Edge,
    examples: &'a ExampleStore,
}

impl Ord for Blue<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.examples.compare(other.rank, self.rank)
    }
}

impl PartialOrd for Blue<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Blue<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Blue<'_> {}

#[derive(Clone, Debug)]
pub struct History {
    pub tree: Tree,
    reds: Vec<NodeId>,
    signatures: Signatures,
    decisions: Vec<Decision>,
    /// For each transition to a red state, the position of its decision.
    decided_at: Vec<[u32; 2]>,
    /// The examples before this one are in the tree.
    inserted: ExampleId,
    /// Whether every transition that a positive example takes is decided.
    pub is_finished: bool,
    /// How many decisions have been made, counting each time that one is made again.
    pub decisions_made: u64,
}

impl Default for History {
    fn default() -> Self {
        Self {
            tree: Tree::default(),
            reds: vec![ROOT],
            signatures: Signatures::default(),
            decisions: Vec::new(),
            decided_at: Vec::new(),
            inserted: 0,
            is_finished: true,
            decisions_made: 0,
        }
    }
}

impl History {
    /// Takes in the next example, undoing the decisions that it may change. Returns whether the
    /// automaton may have changed.
    pub fn admit_next(&mut self, examples: &ExampleStore) -> bool {
        let example = self.inserted;
        let word = examples.word(example);
        let is_positive = examples.is_positive(example);
        if is_positive && let Some(position) = self.first_overtaken(examples, example) {
            self.rewind(examples, position);
        }
        let opposite = if is_positive { NEGATIVE } else { POSITIVE };
        while self.tree.end(word).label == opposite {
            self.rewind(
                examples,
                self.meeting(word, examples.word(self.tree.end(word).witness)),
            );
        }
        let newly_accepts = is_positive && self.tree.end(word).label == UNLABELLED;
        self.tree.insert(examples, example);
        self.inserted += 1;
        newly_accepts || !self.is_finished
    }

    fn position_of(&self, edge: Edge) -> Option<usize> {
        let is_decided = self.tree.node(self.tree.target(edge)).is_settled;
        is_decided.then(|| self.decided_at[edge.holder as usize][edge.slot] as usize)
    }

    /// Lowers ranks by the prefixes of a positive example, up to the first that puts a transition
    /// before other decisions, or that is undecided. Returns where that transition now belongs.
    fn first_overtaken(&mut self, examples: &ExampleStore, example: ExampleId) -> Option<usize> {
        for (edge, length) in self.tree.path(examples.word(example)).zip(1..) {
            let prefix = Prefix { length, example };
            let position = self.position_of(edge);
            let is_after = |decision: &Decision| examples.compare(prefix, decision.rank).is_ge();
            if position.is_some_and(|position| is_after(&self.decisions[position])) {
                continue;
            }
            let place = self.decisions.partition_point(is_after);
            if position != Some(place) {
                return Some(place);
            }
            self.decisions[place].rank = prefix;
        }
        None
    }

    /// The position of the decision that brought two different words to one node.
    fn meeting(&self, a: &[Symbol], b: &[Symbol]) -> usize {
        let [mut a, mut b] = [a, b].map(|word| Vec::from_iter(self.tree.path(word)));
        // The transitions that both end with come after they met.
        while !a.is_empty() && a.last() == b.last() {
            a.pop();
            b.pop();
        }
        a.into_iter()
            .chain(b)
            .filter_map(|edge| self.position_of(edge))
            .max()
            .unwrap_or(0)
    }

    /// Undoes the decisions from `position` on. Examples that came after them go in again.
    pub fn rewind(&mut self, examples: &ExampleStore, position: usize) {
        self.is_finished = false;
        if let Some(&decision) = self.decisions.get(position) {
            self.decisions.truncate(position);
            self.reds.truncate(decision.red_count);
            self.tree.rollback(decision.checkpoint);
            self.signatures.forget();
            for example in decision.inserted..self.inserted {
                self.tree.insert(examples, example);
            }
        }
    }

    /// Makes the decisions that are left.
    pub fn finish(&mut self, examples: &ExampleStore, meter: &Meter) -> Result<(), Stop> {
        if self.is_finished {
            return Ok(());
        }
        self.decided_at
            .resize(self.decided_at.len().max(self.tree.nodes.len()), [0; 2]);
        let mut run = Continuation {
            examples,
            meter,
            work: WORK_BETWEEN_CHECKS,
            blues: BinaryHeap::new(),
            scratch: Scratch::default(),
        };
        for age in 0..self.reds.len() {
            self.enqueue_all(self.reds[age], &mut run);
        }
        while let Some(Blue { rank, edge, .. }) = run.blues.pop() {
            // A transition whose rank went down is queued twice.
            if self.position_of(edge).is_none() {
                self.decide(rank, edge, &mut run)?;
            }
        }
        self.is_finished = true;
        Ok(())
    }

    fn decide(&mut self, rank: Prefix, edge: Edge, run: &mut Continuation<'_>) -> Result<(), Stop> {
        run.meter.spend(1)?;
        let blue = self.tree.target(edge);
        let checkpoint = self.tree.checkpoint();
        let decision = Decision {
            rank,
            checkpoint,
            red_count: self.reds.len(),
            inserted: self.inserted,
        };
        if self.merge_first_fit(edge, checkpoint, run)? {
            for at in 0..self.tree.folded.len() {
                let (holder, absorbed) = self.tree.folded[at];
                if self.tree.node(holder).is_settled {
                    for slot in 0..SLOTS {
                        self.enqueue_if_changed(Edge { holder, slot }, absorbed, run);
                    }
                }
            }
        } else {
            self.tree.edit(blue).is_settled = true;
            self.reds.push(blue);
            self.enqueue_all(blue, run);
        }
        self.decided_at[edge.holder as usize][edge.slot] = self.decisions.len() as u32;
        self.decisions.push(decision);
        self.decisions_made += 1;
        Ok(())
    }

    fn merge_first_fit(
        &mut self,
        edge: Edge,
        checkpoint: Checkpoint,
        run: &mut Continuation<'_>,
    ) -> Result<bool, Stop> {
        let Scratch {
            probe,
            possible,
            candidates,
            walkers,
        } = &mut run.scratch;
        probe.reset(self.tree.target(edge));
        self.signatures
            .candidates(&self.tree, &self.reds, self.tree.target(edge), possible);
        for batch in possible.chunks(BATCH) {
            candidates.clear();
            candidates.extend_from_slice(batch);
            probe.retain_possible(&self.tree, candidates, walkers);
            for &red in candidates.iter() {
                if self.tree.fold(run.examples, edge, red) {
                    return Ok(true);
                }
                self.tree.rollback(checkpoint);
                run.work += self.tree.folded.len();
                if run.work >= WORK_BETWEEN_CHECKS {
                    run.work = 0;
                    run.meter.check()?;
                }
            }
        }
        Ok(false)
    }

    fn enqueue_all(&mut self, holder: NodeId, run: &mut Continuation<'_>) {
        for slot in 0..SLOTS {
            self.enqueue(Edge { holder, slot }, run);
        }
    }

    /// Queues a slot of a settled node if a fold gave it a tree, or a lower rank, from `absorbed`.
    fn enqueue_if_changed(&mut self, edge: Edge, absorbed: NodeId, run: &mut Continuation<'_>) {
        let ours = self.tree.target(edge);
        let theirs = self.tree.target(Edge {
            holder: absorbed,
            ..edge
        });
        let has_their_rank =
            || edge.is_transition() && self.tree.node(ours).least == self.tree.node(theirs).least;
        if theirs != NOWHERE && (ours == theirs || has_their_rank()) {
            self.enqueue(edge, run);
        }
    }

    /// Queues the undecided transitions in, or under, a slot of a settled node.
    fn enqueue(&mut self, edge: Edge, run: &mut Continuation<'_>) {
        let target = self.tree.target(edge);
        let node = *self.tree.node(target);
        if !edge.is_transition() && target != NOWHERE {
            if !node.is_settled {
                self.tree.edit(target).is_settled = true;
            }
            self.enqueue_all(target, run);
        } else if !node.is_settled && node.least != Prefix::NONE {
            run.blues.push(Blue {
                rank: node.least,
                edge,
                examples: run.examples,
            });
        }
    }
}

/// What one call to [`History::finish`] works with.
struct Continuation<'a> {
    examples: &'a ExampleStore,
    meter: &'a Meter,
    work: usize,
    blues: BinaryHeap<Blue<'a>>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    probe: Probe,
    possible: Vec<NodeId>,
    candidates: Vec<NodeId>,
    walkers: Vec<NodeId>,
}
