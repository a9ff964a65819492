//! The ways to take a column apart.

use super::column::{
    Kind, Text, are_joined, distinct, find, find_last, is_digit, is_letter, is_separator, tally,
};

/// Only this many of the commonest separators are tried.
const MAX_SEPARATORS: usize = 8;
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

#[derive(Clone, Debug, PartialEq)]
pub enum Split<'a> {
    /// Where each value is cut in two.
    Cut(Vec<usize>),
    /// The separator between items. If it is empty, each item starts with a capital.
    List(Text<'a>),
    /// The values of each format.
    Mix(Vec<Vec<Text<'a>>>),
}

/// How many characters all values start with, in whole words and numbers.
pub fn common_prefix(column: &[Text<'_>]) -> usize {
    let is_inside = |length: usize| {
        let joins = |value: &Text<'_>| {
            let next = value.get(length);
            next.is_some_and(|&next| are_joined(value[length - 1], next))
        };
        column.iter().any(joins)
    };
    let mut lengths = (1..=shared_start(column)).rev();
    lengths.find(|&length| !is_inside(length)).unwrap_or(0)
}

/// How many characters all values end with, in whole words and numbers.
pub fn common_suffix(column: &[Text<'_>]) -> usize {
    let shared = |value: &Text<'_>| {
        let pairs = value.iter().rev().zip(column[0].iter().rev());
        pairs.take_while(|(a, b)| a == b).count()
    };
    let is_inside = |length: usize| {
        let joins = |value: &Text<'_>| {
            let at = value.len() - length;
            at > 0 && are_joined(value[at - 1], value[at])
        };
        column.iter().any(joins)
    };
    let mut lengths = (1..=column.iter().map(shared).min().unwrap_or(0)).rev();
    lengths.find(|&length| !is_inside(length)).unwrap_or(0)
}

fn shared_start(column: &[Text<'_>]) -> usize {
    let shared = |value: &Text<'_>| {
        let pairs = value.iter().zip(column[0]);
        pairs.take_while(|(a, b)| a == b).count()
    };
    column.iter().map(shared).min().unwrap_or(0)
}

/// The items of a list.
pub fn items<'a>(value: Text<'a>, separator: Text<'_>) -> Vec<Text<'a>> {
    if separator.is_empty() {
        let chunks = value.chunk_by(|_, &next| Kind::of(next) != Kind::Upper);
        return chunks.collect();
    }
    let mut items = Vec::new();
    let mut rest = value;
    while let Some(at) = find(rest, separator) {
        items.push(&rest[..at]);
        rest = &rest[at + separator.len()..];
    }
    items.push(rest);
    items
}

fn first_separator<'a>(value: Text<'a>) -> Option<Text<'a>> {
    let at = value.iter().position(|&next| is_separator(next))?;
    Some(&value[at..=at])
}

/// The splits that are worth weighing, for a column without empty values.
pub struct Splits<'c, 'a> {
    column: &'c [Text<'a>],
    /// Running text has no optional parts and no mixed formats: it would only be learned by heart.
    is_prose: bool,
    pub found: Vec<Split<'a>>,
    /// Whether the first is at a separator that comes first in every value.
    pub first_is_obvious: bool,
}

impl<'c, 'a> Splits<'c, 'a> {
    pub fn of(column: &'c [Text<'a>], is_prose: bool) -> Self {
        let mut splits = Self {
            column,
            is_prose,
            found: Vec::new(),
            first_is_obvious: false,
        };
        let first = first_separator(column[0]);
        let is_shared = column.iter().all(|value| first_separator(value) == first);
        match first {
            // Nobody would cut anywhere else first, and this keeps the search linear on long lines.
            Some(separator) if is_shared => {
                splits.add_cut(|value| find(value, separator).unwrap_or(0));
                splits.first_is_obvious = !splits.found.is_empty();
                splits.add_at(separator);
                if is_prose {
                    (splits.spaced_pairs().into_iter()).for_each(|pair| splits.add_at(pair));
                }
            }
            _ => {
                for separator in splits.separators() {
                    splits.add_at(separator);
                }
                splits.add_runs();
                splits.add_mixes();
            }
        }
        splits
    }

    fn add(&mut self, split: Split<'a>) {
        if !self.found.contains(&split) {
            self.found.push(split);
        }
    }

    fn add_cut(&mut self, place: impl Fn(Text<'a>) -> usize) {
        let places = Vec::from_iter(self.column.iter().map(|value| place(value)));
        let pairs = || places.iter().zip(self.column);
        let is_inner = |(&at, value): (&usize, &Text<'_>)| 0 < at && at < value.len();
        if pairs().any(is_inner) && (!self.is_prose || pairs().all(is_inner)) {
            self.add(Split::Cut(places));
        }
    }

    /// The separators that most values have.
    fn separators(&self) -> Vec<Text<'a>> {
        let mut found: Vec<(Text<'a>, usize)> = Vec::new();
        for (index, value) in self.column.iter().enumerate() {
            let mut own: Vec<char> = Vec::new();
            for (at, &character) in value.iter().enumerate() {
                if is_separator(character) && !own.contains(&character) && own.len() < 32 {
                    own.push(character);
                    match found.iter().position(|(known, _)| known[0] == character) {
                        Some(known) => found[known].1 += 1,
                        None if found.len() < 64 + index => found.push((&value[at..=at], 1)),
                        None => {}
                    }
                }
            }
        }
        found.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        found.truncate(MAX_SEPARATORS);
        let singles = found.into_iter().map(|entry| entry.0);
        singles.chain(self.spaced_pairs()).collect()
    }

    /// The pairs of a mark and a blank, such as `: `, that all values have.
    fn spaced_pairs(&self) -> Vec<Text<'a>> {
        let is_spaced = |pair: &Text<'_>| {
            pair.iter().all(|&character| is_separator(character)) && pair.contains(&' ')
        };
        let pairs = distinct(&Vec::from_iter(self.column[0].windows(2).filter(is_spaced)));
        let is_universal = |pair: &Text<'_>| {
            let mut values = self.column.iter();
            values.all(|value| find(value, pair).is_some())
        };
        let universal = pairs.into_iter().filter(is_universal);
        universal.take(MAX_SEPARATORS).collect()
    }

    fn add_at(&mut self, separator: Text<'a>) {
        let is_universal = (self.column.iter()).all(|value| find(value, separator).is_some());
        for locate in [find, find_last] {
            // A value that lacks the separator lacks what follows it, or else what precedes it.
            self.add_cut(|value| locate(value, separator).unwrap_or(value.len()));
            if !is_universal {
                self.add_cut(|value| locate(value, separator).map_or(0, |at| at + separator.len()));
            }
        }
        if !(self.is_prose && separator == [' ']) {
            self.add_list(self.with_its_blank(separator));
        }
        if !is_universal {
            self.add_mix(|value| find(value, separator).is_some());
        }
    }

    /// Adds a list, unless its items plainly differ by their place.
    fn add_list(&mut self, separator: Text<'a>) {
        let lists = Vec::from_iter(self.column.iter().map(|value| items(value, separator)));
        let widths = |items: &mut dyn Iterator<Item = &Text<'_>>| tally(items.map(|item| item.len()));
        let all = widths(&mut lists.iter().flatten());
        let later = widths(&mut lists.iter().flat_map(|list| &list[1..]));
        let has_own_head = matches!(later[..], [(_, count)] if count >= EVIDENCE_FOR_OFFSET);
        let is_record = lists.iter().all(|list| list.len() == lists[0].len());
        if all.len() == 1 || !(has_own_head || is_record) {
            self.add(Split::List(separator));
        }
    }

    /// `separator` with a blank, if one always follows it.
    fn with_its_blank(&self, separator: Text<'a>) -> Text<'a> {
        let pairs = self.column.iter().flat_map(|value| value.windows(2));
        let mut pairs = pairs.filter(|pair| pair[..1] == *separator);
        match pairs.next() {
            Some(pair) if pair[1] == ' ' && pairs.all(|other| other == pair) => pair,
            _ => separator,
        }
    }

    fn add_runs(&mut self) {
        let has_evidence = distinct(self.column).len() >= EVIDENCE_FOR_OFFSET;
        for is_member in RUNS {
            let leading = |value: Text<'_>| value.iter().take_while(|&&c| is_member(c)).count();
            let trailing = |value: Text<'_>| {
                let backward = value.iter().rev();
                backward.take_while(|&&c| is_member(c)).count()
            };
            self.add_cut(leading);
            self.add_cut(|value| value.len() - trailing(value));
            if has_evidence && !self.is_prose {
                let values = || self.column.iter().copied();
                let head = values().map(leading).min().unwrap_or(0);
                let tail = values().map(trailing).min().unwrap_or(0);
                if values().all(|value| value.len() > head.max(tail)) {
                    self.add_cut(|_| head);
                    self.add_cut(|value| value.len() - tail);
                }
            }
        }
        let shared = shared_start(self.column);
        if has_evidence && shared > 0 && is_letter(self.column[0][shared - 1]) {
            self.add_cut(|_| shared);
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

    fn add_mixes(&mut self) {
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

    fn add_mix<K: Ord + Clone>(&mut self, key: impl Fn(Text<'a>) -> K) {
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
