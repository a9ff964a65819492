//! Exhaustive search of the deterministic quotients of the positive prefix tree, up to a size.
//!
//! Each blue state either merges into one of the red ones or turns red, and different choices give
//! different automata, so each is met once.

use std::cmp::Reverse;

use gi_core::{Meter, StateId, Stop};
use gi_lattice::merge::{Blue, Checkpoint, Hypothesis, Label, MergeRule};

use super::instance::{Instance, Verdict};

/// How many of the heaviest blue states are looked at for the one with fewest choices.
const BLUES_EXAMINED: usize = 8;
const STEPS_PER_BLUE: u64 = 4;
const STEPS_PER_PAIR: u64 = 2;
/// A larger tree misses the cache, and a pair costs one more step for each doubling.
const CACHED_NODES: usize = 1 << 18;
const STEPS_PER_EDGE: u64 = 8;
const STEPS_PER_TRIAL: u64 = 20;

struct Consistency;

#[derive(Clone, Copy, PartialEq)]
struct Block {
    label: Label,
    needs_state: bool,
    weight: u32,
}

impl MergeRule for Consistency {
    type State = Block;
    type Edge = ();
    type Score = u32;

    const CONFLICTS_ARE_PERMANENT: bool = true;

    #[inline]
    fn merge_states(&self, kept: Block, absorbed: Block) -> Option<(Block, u32)> {
        let block = Block {
            label: kept.label.merge(absorbed.label)?,
            needs_state: kept.needs_state | absorbed.needs_state,
            weight: kept.weight.saturating_add(absorbed.weight),
        };
        let shares_label = kept.label.shared_with(absorbed.label).get().is_some();
        Some((block, u32::from(shares_label)))
    }

    fn rank(&self, block: Block) -> Option<u64> {
        block.needs_state.then_some(0)
    }
}

/// A blue state with the choices that are left for it, the next one last. `None` is a promotion.
struct ChoicePoint {
    blue: Blue,
    choices: Vec<Option<StateId>>,
    /// From before the choice that is now in force.
    checkpoint: Checkpoint,
}

pub struct Branching {
    hypothesis: Hypothesis<'static, Consistency>,
    max_states: usize,
    steps_per_pair: u64,
    choice_points: Vec<ChoicePoint>,
    /// Whether the hypothesis as it stands has yet to be looked at.
    is_fresh: bool,
}

impl Branching {
    pub fn new(instance: &Instance, max_states: usize) -> Self {
        let block = |node: StateId| Block {
            label: Label::new(instance.label(node)),
            needs_state: instance.needs_state[node.index()],
            weight: instance.weights[node.index()],
        };
        let doublings = (instance.tree.node_count() / CACHED_NODES).max(1).ilog2();
        Self {
            hypothesis: Hypothesis::new(&Consistency, &instance.tree, block, |_| ()),
            max_states,
            steps_per_pair: STEPS_PER_PAIR + u64::from(doublings),
            choice_points: Vec::new(),
            is_fresh: true,
        }
    }

    /// Goes on to the next automaton, for about `steps` steps at most.
    pub fn advance(&mut self, steps: u64, meter: &Meter) -> Result<Verdict, Stop> {
        let until = meter.spent().saturating_add(steps);
        while meter.spent() < until {
            if std::mem::take(&mut self.is_fresh) {
                let Some(point) = self.most_constrained(meter)? else {
                    return Ok(Verdict::Found(
                        self.hypothesis
                            .to_merged(|block| block.label.get() == Some(true))
                            .dfa,
                    ));
                };
                self.choice_points.push(point);
            }
            let Some(point) = self.choice_points.last_mut() else {
                return Ok(Verdict::Refuted);
            };
            self.hypothesis.rollback(point.checkpoint);
            if let Some(choice) = point.choices.pop() {
                point.checkpoint = self.hypothesis.checkpoint();
                self.is_fresh = match choice {
                    Some(red) => self.hypothesis.merge(red, point.blue).is_some(),
                    None => self.hypothesis.promote(point.blue),
                };
            } else {
                self.choice_points.pop();
            }
        }
        Ok(Verdict::Undecided)
    }

    fn most_constrained(&mut self, meter: &Meter) -> Result<Option<ChoicePoint>, Stop> {
        let hypothesis = &mut self.hypothesis;
        let mut blues = hypothesis.blues();
        let reds = hypothesis.reds().to_vec();
        blues.sort_by_key(|blue| Reverse(hypothesis.state(blue.state).map(|block| block.weight)));
        // Listing them went through the transitions of the red states, of which each choice made one.
        meter.spend(
            STEPS_PER_BLUE * blues.len() as u64 + STEPS_PER_EDGE * self.choice_points.len() as u64,
        )?;
        let mut best: Option<(Blue, Vec<_>)> = None;
        for &blue in blues.iter().take(BLUES_EXAMINED) {
            let fewest = best.as_ref().map_or(usize::MAX, |best| best.1.len());
            let work = hypothesis.work();
            if fewest <= 1 {
                break;
            }
            let promotion = (reds.len() < self.max_states).then_some((0, None));
            let merges = reds
                .iter()
                .filter_map(|&red| Some((hypothesis.score(red, blue)?, Some(red))));
            let choices: Vec<_> = promotion.into_iter().chain(merges).take(fewest).collect();
            meter.spend(
                self.steps_per_pair * (hypothesis.work() - work)
                    + STEPS_PER_TRIAL * reds.len() as u64,
            )?;
            if choices.len() < fewest {
                best = Some((blue, choices));
            }
        }
        Ok(best.map(|(blue, mut choices)| {
            choices.sort_unstable();
            ChoicePoint {
                blue,
                choices: choices.into_iter().map(|choice| choice.1).collect(),
                checkpoint: hypothesis.checkpoint(),
            }
        }))
    }
}
