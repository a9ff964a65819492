//! The symbols that patterns and networks tell apart, and sets of them.

use std::cmp::Reverse;

use gi_core::{Alphabet, Symbol};

use crate::labelled::bits::{log_choose, number_bits};
use crate::labelled::examples::Examples;

/// The most letters. In a wider alphabet, the rarest symbols share the last one.
const MAX_LETTERS: usize = 256;
const WORD_BITS: usize = u64::BITS as usize;

/// A symbol, or the rare symbols of a wide alphabet together.
pub type Letter = u8;

/// The letter of each symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Letters(Vec<Letter>);

impl Letters {
    pub fn new(examples: &Examples<'_>) -> Self {
        let mut counts = vec![0u64; examples.symbol_count()];
        for symbol in examples.words.iter().flat_map(|word| word.symbols) {
            counts[symbol.index()] += 1;
        }
        let mut frequent: Vec<usize> = (0..counts.len()).collect();
        frequent.sort_by_key(|&symbol| Reverse(counts[symbol]));
        frequent.truncate(MAX_LETTERS - 1);
        frequent.sort_unstable();
        let mut letters = vec![Letter::MAX; counts.len()];
        for (letter, symbol) in (0..Letter::MAX).zip(frequent) {
            letters[symbol] = letter;
        }
        Self(letters)
    }

    pub fn count(&self) -> usize {
        self.0.len().min(MAX_LETTERS)
    }

    #[inline]
    pub fn of(&self, symbol: Symbol) -> Letter {
        self.0[symbol.index()]
    }

    pub fn spell(&self, word: &[Symbol]) -> Vec<Letter> {
        word.iter().map(|&symbol| self.of(symbol)).collect()
    }

    /// The letters that are digits, capitals and so on, where those are several but not all. People's
    /// rules are often about such sets, which would be hard to gather a letter at a time.
    pub fn kinds(&self, alphabet: &Alphabet) -> Vec<LetterSet> {
        const KINDS: [fn(char) -> bool; 6] = [
            char::is_numeric,
            char::is_uppercase,
            char::is_lowercase,
            char::is_alphabetic,
            char::is_alphanumeric,
            |character| character.is_ascii_punctuation(),
        ];
        let sets = KINDS.map(|is_of_kind| {
            let members = alphabet
                .symbols()
                .filter(|&symbol| alphabet[symbol].parse().is_ok_and(is_of_kind));
            members
                .map(|symbol| LetterSet::one(self.of(symbol)))
                .fold(LetterSet::default(), LetterSet::union)
        });
        let mut kinds: Vec<LetterSet> = sets
            .into_iter()
            .filter(|set| (2..self.count()).contains(&set.len()))
            .collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// The letter of each symbol, as an index.
    pub fn columns(&self) -> Vec<usize> {
        self.0.iter().copied().map(usize::from).collect()
    }

    /// The symbols whose letters are in `set`.
    pub fn symbols(&self, set: LetterSet) -> impl Iterator<Item = Symbol> {
        Symbol::range(self.0.len()).filter(move |&symbol| set.contains(self.of(symbol)))
    }
}

/// The first `count` letters.
pub fn each_letter(count: usize) -> impl Iterator<Item = Letter> + Clone {
    (0..=Letter::MAX).take(count)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LetterSet([u64; MAX_LETTERS / WORD_BITS]);

impl LetterSet {
    pub fn all(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            let members = count.saturating_sub(word * WORD_BITS).min(WORD_BITS);
            !u64::MAX.unbounded_shl(members as u32)
        }))
    }

    pub fn one(letter: Letter) -> Self {
        Self::default().toggled(letter)
    }

    #[inline]
    pub fn contains(self, letter: Letter) -> bool {
        self.0[usize::from(letter) / WORD_BITS] >> (usize::from(letter) % WORD_BITS) & 1 == 1
    }

    pub fn toggled(mut self, letter: Letter) -> Self {
        self.0[usize::from(letter) / WORD_BITS] ^= 1 << (usize::from(letter) % WORD_BITS);
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn iter(self) -> impl Iterator<Item = Letter> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| (index * WORD_BITS) as Letter + rest.trailing_zeros() as Letter)
        })
    }

    /// The bits for this set among `count` letters. It is listed by its members, by the others, or
    /// by the ends of its runs, such as `a-z`.
    pub fn bits(self, count: usize) -> f64 {
        let listed = self.len().min(count - self.len());
        let ends = self
            .iter()
            .filter(|&letter| letter == 0 || !self.contains(letter - 1))
            .count()
            * 2;
        let list = |items: usize, places: usize| {
            number_bits(items + 1) + log_choose(places as f64, items as f64)
        };
        1.0 + list(listed, count).min(list(ends, count + 1))
    }
}
