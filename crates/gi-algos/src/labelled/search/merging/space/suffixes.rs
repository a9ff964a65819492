//! A [`Space`] for short strings over two symbols, ten times faster than folding trees.
//!
//! A blue tree is just a set of labelled suffixes, kept as a row of bits. Comparing two rows estimates
//! their merge. It is blind only to what the merge itself adds: suffixes that come round through the
//! new transition, or meet each other.

use gi_core::{StateId, Symbol};

use super::interface::{Decision, Estimates, Slot, Space};
use super::rows::{BLUE, RedRows, Suffix, Tree};
use crate::labelled::search::merging::evidence::Evidence;
use crate::labelled::search::merging::labels::LabelEvidence;
use crate::labelled::search::merging::training::Training;

/// Rows grow as 2^length, so they pay only if the sample is not too thin among all strings.
const MAX_LENGTH: usize = 22;
const MAX_STRINGS_PER_WORD: usize = 1 << 10;

/// A step builds or compares so many entries of rows. It takes more for each red state and each
/// pair of rows, and for each suffix that is moved.
const ENTRIES_PER_STEP: usize = 16;
const STEPS_PER_RED: usize = 20;
const STEPS_PER_PAIR: usize = 2;
const STEPS_PER_SUFFIX: u64 = 4;

#[derive(Clone)]
pub struct SuffixSpace<const NOISY: bool> {
    evidence: LabelEvidence<NOISY>,
    /// Red state `r` has the slots `2r` and `2r + 1`.
    targets: Vec<u32>,
    labels: Vec<Option<bool>>,
    /// By slot. A tree stays as it is once its slot is decided, and outlives its slot, empty.
    trees: Vec<Tree>,
    /// What each decision wrote: `2 × slot` for a tree's last suffix, `2 × age + 1` for a label.
    writes: Vec<u32>,
    /// For each decision: its slot, the length of `writes` before it, and the red states before it.
    frames: Vec<(usize, usize, usize)>,
    red_rows: RedRows,
    steps: u64,
}

/// Whether the words are binary, and short enough for their number.
pub fn suits_suffixes(training: &Training<'_>) -> bool {
    let words = &training.examples.words;
    let length = words.last().map_or(usize::MAX, |word| word.symbols.len());
    training.symbol_count() == 2
        && length <= MAX_LENGTH
        && 1 << length <= MAX_STRINGS_PER_WORD * words.len()
}

impl<const NOISY: bool> SuffixSpace<NOISY> {
    /// The space, if it suits the sample.
    pub fn new(training: &Training<'_>, evidence: LabelEvidence<NOISY>) -> Option<Self> {
        if !suits_suffixes(training) {
            return None;
        }
        let mut space = Self {
            evidence,
            targets: vec![BLUE; 2],
            labels: vec![None],
            trees: vec![Tree::default(); 2],
            writes: Vec::new(),
            frames: Vec::new(),
            red_rows: RedRows::default(),
            steps: 0,
        };
        for (word, label) in training.words() {
            let number = word
                .symbols
                .iter()
                .fold(1, |number, symbol| number << 1 | symbol.number());
            label.and_then(|positive| space.place(0, Suffix { number, positive }));
        }
        Some(space)
    }

    /// Follows `suffix` from a red state until it ends or enters a blue tree. Returns the label
    /// that was there; if none, it leaves its own.
    #[inline]
    fn place(&mut self, mut red: u32, suffix: Suffix) -> Option<bool> {
        for rest in (0..suffix.number.ilog2()).rev() {
            let slot = 2 * red + (suffix.number >> rest & 1);
            red = self.targets[slot as usize];
            if red == BLUE {
                let number = suffix.number & ((1 << rest) - 1) | 1 << rest;
                let found = self.trees[slot as usize].insert(Suffix { number, ..suffix });
                self.writes.extend(found.is_none().then_some(2 * slot));
                return found;
            }
        }
        let found = self.labels[red as usize];
        self.labels[red as usize] = found.or(Some(suffix.positive));
        self.writes.extend(found.is_none().then_some(2 * red + 1));
        found
    }
}

fn index(slot: Slot) -> usize {
    2 * slot.from.index() + slot.symbol.index()
}

impl<const NOISY: bool> Space for SuffixSpace<NOISY> {
    const ESTIMATES_ARE_EXACT: bool = false;

    fn red_count(&self) -> usize {
        self.labels.len()
    }

    fn apply(&mut self, Decision { slot, to }: Decision) -> Option<Evidence> {
        let slot = index(slot);
        if self.targets.get(slot) != Some(&BLUE) || self.trees[slot].len() == 0 {
            return None;
        }
        self.frames
            .push((slot, self.writes.len(), self.red_count()));
        if to.index() == self.red_count() {
            self.labels.push(None);
            self.targets.extend([BLUE; 2]);
            self.trees
                .resize_with(self.trees.len().max(self.targets.len()), Tree::default);
        }
        self.targets[slot] = to.number();
        let mut agreeing = [0; 2];
        let mut conflicts = 0;
        for position in 0..self.trees[slot].len() {
            let suffix = self.trees[slot].suffix(position);
            self.steps += STEPS_PER_SUFFIX;
            match self.place(to.number(), suffix) {
                None => {}
                Some(label) if label == suffix.positive => agreeing[usize::from(label)] += 1,
                Some(_) if NOISY => conflicts += 1,
                Some(_) => {
                    self.undo();
                    return None;
                }
            }
        }
        self.evidence.of(agreeing[0], agreeing[1], conflicts)
    }

    fn undo(&mut self) {
        let Some((slot, write_count, red_count)) = self.frames.pop() else {
            return;
        };
        for write in self.writes.drain(write_count..) {
            if write % 2 == 0 {
                self.trees[write as usize / 2].remove_last();
            } else {
                self.labels[write as usize / 2] = None;
            }
        }
        self.targets[slot] = BLUE;
        self.labels.truncate(red_count);
        self.targets.truncate(2 * red_count);
    }

    fn blues(&self, blues: &mut Vec<(u32, Slot)>) {
        for (index, (&target, tree)) in (0..).zip(self.targets.iter().zip(&self.trees)) {
            if target == BLUE && tree.len() > 0 {
                blues.push((
                    tree.len() as u32,
                    Slot {
                        from: StateId::new(index / 2),
                        symbol: Symbol::new(index % 2),
                    },
                ));
            }
        }
    }

    fn estimate(&mut self, slots: &[Slot], estimates: &mut Estimates) {
        let blues = slots.iter().map(|&slot| &self.trees[index(slot)]);
        let Some(width) = blues.clone().map(|blue| blue.row().len()).max() else {
            return;
        };
        let mut entries = self
            .red_rows
            .build(&self.labels, &self.targets, &self.trees, width);
        for blue in blues {
            entries += self.red_rows.compare(&self.evidence, blue, estimates);
        }
        let per_red = STEPS_PER_RED + STEPS_PER_PAIR * slots.len();
        self.steps += (entries / ENTRIES_PER_STEP + per_red * self.red_count()) as u64;
    }

    fn work(&self) -> u64 {
        self.steps
    }
}

#[cfg(test)]
mod tests {
    use gi_core::strategies::{sample, seeded};
    use proptest::prelude::*;

    use super::*;
    use crate::labelled::examples::Examples;
    use crate::labelled::noise::Noise;

    /// The label that `number` finds from a red state, by walking.
    fn look_up(space: &SuffixSpace<false>, red: u32, number: u32) -> Option<bool> {
        space.clone().place(
            red,
            Suffix {
                number,
                positive: true,
            },
        )
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn it_agrees_with_the_merge_engine(sample in sample(2, 120, 13), choices in prop::collection::vec((0..99usize, 0..99usize), 0..25)) {
            let examples = Examples::binary(&sample, Noise::None).unwrap();
            let training = Training::new(&sample, &examples);
            let evidence = LabelEvidence::<false>::new(&training);
            let (Some(mut rows), mut tree) = (SuffixSpace::new(&training, evidence), evidence.space(&training)) else { return Ok(()) };
            for (which, target) in choices {
                let mut blues = Vec::new();
                let mut expected = Vec::new();
                let mut estimates = Estimates::default();
                rows.blues(&mut blues);
                tree.blues(&mut expected);
                prop_assert!(blues.iter().map(|blue| blue.1).eq(expected.iter().map(|blue| blue.1)));
                let Some(&(_, slot)) = blues.get(which % blues.len().max(1)) else { break };

                rows.estimate(&[slot], &mut estimates);
                for red in 0..rows.red_count() as u32 {
                    let estimate = estimates.row(0).iter().find(|merge| merge.0.number() == red).map(|merge| merge.1);
                    let met = |ours, theirs| {
                        let tree = &rows.trees[index(slot)];
                        let suffixes = (0..tree.len()).map(|position| tree.suffix(position)).filter(|suffix| suffix.positive == theirs);
                        suffixes.filter(|suffix| look_up(&rows, red, suffix.number) == Some(ours)).count() as u32
                    };
                    prop_assert_eq!(estimate, evidence.of(met(false, false), met(true, true), met(true, false) + met(false, true)));
                }

                let decision = Decision { slot, to: StateId::from_index(target.min(rows.red_count()) % (2 + target % 30)) };
                let applied = rows.apply(decision);
                prop_assert_eq!(applied, tree.apply(decision));
                if applied.is_some() && which % 4 == 0 {
                    rows.undo();
                    tree.undo();
                }
            }
        }
    }
}
