//! The merge engine as a [`Space`], for any alphabet and any evidence.

use gi_core::StateId;
use gi_lattice::merge::{Blue, Checkpoint, Hypothesis, MergeRule};

use super::interface::{Decision, Estimates, Slot, Space};
use crate::labelled::search::merging::evidence::Evidence;

/// What a merge costs besides its fold, in steps.
const STEPS_PER_TRIAL: u64 = 20;
/// What folding a pair of states costs over at most so many symbols, and over more.
const MAX_DENSE_SYMBOLS: usize = 4;
const STEPS_PER_DENSE_PAIR: u64 = 4;
const STEPS_PER_SPARSE_PAIR: u64 = 16;

/// A rule whose merges a beam can weigh.
pub trait Weighing: MergeRule + Sized {
    /// What each worker keeps for weighing.
    type Scratch: Clone + Send + Sync;

    /// The steps that weighing a pair of states takes, besides folding them.
    const STEPS_PER_PAIR: u64;

    /// How much data passes through a state.
    fn weight(state: Self::State) -> u32;

    /// Merges `blue` into `red`, and returns the evidence for that.
    fn merge(
        &self,
        scratch: &Self::Scratch,
        hypothesis: &mut Hypothesis<'_, Self>,
        red: StateId,
        blue: Blue,
    ) -> Option<Evidence>;

    /// What [`merge`](Self::merge) would return.
    fn score(
        &self,
        scratch: &Self::Scratch,
        hypothesis: &mut Hypothesis<'_, Self>,
        red: StateId,
        blue: Blue,
    ) -> Option<Evidence> {
        let before = hypothesis.checkpoint();
        let evidence = self.merge(scratch, hypothesis, red, blue);
        hypothesis.rollback(before);
        evidence
    }
}

pub struct TreeSpace<'r, R: Weighing> {
    hypothesis: Hypothesis<'r, R>,
    rule: &'r R,
    scratch: R::Scratch,
    checkpoints: Vec<Checkpoint>,
    trials: u64,
    steps_per_pair: u64,
}

impl<'r, R: Weighing> TreeSpace<'r, R> {
    pub fn new(
        rule: &'r R,
        hypothesis: Hypothesis<'r, R>,
        scratch: R::Scratch,
        symbol_count: usize,
    ) -> Self {
        let folding_steps = if symbol_count <= MAX_DENSE_SYMBOLS {
            STEPS_PER_DENSE_PAIR
        } else {
            STEPS_PER_SPARSE_PAIR
        };
        Self {
            hypothesis,
            rule,
            scratch,
            checkpoints: Vec::new(),
            trials: 0,
            steps_per_pair: folding_steps + R::STEPS_PER_PAIR,
        }
    }
}

impl<R: Weighing> Clone for TreeSpace<'_, R> {
    fn clone(&self) -> Self {
        Self {
            hypothesis: self.hypothesis.clone(),
            scratch: self.scratch.clone(),
            checkpoints: self.checkpoints.clone(),
            ..*self
        }
    }
}

impl<R: Weighing> Space for TreeSpace<'_, R> {
    const ESTIMATES_ARE_EXACT: bool = true;

    fn red_count(&self) -> usize {
        self.hypothesis.reds().len()
    }

    fn apply(&mut self, Decision { slot, to }: Decision) -> Option<Evidence> {
        let blue = self
            .hypothesis
            .blue(*self.hypothesis.reds().get(slot.from.index())?, slot.symbol)?;
        self.checkpoints.push(self.hypothesis.checkpoint());
        let evidence = match self.hypothesis.reds().get(to.index()) {
            Some(&red) => self
                .rule
                .merge(&self.scratch, &mut self.hypothesis, red, blue),
            None => self.hypothesis.promote(blue).then_some(0),
        };
        if evidence.is_none() {
            self.undo();
        }
        evidence
    }

    fn undo(&mut self) {
        if let Some(checkpoint) = self.checkpoints.pop() {
            self.hypothesis.rollback(checkpoint);
        }
    }

    fn blues(&self, blues: &mut Vec<(u32, Slot)>) {
        let mut age = 0;
        for blue in self.hypothesis.blues() {
            age += self.hypothesis.reds()[age..]
                .iter()
                .take_while(|&&red| red != blue.parent)
                .count();
            let weight = self.hypothesis.state(blue.state).map_or(0, R::weight);
            blues.push((
                weight,
                Slot {
                    from: StateId::from_index(age),
                    symbol: blue.symbol,
                },
            ));
        }
    }

    fn estimate(&mut self, slots: &[Slot], estimates: &mut Estimates) {
        for slot in slots {
            let blue = self
                .hypothesis
                .blue(self.hypothesis.reds()[slot.from.index()], slot.symbol);
            for age in 0..self.red_count() {
                let red = self.hypothesis.reds()[age];
                let score = |blue| {
                    self.rule
                        .score(&self.scratch, &mut self.hypothesis, red, blue)
                };
                estimates.push(age, blue.and_then(score));
            }
            estimates.end_row();
        }
        self.trials += ((slots.len() + 1) * self.red_count()) as u64;
    }

    fn work(&self) -> u64 {
        self.steps_per_pair * self.hypothesis.work() + STEPS_PER_TRIAL * self.trials
    }
}
