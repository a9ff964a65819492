//! Matches a pattern against hundreds of strings at once.
//!
//! Strings lie side by side, one to a bit, in blocks of 512 with similar lengths. A *plane* has a row
//! of bits for each position of each block. The plane of a letter says where it stands, and a step
//! of a pattern turns the plane of where its match has come into the next, by two or three vector
//! instructions a row. The last row of a block has no letter, so nothing leaks into the next block.

use std::borrow::Cow;
use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use super::pattern::{Gap, Pattern};
use crate::labelled::letters::{Letter, LetterSet};

const WORDS: usize = 8;
const WORD_BITS: usize = u64::BITS as usize;
const LANES: usize = WORDS * WORD_BITS;

/// A bit for each string of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Row([u64; WORDS]);

macro_rules! lane_by_lane {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Row {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Row {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}

impl Row {
    fn set(&mut self, lane: usize) {
        self.0[lane / WORD_BITS] |= 1 << (lane % WORD_BITS);
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

pub type Plane = Vec<Row>;

/// How many strings have at least one mark, at least two, at least three, and an odd number.
pub type Tally = [u32; 4];

struct Block {
    rows: Range<usize>,
    group: usize,
}

/// Strings in groups, as planes.
pub struct Planes {
    blocks: Vec<Block>,
    letters: Vec<Plane>,
    /// Where no letter stands, and where any does.
    none: Plane,
    any: Plane,
    /// The first position of each string, and the one after its last.
    starts: Plane,
    ends: Plane,
    pub group_sizes: Vec<u32>,
}

impl Planes {
    /// Each string comes with its group, which is below `groups`.
    pub fn new(strings: &[(&[Letter], usize)], letters: usize, groups: usize) -> Self {
        let mut strings = strings.to_vec();
        strings.sort_by_key(|&(string, group)| (group, std::cmp::Reverse(string.len())));
        let members = || {
            strings
                .chunk_by(|a, b| a.1 == b.1)
                .flat_map(|group| group.chunks(LANES))
        };
        let none = vec![Row::default(); members().map(|block| block[0].0.len() + 1).sum()];
        let mut planes = Self {
            blocks: Vec::new(),
            letters: vec![none.clone(); letters],
            any: none.clone(),
            starts: none.clone(),
            ends: none.clone(),
            none,
            group_sizes: vec![0; groups],
        };
        let mut first = 0;
        for block in members() {
            let (longest, group) = block[0];
            for (lane, &(string, _)) in block.iter().enumerate() {
                planes.starts[first].set(lane);
                planes.ends[first + string.len()].set(lane);
                for (row, &letter) in (first..).zip(string) {
                    planes.letters[usize::from(letter)][row].set(lane);
                    planes.any[row].set(lane);
                }
            }
            planes.group_sizes[group] += block.len() as u32;
            planes.blocks.push(Block {
                rows: first..first + longest.len() + 1,
                group,
            });
            first += longest.len() + 1;
        }
        planes
    }

    /// The rows of a plane.
    pub fn height(&self) -> usize {
        self.none.len()
    }

    pub fn letter_count(&self) -> usize {
        self.letters.len()
    }

    pub fn of_letter(&self, letter: Letter) -> &[Row] {
        &self.letters[usize::from(letter)]
    }

    /// Where a letter of `set` stands.
    pub fn of_set(&self, set: LetterSet) -> Cow<'_, [Row]> {
        let others = LetterSet::all(self.letter_count()).without(set);
        let (base, toggled) = if set.len() <= others.len() {
            (&self.none, set)
        } else {
            (&self.any, others)
        };
        match toggled.iter().next() {
            None => Cow::Borrowed(base),
            Some(letter) if set.len() == 1 && toggled == set => {
                Cow::Borrowed(self.of_letter(letter))
            }
            Some(_) => {
                let mut plane = base.clone();
                toggled
                    .iter()
                    .for_each(|letter| toggle(&mut plane, self.of_letter(letter)));
                Cow::Owned(plane)
            }
        }
    }

    /// The planes of the parts of `pattern`.
    pub fn of_pattern(&self, pattern: &Pattern) -> Parts<'_> {
        let off_tier = LetterSet::all(self.letter_count()).without(pattern.tier);
        Parts {
            planes: self,
            elements: pattern
                .elements
                .iter()
                .map(|&element| self.of_set(element))
                .collect(),
            off_tier: self.of_set(off_tier),
        }
    }

    /// By group, the tally of the places where `place` meets `base` with `toggled` flipped in it.
    pub fn tally(
        &self,
        place: &[Row],
        base: Option<&[Row]>,
        toggled: &[Row],
        tallies: &mut [Tally],
    ) {
        tallies.fill([0; 4]);
        tally(
            &self.blocks,
            place,
            base.unwrap_or(&self.none),
            toggled,
            tallies,
        );
    }

    /// For each number of marks, how many strings of each group have it.
    pub fn histogram(&self, marks: &[Row]) -> Vec<u32> {
        histogram(self, marks)
    }
}

/// The planes of a pattern's elements and gaps.
pub struct Parts<'a> {
    planes: &'a Planes,
    pub elements: Vec<Cow<'a, [Row]>>,
    pub off_tier: Cow<'a, [Row]>,
}

impl Parts<'_> {
    fn skipped(&self, gap: Gap) -> &[Row] {
        match gap {
            Gap::Nothing => &self.planes.none,
            Gap::OffTier => &self.off_tier,
            Gap::Anything => &self.planes.any,
        }
    }

    /// Makes `marks` a mark for each match.
    pub fn mark(&self, gaps: &[Gap], marks: &mut Plane) {
        marks.clone_from(&self.planes.starts);
        for (element, &gap) in self.elements.iter().zip(gaps) {
            read_forward(marks, self.skipped(gap), element);
        }
        if let Some(&gap @ (Gap::Nothing | Gap::OffTier)) = gaps.last() {
            *marks = self.across(marks, gap);
            marks
                .iter_mut()
                .zip(&self.planes.ends)
                .for_each(|(mark, &end)| *mark = *mark & end);
        }
    }

    /// For each gap, the places where the part of the pattern before it can end.
    pub fn prefixes(&self, gaps: &[Gap]) -> Vec<Plane> {
        let mut planes = vec![self.planes.starts.clone()];
        for (index, element) in self.elements.iter().enumerate() {
            let mut plane = planes[index].clone();
            read_forward(&mut plane, self.skipped(gaps[index]), element);
            planes.push(plane);
        }
        planes
    }

    /// For each gap, the places where the part of the pattern after it can start.
    pub fn suffixes(&self, gaps: &[Gap]) -> Vec<Plane> {
        let mut planes = vec![self.planes.ends.clone()];
        for (done, (element, &gap)) in self.elements.iter().zip(&gaps[1..]).rev().enumerate() {
            planes.push(precede(element, self.skipped(gap), &planes[done]));
        }
        planes.reverse();
        planes
    }

    /// The places where one more element could stand between a prefix and a suffix, with these gaps.
    pub fn between(&self, prefix: &[Row], [before, after]: [Gap; 2], suffix: &[Row]) -> Plane {
        precede(&self.across(prefix, before), self.skipped(after), suffix)
    }

    /// The places that can be reached from `places` across a gap.
    fn across(&self, places: &[Row], gap: Gap) -> Plane {
        spread(places, self.skipped(gap))
    }
}

crate::simd::kernels! {
    pub fn toggle(plane: &mut [Row], other: &[Row]) {
        for (row, &other) in plane.iter_mut().zip(other) {
            *row = *row ^ other;
        }
    }

    /// Moves each mark across `skipped` letters, and then past one of `element`.
    fn read_forward(marks: &mut [Row], skipped: &[Row], element: &[Row]) {
        let mut waiting = Row::default();
        let mut arrived = Row::default();
        for ((mark, &skipped), &element) in marks.iter_mut().zip(skipped).zip(element) {
            let ready = waiting | *mark;
            *mark = arrived;
            arrived = ready & element;
            waiting = ready & skipped;
        }
    }

    fn spread(places: &[Row], skipped: &[Row]) -> Plane {
        let mut reached = places.to_vec();
        let mut waiting = Row::default();
        for (row, &skipped) in reached.iter_mut().zip(skipped) {
            *row = *row | waiting;
            waiting = *row & skipped;
        }
        reached
    }

    /// Those of `places` that are followed by `skipped` letters and then a place of `suffix`.
    fn precede(places: &[Row], skipped: &[Row], suffix: &[Row]) -> Plane {
        let mut kept = places.to_vec();
        let mut follows = Row::default();
        for ((row, &skipped), &suffix) in kept.iter_mut().zip(skipped).zip(suffix).rev() {
            *row = *row & follows;
            follows = suffix | (skipped & follows);
        }
        kept
    }

    fn tally(blocks: &[Block], place: &[Row], base: &[Row], toggled: &[Row], tallies: &mut [Tally]) {
        for block in blocks {
            let rows = block.rows.clone();
            let [mut once, mut twice, mut thrice, mut odd] = [Row::default(); 4];
            for ((&place, &base), &toggled) in place[rows.clone()].iter().zip(&base[rows.clone()]).zip(&toggled[rows]) {
                let mark = place & (base ^ toggled);
                thrice = thrice | (twice & mark);
                twice = twice | (once & mark);
                once = once | mark;
                odd = odd ^ mark;
            }
            for (sum, lanes) in tallies[block.group].iter_mut().zip([once, twice, thrice, odd]) {
                *sum += lanes.count();
            }
        }
    }

    fn histogram(planes: &Planes, marks: &[Row]) -> Vec<u32> {
        let groups = planes.group_sizes.len();
        let mut histogram = Vec::new();
        let mut digits: Vec<Row> = Vec::new();
        let mut waiting = Vec::new();
        for block in &planes.blocks {
            // The binary digits of each lane's number of marks, the lowest first.
            digits.clear();
            for &mark in &marks[block.rows.clone()] {
                let mut carry = mark;
                let mut place = 0;
                while !carry.is_empty() {
                    if place == digits.len() {
                        digits.push(Row::default());
                    }
                    (digits[place], carry) = (digits[place] ^ carry, digits[place] & carry);
                    place += 1;
                }
            }
            // Each digit, from the highest, parts the lanes in two.
            waiting.push((planes.starts[block.rows.start], digits.len(), 0));
            while let Some((lanes, left, count)) = waiting.pop() {
                if lanes.is_empty() {
                    continue;
                }
                if let Some(digit) = left.checked_sub(1) {
                    waiting.push((lanes & !digits[digit], digit, count));
                    waiting.push((lanes & digits[digit], digit, count | 1 << digit));
                } else {
                    histogram.resize(histogram.len().max((count + 1) * groups), 0);
                    histogram[count * groups + block.group] += lanes.count();
                }
            }
        }
        histogram
    }
}
