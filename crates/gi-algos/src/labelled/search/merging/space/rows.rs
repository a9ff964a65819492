//! Sets of labelled binary suffixes, as rows of bits.
//!
//! A suffix is a number in binary after a leading 1, so those of each length lie together, and a
//! state's row is its two children's rows laid side by side, length by length.

use super::interface::Estimates;
use crate::labelled::search::merging::labels::LabelEvidence;

/// Which of 64 suffixes are negative, and which positive.
pub type Bits = [u64; 2];

/// So many entries fill the widest vector. A row's length is a power of two, and at least this.
const LANES: usize = 4;
/// Long rows are searched for conflicts so many entries at a time.
const STRIDE: usize = 16;

#[derive(Clone, Copy)]
pub struct Suffix {
    pub number: u32,
    pub positive: bool,
}

/// The suffixes below a blue state.
#[derive(Clone, Default)]
pub struct Tree {
    /// In the order of their coming, each with the largest number so far.
    suffixes: Vec<(Suffix, u32)>,
    row: Vec<Bits>,
}

fn width_for(number: u32) -> usize {
    (number as usize / 64 + 1).next_power_of_two().max(LANES)
}

impl Tree {
    #[inline]
    pub fn len(&self) -> usize {
        self.suffixes.len()
    }

    #[inline]
    pub fn suffix(&self, position: usize) -> Suffix {
        self.suffixes[position].0
    }

    /// The label that the suffix had; if none, it now has this one.
    #[inline]
    pub fn insert(&mut self, suffix: Suffix) -> Option<bool> {
        let index = suffix.number as usize / 64;
        let bit = 1 << (suffix.number % 64);
        if index >= self.row.len() {
            self.row.resize(width_for(suffix.number), Bits::default());
        }
        let bits = &mut self.row[index];
        if (bits[0] | bits[1]) & bit != 0 {
            return Some(bits[1] & bit != 0);
        }
        bits[usize::from(suffix.positive)] |= bit;
        let largest = self.suffixes.last().map_or(0, |last| last.1);
        self.suffixes.push((suffix, largest.max(suffix.number)));
        None
    }

    #[inline]
    pub fn remove_last(&mut self) {
        if let Some((Suffix { number, positive }, _)) = self.suffixes.pop() {
            self.row[number as usize / 64][usize::from(positive)] &= !(1 << (number % 64));
        }
    }

    /// The part of the row that is in use.
    #[inline]
    pub fn row(&self) -> &[Bits] {
        &self.row[..self.suffixes.last().map_or(0, |last| width_for(last.1))]
    }
}

/// Where a slot leads: a red state's age, or this for a blue tree.
pub const BLUE: u32 = u32::MAX;

/// The rows of the red states, each no longer than it has to be.
#[derive(Clone, Default)]
pub struct RedRows {
    entries: Vec<Bits>,
    starts: Vec<usize>,
    widths: Vec<usize>,
    /// Room for a blue row with its labels swapped.
    opposite: Vec<Bits>,
}

impl RedRows {
    /// Builds rows of at most `max_width` entries, and returns how many entries that took. Red
    /// state `r` has the slots `2r` and `2r + 1` of `targets` and `trees`.
    pub fn build(
        &mut self,
        labels: &[Option<bool>],
        targets: &[u32],
        trees: &[Tree],
        max_width: usize,
    ) -> usize {
        let length = self.lay_out(targets, trees, max_width);
        self.build_heads(labels, targets, trees);
        let Self {
            entries,
            starts,
            widths,
            ..
        } = self;
        for size in (0..max_width.ilog2() - 1).map(|power| 1 << power) {
            for (slot, &target) in targets.iter().enumerate() {
                if widths[slot / 2] < 4 * size {
                    continue;
                }
                let start = starts[slot / 2] + (2 + slot % 2) * size;
                if target != BLUE && widths[target as usize] >= 2 * size {
                    let level = starts[target as usize] + size;
                    entries.copy_within(level..level + size, start);
                } else if target == BLUE
                    && let Some(level) = trees[slot].row.get(size..2 * size)
                {
                    entries[start..start + size].copy_from_slice(level);
                } else {
                    entries[start..start + size].fill(Bits::default());
                }
            }
        }
        length
    }

    /// Makes each row twice as wide as its wider child's, and returns their total width.
    fn lay_out(&mut self, targets: &[u32], trees: &[Tree], max_width: usize) -> usize {
        let widths = &mut self.widths;
        widths.clear();
        widths.resize(targets.len() / 2, LANES);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (slot, &target) in targets.iter().enumerate().rev() {
                let child = match target {
                    BLUE => trees[slot].row().len(),
                    red => widths[red as usize],
                };
                let width = max_width.min(2 * child);
                has_grown |= width > widths[slot / 2];
                widths[slot / 2] = width.max(widths[slot / 2]);
            }
        }
        let mut length = 0;
        self.starts.clear();
        for width in widths.iter() {
            self.starts.push(length);
            length += width;
        }
        if self.entries.len() < length {
            self.entries.resize(length, Bits::default());
        }
        length
    }

    /// Suffixes of up to five symbols share a row's first entry, and those of six fill its second.
    fn build_heads(&mut self, labels: &[Option<bool>], targets: &[u32], trees: &[Tree]) {
        let Self {
            entries, starts, ..
        } = self;
        for (&start, &label) in starts.iter().zip(labels) {
            entries[start] = [
                u64::from(label == Some(false)) << 1,
                u64::from(label == Some(true)) << 1,
            ];
        }
        for size in [1, 2, 4, 8, 16, 32] {
            for (red, &start) in starts.iter().enumerate() {
                let head = |slot: usize| match targets[slot] {
                    BLUE => trees[slot].row.first().copied().unwrap_or_default(),
                    target => entries[starts[target as usize]],
                };
                let low = head(2 * red);
                let high = head(2 * red + 1);
                let mask = (1 << size) - 1;
                for class in 0..2 {
                    let level = (low[class] >> size & mask) | (high[class] >> size & mask) << size;
                    if size == 32 {
                        entries[start + 1][class] = level;
                    } else {
                        entries[start][class] |= level << (2 * size);
                    }
                }
            }
        }
    }

    /// Appends the row of estimates for `blue`, and returns how many entries it compared.
    pub fn compare<const NOISY: bool>(
        &mut self,
        evidence: &LabelEvidence<NOISY>,
        blue: &Tree,
        estimates: &mut Estimates,
    ) -> usize {
        let compared = compare(self, evidence, blue.row(), estimates);
        estimates.end_row();
        compared
    }
}

crate::simd::kernels! {
    fn compare<const NOISY: bool>(
        reds: &mut RedRows,
        evidence: &LabelEvidence<NOISY>,
        blue: &[Bits],
        estimates: &mut Estimates,
    ) -> usize {
        reds.opposite.resize(blue.len(), Bits::default());
        let opposite = &mut reds.opposite[..blue.len()];
        for index in 0..blue.len() {
            opposite[index] = [blue[index][1], blue[index][0]];
        }
        let mut compared = 0;
        for age in 0..reds.starts.len() {
            let red = &reds.entries[reds.starts[age]..][..reds.widths[age].min(blue.len())];
            let mut conflicts = 0;
            if NOISY {
                let [missed, false_alarms] = count_shared(red, opposite);
                conflicts = missed + false_alarms;
                compared += red.len();
            } else {
                // Most merges are refused, and soon.
                let clear = if red.len() < STRIDE {
                    disjoint_prefix::<LANES>(red, opposite)
                } else {
                    disjoint_prefix::<STRIDE>(red, opposite)
                };
                compared += clear;
                if clear < red.len() {
                    continue;
                }
            }
            compared += red.len();
            let [negatives, positives] = count_shared(red, blue);
            estimates.push(age, evidence.of(negatives, positives, conflicts));
        }
        compared
    }
}

// These loops go by index: an iterator that is not inlined runs without the vector instructions.

/// The entries before the first chunk in which both rows have some bit.
#[inline(always)]
fn disjoint_prefix<const CHUNK: usize>(ours: &[Bits], theirs: &[Bits]) -> usize {
    let mut start = 0;
    while start < ours.len() {
        let ours = &ours[start..start + CHUNK];
        let theirs = &theirs[start..start + CHUNK];
        let mut shared = 0;
        for index in 0..CHUNK {
            shared |= ours[index][0] & theirs[index][0] | ours[index][1] & theirs[index][1];
        }
        if shared != 0 {
            break;
        }
        start += CHUNK;
    }
    start
}

/// How many bits of each class both rows have.
#[inline(always)]
#[expect(clippy::needless_range_loop)]
fn count_shared(ours: &[Bits], theirs: &[Bits]) -> [u32; 2] {
    let mut counts = [0u64; 2 * LANES];
    let mut start = 0;
    while start < ours.len() {
        let ours = &ours[start..start + LANES];
        let theirs = &theirs[start..start + LANES];
        for lane in 0..2 * LANES {
            let shared = ours[lane / 2][lane % 2] & theirs[lane / 2][lane % 2];
            counts[lane] += u64::from(shared.count_ones());
        }
        start += LANES;
    }
    // One sum of all lanes is quicker than two of every other.
    let mut both = 0;
    for lane in 0..2 * LANES {
        both += counts[lane] << (32 * (lane % 2));
    }
    [both as u32, (both >> 32) as u32]
}
