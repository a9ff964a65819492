//! A [`Space`] for short strings over two symbols, ten times faster than folding trees.
//!
//! A blue tree is just a set of labelled suffixes, kept as a row of bits. A suffix is a number in
//! binary after a leading 1, so those of each length lie together, and a red state's row is its two
//! children's rows laid side by side, length by length. Comparing two rows estimates their merge. It
//! is blind only to what the merge itself adds: suffixes that come round through the new transition,
//! or meet each other.

use gi_core::{StateId, Symbol};

use super::interface::{Decision, Slot, Space};
use crate::labelled::search::merging::evidence::Evidence;
use crate::labelled::search::merging::labels::LabelEvidence;
use crate::labelled::search::merging::training::Training;

/// Rows grow as 2^length, so they pay only if the sample is not too thin among all strings.
const MAX_LENGTH: usize = 22;
const MAX_STRINGS_PER_WORD: usize = 1 << 10;

/// Which of 64 suffixes have a label, and which of those are positive.
#[derive(Clone, Copy, Default)]
struct Bits {
    known: u64,
    positive: u64,
}

#[derive(Clone, Copy)]
struct Suffix {
    number: u32,
    positive: bool,
}

#[derive(Clone, Default)]
struct Tree {
    suffixes: Vec<Suffix>,
    /// The same as bits. Its length is a power of two, or zero.
    row: Vec<Bits>,
}

impl Tree {
    /// The label that the suffix had; if none, it now has this one.
    #[inline]
    fn insert(&mut self, suffix: Suffix) -> Option<bool> {
        let index = suffix.number as usize / 64;
        let bit = 1 << (suffix.number % 64);
        if index >= self.row.len() {
            self.row
                .resize((index + 1).next_power_of_two(), Bits::default());
        }
        let bits = &mut self.row[index];
        if bits.known & bit != 0 {
            return Some(bits.positive & bit != 0);
        }
        bits.known |= bit;
        bits.positive |= bit * u64::from(suffix.positive);
        self.suffixes.push(suffix);
        None
    }

    #[inline]
    fn remove_last(&mut self) {
        if let Some(Suffix { number, .. }) = self.suffixes.pop() {
            let bits = &mut self.row[number as usize / 64];
            let others = !(1 << (number % 64));
            *bits = Bits {
                known: bits.known & others,
                positive: bits.positive & others,
            };
        }
    }

    /// The part of the row that is in use.
    fn used_row(&self) -> &[Bits] {
        let all = self
            .suffixes
            .iter()
            .fold(0, |all, suffix| all | suffix.number);
        &self.row[..(all as usize / 64 + 1)
            .next_power_of_two()
            .min(self.row.len())]
    }
}

/// Where a slot leads: a red state's age, or this for a blue tree.
const BLUE: u32 = u32::MAX;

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
    red_rows: Vec<Bits>,
    steps: u64,
}

impl<const NOISY: bool> SuffixSpace<NOISY> {
    /// The space, if it suits the sample.
    pub fn new(training: &Training<'_>, evidence: LabelEvidence<NOISY>) -> Option<Self> {
        let length = training.examples.words.last()?.symbols.len();
        if training.symbol_count() != 2
            || length > MAX_LENGTH
            || 1 << length > MAX_STRINGS_PER_WORD * training.examples.words.len()
        {
            return None;
        }
        let mut space = Self {
            evidence,
            targets: vec![BLUE; 2],
            labels: vec![None],
            trees: vec![Tree::default(); 2],
            writes: Vec::new(),
            frames: Vec::new(),
            red_rows: Vec::new(),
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

    /// Fills `red_rows` with `width` entries for each red state, at least 2.
    fn build_red_rows(&mut self, width: usize) {
        let Self {
            red_rows,
            targets,
            trees,
            labels,
            ..
        } = self;
        red_rows.resize(labels.len() * width, Bits::default());
        for (row, label) in red_rows.chunks_exact_mut(width).zip(&*labels) {
            row[0] = Bits {
                known: u64::from(label.is_some()) << 1,
                positive: u64::from(*label == Some(true)) << 1,
            };
        }
        // Suffixes of up to five symbols share the first entry, and those of six fill the second.
        for size in [1, 2, 4, 8, 16, 32] {
            for red in 0..labels.len() {
                let [low, high] = [2 * red, 2 * red + 1].map(|slot| match targets[slot] {
                    BLUE => trees[slot].row.first().copied().unwrap_or_default(),
                    target => red_rows[target as usize * width],
                });
                let join = |low: u64, high: u64| {
                    (low >> size & ((1 << size) - 1)) | (high >> size & ((1 << size) - 1)) << size
                };
                let level = Bits {
                    known: join(low.known, high.known),
                    positive: join(low.positive, high.positive),
                };
                if size == 32 {
                    red_rows[red * width + 1] = level;
                } else {
                    red_rows[red * width].known |= level.known << (2 * size);
                    red_rows[red * width].positive |= level.positive << (2 * size);
                }
            }
        }
        for size in (0..width.ilog2() - 1).map(|power| 1 << power) {
            for (slot, &target) in targets.iter().enumerate() {
                let start = slot / 2 * width + (2 + slot % 2) * size;
                if target != BLUE {
                    red_rows.copy_within(
                        target as usize * width + size..target as usize * width + 2 * size,
                        start,
                    );
                } else if let Some(level) = trees[slot].row.get(size..2 * size) {
                    red_rows[start..start + size].copy_from_slice(level);
                } else {
                    red_rows[start..start + size].fill(Bits::default());
                }
            }
        }
    }
}

/// Appends the evidence for merging `blue` into each of `reds`.
#[cfg_attr(
    feature = "simd",
    multiversion::multiversion(targets("x86_64+avx2+popcnt"))
)]
fn compare<const NOISY: bool>(
    evidence: &LabelEvidence<NOISY>,
    blue: &[Bits],
    reds: &[Bits],
    width: usize,
    estimates: &mut Vec<Option<Evidence>>,
) {
    for red in reds.chunks_exact(width) {
        let mut shared = 0;
        let mut positives = 0;
        let mut conflicts = 0u64;
        for (ours, theirs) in red.iter().zip(blue) {
            let both = ours.known & theirs.known;
            let differing = both & (ours.positive ^ theirs.positive);
            shared += u64::from(both.count_ones());
            positives += u64::from((ours.positive & theirs.positive).count_ones());
            conflicts = if NOISY {
                conflicts + u64::from(differing.count_ones())
            } else {
                conflicts | differing
            };
        }
        let conflicts = if NOISY { conflicts } else { conflicts.min(1) };
        estimates.push(evidence.of(
            (shared - positives - conflicts) as u32,
            positives as u32,
            conflicts as u32,
        ));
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
        if self.targets.get(slot) != Some(&BLUE) || self.trees[slot].suffixes.is_empty() {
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
        for position in 0..self.trees[slot].suffixes.len() {
            let suffix = self.trees[slot].suffixes[position];
            self.steps += 4;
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
            if target == BLUE && !tree.suffixes.is_empty() {
                blues.push((
                    tree.suffixes.len() as u32,
                    Slot {
                        from: StateId::new(index / 2),
                        symbol: Symbol::new(index % 2),
                    },
                ));
            }
        }
    }

    fn estimate(&mut self, slots: &[Slot], estimates: &mut Vec<Option<Evidence>>) {
        let widths: Vec<usize> = slots
            .iter()
            .map(|&slot| self.trees[index(slot)].used_row().len())
            .collect();
        let width = widths.iter().fold(2, |widest, &width| widest.max(width));
        self.build_red_rows(width);
        for (&slot, &used) in slots.iter().zip(&widths) {
            compare(
                &self.evidence,
                &self.trees[index(slot)].row[..used],
                &self.red_rows,
                width,
                estimates,
            );
        }
        self.steps += (self.red_count()
            * (width + widths.iter().sum::<usize>() + 16 * slots.len() + 64)
            / 4) as u64;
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
        fn it_agrees_with_the_merge_engine(sample in sample(2, 60, 10), choices in prop::collection::vec((0..99usize, 0..99usize), 0..25)) {
            let examples = Examples::binary(&sample, Noise::None).unwrap();
            let training = Training::new(&sample, &examples);
            let evidence = LabelEvidence::<false>::new(&training);
            let (Some(mut rows), mut tree) = (SuffixSpace::new(&training, evidence), evidence.space(&training)) else { return Ok(()) };
            for (which, target) in choices {
                let mut blues = Vec::new();
                let mut expected = Vec::new();
                let mut estimates = Vec::new();
                rows.blues(&mut blues);
                tree.blues(&mut expected);
                prop_assert!(blues.iter().map(|blue| blue.1).eq(expected.iter().map(|blue| blue.1)));
                let Some(&(_, slot)) = blues.get(which % blues.len().max(1)) else { break };

                rows.estimate(&[slot], &mut estimates);
                for (red, estimate) in (0..).zip(estimates) {
                    let met = |ours, theirs| {
                        let suffixes = rows.trees[index(slot)].suffixes.iter().filter(|suffix| suffix.positive == theirs);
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
