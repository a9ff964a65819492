//! The splits that go by kinds of character, where no separator shows the way.

use super::column::{Kind, Text, distinct, is_digit, is_letter, is_separator, tally};
use super::splits::{MAX_SEPARATORS, Split, Splits, is_constant};

/// A mix has at most this many formats.
const MAX_FORMATS: usize = 5;
/// Cutting at a fixed place inside a run needs this many distinct values as evidence.
const EVIDENCE_FOR_OFFSET: usize = 8;

/// The runs that a value may start or end with.
const RUNS: [fn(char) -> bool; 6] = [
    is_digit,
    is_letter,
    is_separator,
    |character| !is_separator(character),
    |character| Kind::of(character) == Kind::Upper,
    |character| Kind::of(character) == Kind::Lower,
];

fn first_separator<'a>(value: Text<'a>) -> Option<Text<'a>> {
    let at = value.iter().position(|&next| is_separator(next))?;
    Some(&value[at..=at])
}

impl<'a> Splits<'_, 'a> {
    /// Adds a cut, unless it is inside a word and after more than its capitals.
    fn add_run_cut(&mut self, place: impl Fn(Text<'a>) -> usize) {
        let breaks_word = |value: &Text<'a>| match value.split_at(place(value)) {
            (left @ [.., last], [next, ..]) => {
                is_letter(*last) && is_letter(*next) && left.iter().any(|any| any.is_lowercase())
            }
            _ => false,
        };
        if !self.column.iter().any(breaks_word) {
            self.add_cut(place);
        }
    }

    pub fn add_runs(&mut self) {
        let values = distinct(self.column);
        let has_evidence = values.len() >= EVIDENCE_FOR_OFFSET;
        let are_words = values
            .iter()
            .copied()
            .flatten()
            .all(|&next| is_letter(next));
        // A few words over and over show nothing about their letters.
        if are_words && values.len() <= MAX_FORMATS && 3 * values.len() <= self.column.len() {
            return;
        }
        let mut characters = self.column.iter().copied().flatten();
        let is_code = !characters.clone().any(|&next| is_separator(next))
            && (is_constant(self.column.iter().map(|value| value.len()))
                || !characters.any(|next| next.is_lowercase()));
        for is_member in RUNS {
            let leading = |value: Text<'_>| value.iter().take_while(|&&c| is_member(c)).count();
            let trailing = |value: Text<'_>| {
                let backward = value.iter().rev();
                backward.take_while(|&&c| is_member(c)).count()
            };
            self.add_run_cut(leading);
            self.add_run_cut(|value| value.len() - trailing(value));
            if has_evidence && is_code {
                let values = || self.column.iter().copied();
                let head = values().map(leading).min().unwrap_or(0);
                let tail = values().map(trailing).min().unwrap_or(0);
                if values().all(|value| value.len() > head.max(tail)) {
                    self.add_cut(|_| head);
                    self.add_cut(|value| value.len() - tail);
                }
            }
        }
        let is_hump = |pair: &[char]| pair[0].is_lowercase() && pair[1].is_uppercase();
        let is_camel_case = |value: &Text<'_>| {
            value[0].is_uppercase() && value.iter().all(|&next| !is_separator(next))
        };
        let mut pairs = self.column.iter().flat_map(|value| value.windows(2));
        if self.column.iter().all(is_camel_case) && pairs.any(is_hump) {
            self.add(Split::List(&[]));
        }
    }

    pub fn add_mixes(&mut self) {
        let outline = |character: char| match Kind::of(character) {
            Kind::Digit => '0',
            Kind::Lower | Kind::Upper => 'a',
            _ => character,
        };
        self.add_mix(|value| outline(value[0]));
        self.add_mix(|value| Kind::of(value[0]));
        self.add_mix(first_separator);
        self.add_mix(|value| value.iter().all(|&next| is_digit(next)));
        self.add_mix(|value| {
            let separators = value.iter().filter(|&&next| is_separator(next));
            Vec::from_iter(separators.take(MAX_SEPARATORS))
        });
    }

    pub fn add_mix<K: Ord + Clone>(&mut self, key: impl Fn(Text<'a>) -> K) {
        if self.is_prose {
            return;
        }
        let keys = Vec::from_iter(self.column.iter().map(|value| key(value)));
        let formats = tally(&keys);
        if (2..=MAX_FORMATS).contains(&formats.len()) {
            let values_of = |&(format, _): &(&K, usize)| {
                let pairs = self.column.iter().zip(&keys);
                Vec::from_iter(pairs.filter(|pair| pair.1 == format).map(|pair| *pair.0))
            };
            let mut parts = Vec::from_iter(formats.iter().map(values_of));
            parts.sort();
            self.add(Split::Mix(parts));
        }
    }
}
