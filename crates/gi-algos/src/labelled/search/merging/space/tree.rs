//! The merge engine as a [`Space`], for any alphabet and any evidence.

use gi_core::StateId;
use gi_lattice::merge::{Checkpoint, Hypothesis, MergeRule};

use super::interface::{Decision, Slot, Space};
use crate::labelled::search::merging::evidence::Evidence;

/// What a merge costs besides its fold, in steps.
const STEPS_PER_TRIAL: u64 = 20;

/// A state that knows how much data passes through it.
pub trait Weighted {
    fn weight(self) -> u32;
}

pub struct TreeSpace<'r, R: MergeRule> {
    hypothesis: Hypothesis<'r, R>,
    checkpoints: Vec<Checkpoint>,
    trials: u64,
    steps_per_pair: u64,
}

impl<'r, R: MergeRule> TreeSpace<'r, R> {
    pub fn new(hypothesis: Hypothesis<'r, R>, symbol_count: usize) -> Self {
        Self {
            hypothesis,
            checkpoints: Vec::new(),
            trials: 0,
            steps_per_pair: if symbol_count <= 4 { 4 } else { 16 },
        }
    }
}

impl<R: MergeRule> Clone for TreeSpace<'_, R> {
    fn clone(&self) -> Self {
        Self {
            hypothesis: self.hypothesis.clone(),
            checkpoints: self.checkpoints.clone(),
            ..*self
        }
    }
}

impl<R: MergeRule<State: Weighted, Score = Evidence>> Space for TreeSpace<'_, R> {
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
            Some(&red) => self.hypothesis.merge(red, blue),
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
            let weight = self
                .hypothesis
                .state(blue.state)
                .map_or(0, Weighted::weight);
            blues.push((
                weight,
                Slot {
                    from: StateId::from_index(age),
                    symbol: blue.symbol,
                },
            ));
        }
    }

    fn estimate(&mut self, slots: &[Slot], estimates: &mut Vec<Option<Evidence>>) {
        for slot in slots {
            let blue = self
                .hypothesis
                .blue(self.hypothesis.reds()[slot.from.index()], slot.symbol);
            for age in 0..self.red_count() {
                let red = self.hypothesis.reds()[age];
                estimates.push(blue.and_then(|blue| self.hypothesis.score(red, blue)));
            }
        }
        self.trials += ((slots.len() + 1) * self.red_count()) as u64;
    }

    fn work(&self) -> u64 {
        self.steps_per_pair * self.hypothesis.work() + STEPS_PER_TRIAL * self.trials
    }
}
