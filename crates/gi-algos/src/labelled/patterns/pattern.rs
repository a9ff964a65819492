//! Patterns, the tests made of them, and what they cost to write down.

use super::checksum::Checksum;
use crate::labelled::bits::number_bits;
use crate::labelled::letters::{Letter, LetterSet};

/// The most elements in a pattern.
pub const MAX_ELEMENTS: usize = 24;

/// The bits that say that a pattern goes on or ends, and what kind of gap, element or count comes.
const LENGTH_BITS: f64 = 1.0;
const SAME_GAP_BITS: f64 = 0.5;
const OTHER_GAP_BITS: f64 = 2.5;
const LETTER_BITS: f64 = 0.7;
const SAME_ELEMENT_BITS: f64 = 2.5;
const SET_BITS: f64 = 3.0;
const PRESENCE_BITS: f64 = 0.5;
const COUNT_BITS: f64 = 2.5;

/// What may stand between two elements, or between an element and an end of the string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Gap {
    Nothing,
    /// Letters that are not on the pattern's tier.
    OffTier,
    Anything,
}

impl Gap {
    pub const ALL: [Self; 3] = [Self::Nothing, Self::OffTier, Self::Anything];
}

/// A row of elements, each a set of letters. A match is counted once for each place where its last
/// element can stand; a pattern that is tied to the end matches at most once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern {
    pub elements: Vec<LetterSet>,
    /// One before each element, and one after the last.
    pub gaps: Vec<Gap>,
    /// Empty unless a gap is [`Gap::OffTier`].
    pub tier: LetterSet,
}

impl Pattern {
    pub fn anywhere(element: LetterSet) -> Self {
        Self {
            elements: vec![element],
            gaps: vec![Gap::Anything; 2],
            tier: LetterSet::default(),
        }
    }

    pub fn has_tier(&self) -> bool {
        self.gaps.contains(&Gap::OffTier)
    }

    pub fn last_gap(&self) -> Gap {
        self.gaps[self.elements.len()]
    }

    pub fn lets_pass(&self, gap: Gap, letter: Letter) -> bool {
        gap == Gap::Anything || (gap == Gap::OffTier && !self.tier.contains(letter))
    }

    /// Puts an element, with a gap on each side, in the place of gap `index`.
    pub fn with_inserted(
        &self,
        index: usize,
        [before, after]: [Gap; 2],
        element: LetterSet,
    ) -> Self {
        let mut pattern = self.clone();
        pattern.elements.insert(index, element);
        pattern.gaps.splice(index..=index, [before, after]);
        pattern
    }

    /// The one way to write this pattern, unless it is too long or can match nothing.
    pub fn normalize(mut self, letters: usize) -> Option<Self> {
        for gap in self.gaps.iter_mut().filter(|gap| **gap == Gap::OffTier) {
            if self.tier.is_empty() {
                *gap = Gap::Anything;
            } else if self.tier.len() == letters {
                *gap = Gap::Nothing;
            }
        }
        if !self.has_tier() {
            self.tier = LetterSet::default();
        }
        let is_possible = self.elements.iter().all(|element| !element.is_empty());
        (is_possible && (1..=MAX_ELEMENTS).contains(&self.elements.len())).then_some(self)
    }

    fn bits(&self, dictionary: &mut Dictionary) -> f64 {
        let letters = dictionary.letters;
        let mut bits = if self.has_tier() {
            dictionary.define(self.tier)
        } else {
            0.0
        };
        let last = self.elements.len();
        for (index, &gap) in self.gaps.iter().enumerate() {
            let is_usual = match index {
                _ if index == 0 || index == last => gap == Gap::Anything,
                1 => gap != Gap::OffTier,
                _ => gap == self.gaps[index - 1],
            };
            bits += if is_usual {
                SAME_GAP_BITS
            } else {
                OTHER_GAP_BITS
            };
        }
        for (index, &element) in self.elements.iter().enumerate() {
            let choices = if element.without(self.tier).is_empty() {
                self.tier.len()
            } else {
                letters
            };
            let written = match element.len() {
                1 => LETTER_BITS + (choices as f64).log2(),
                all if all == letters => SET_BITS + 1.0,
                _ => SET_BITS + dictionary.define(element),
            };
            let repeats = index > 0 && self.elements[index - 1] == element;
            bits += LENGTH_BITS
                + if repeats {
                    written.min(SAME_ELEMENT_BITS)
                } else {
                    written
                };
        }
        bits
    }
}

/// The sets of letters that have been written down, and can now be named.
#[derive(Clone, Debug)]
pub struct Dictionary {
    pub letters: usize,
    pub sets: Vec<LetterSet>,
}

impl Dictionary {
    pub fn new(letters: usize) -> Self {
        Self {
            letters,
            sets: Vec::new(),
        }
    }

    fn define(&mut self, set: LetterSet) -> f64 {
        let others = LetterSet::all(self.letters).without(set);
        if self.sets.contains(&set) || self.sets.contains(&others) {
            return (2.0 * self.sets.len() as f64).log2();
        }
        self.sets.push(set);
        set.bits(self.letters)
    }
}

/// What a test asks of the number of matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Count {
    AtLeast(u32),
    Modulo { modulus: u32, remainder: u32 },
}

impl Count {
    pub const PRESENT: Self = Self::AtLeast(1);

    pub fn holds(self, count: u32) -> bool {
        match self {
            Self::AtLeast(least) => count >= least,
            Self::Modulo { modulus, remainder } => count % modulus == remainder,
        }
    }

    /// The least number that it cannot tell from `count`, now or after more matches.
    pub fn reduce(self, count: u32) -> u32 {
        match self {
            Self::AtLeast(least) => count.min(least),
            Self::Modulo { modulus, .. } => count % modulus,
        }
    }

    pub fn bits(self) -> f64 {
        match self {
            Self::PRESENT => PRESENCE_BITS,
            Self::AtLeast(least) => COUNT_BITS + number_bits(least as usize - 1),
            Self::Modulo { modulus, .. } => {
                COUNT_BITS + number_bits(modulus as usize - 1) + f64::from(modulus).log2()
            }
        }
    }
}

/// A question about a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Test {
    Matches(Pattern, Count),
    Checksum(Checksum),
}

impl Test {
    /// Its bits, after the sets in `dictionary`. Its own sets are added to that.
    pub fn bits(&self, dictionary: &mut Dictionary) -> f64 {
        match self {
            Self::Matches(pattern, count) => pattern.bits(dictionary) + count.bits(),
            Self::Checksum(checksum) => checksum.bits(),
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Matches(pattern, _) => Some(pattern),
            Self::Checksum(_) => None,
        }
    }

    /// Whether it treats two letters alike.
    pub fn confuses(&self, a: Letter, b: Letter) -> bool {
        match self {
            Self::Matches(pattern, _) => pattern
                .elements
                .iter()
                .chain([&pattern.tier])
                .all(|set| set.contains(a) == set.contains(b)),
            Self::Checksum(checksum) => checksum.weights_of(a) == checksum.weights_of(b),
        }
    }
}
