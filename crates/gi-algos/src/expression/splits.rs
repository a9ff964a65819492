//! The ways to take a column apart.

use super::column::{
    Kind, Text, distinct, find, find_last, has_strong_mark, is_separator, is_weak, tally,
};
use super::layout::Field;

/// Only this many of the commonest separators are tried.
pub const MAX_SEPARATORS: usize = 8;
/// A separator is tried if at least one value in this many has it.
const VALUES_PER_SEPARATOR: usize = 25;
/// This many later items of one width show that the first of a list is different, as in `1,250,000`.
const EVIDENCE_FOR_HEAD: usize = 4;
/// A fixed number of items, up to this, are fields of their own, as in a date.
const MAX_RECORD: usize = 3;
/// Marks that end a field of free text, and marks that do if every value has as many.
const CLOSING_MARKS: [char; 4] = ['"', ']', '|', '\t'];
const DELIMITERS: [char; 3] = [',', ';', '\''];

#[derive(Clone, Debug, PartialEq)]
pub enum Split<'a> {
    /// Where each value is cut in two.
    Cut(Vec<usize>),
    /// The separator between items. If it is empty, each item starts with a capital.
    List(Text<'a>),
    /// The values of each format.
    Mix(Vec<Vec<Text<'a>>>),
}

impl Split<'_> {
    /// Whether it treats all values of `column` alike: none lacks a part, and a mark that it cuts at
    /// comes as often in each.
    pub fn is_regular(&self, column: &[Text<'_>]) -> bool {
        let Self::Cut(places) = self else {
            return matches!(self, Self::List(_));
        };
        let mut pairs = column.iter().zip(places);
        if !pairs.all(|(value, &at)| 0 < at && at < value.len()) {
            return false;
        }
        let mark = column[0][places[0]];
        let count = |value: &Text<'_>| value.iter().filter(|&&next| next == mark).count();
        !matches!(mark, '/' | '\\' | '.' | '-' | '_') || is_constant(column.iter().map(count))
    }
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

pub fn is_constant(mut counts: impl Iterator<Item = usize>) -> bool {
    let first = counts.next();
    counts.all(|count| Some(count) == first)
}

/// Where a square bracket that opened before `value` closes, if that is after its start.
fn closing_bracket(value: Text<'_>) -> Option<usize> {
    let mut depth = 1;
    let closes = |&character: &char| {
        depth += i64::from(character == '[') - i64::from(character == ']');
        depth == 0
    };
    value.iter().position(closes).filter(|&at| at > 0)
}

/// The splits that are worth weighing, for a column without empty values.
pub struct Splits<'c, 'a> {
    pub column: &'c [Text<'a>],
    /// Running text has no optional parts and no mixed formats: it would only be learned by heart.
    pub is_prose: bool,
    pub found: Vec<Split<'a>>,
    /// Whether the first is at a separator that comes first in every value.
    pub first_is_obvious: bool,
}

impl<'c, 'a> Splits<'c, 'a> {
    /// A search that `is_greedy` needs no others beside an obvious one.
    pub fn of(column: &'c [Text<'a>], field: &Field<'_>, is_greedy: bool) -> Self {
        let is_prose = field.is_prose;
        let mut splits = Self {
            column,
            is_prose,
            found: Vec::new(),
            first_is_obvious: false,
        };
        if let Some(places) = column.iter().map(|value| closing_bracket(value)).collect() {
            splits.add(Split::Cut(places));
            splits.first_is_obvious = true;
            return splits;
        }
        let has_strong = |value: &&Text<'_>| has_strong_mark(value);
        let has_names = 4 * column.iter().filter(has_strong).count() > column.len();
        let leading = |value: Text<'a>| {
            let mut characters = value.chunks(1);
            characters.find(|next| is_separator(next[0]) && !(has_names && is_weak(next)))
        };
        let first = leading(column[0]);
        match first.filter(|_| column.iter().all(|value| leading(value) == first)) {
            // Nobody would cut anywhere else first, and this keeps the search linear on long lines.
            Some(separator) => {
                splits.add_cut(|value| find(value, separator).unwrap_or(0));
                splits.first_is_obvious = !splits.found.is_empty();
                if splits.first_is_obvious && is_greedy && !is_prose {
                    return splits;
                }
                splits.add_at(separator);
                if is_prose {
                    splits.add_closing_marks();
                    (splits.spaced_pairs().into_iter()).for_each(|pair| splits.add_at(pair));
                } else if separator == ['/'] || separator == ['\\'] {
                    splits.add_extension();
                }
            }
            None => {
                let separators = splits.separators().into_iter();
                for separator in
                    separators.filter(|next| !((has_names || field.is_free) && is_weak(next)))
                {
                    splits.add_at(separator);
                }
                if has_names {
                    splits.add_extension();
                }
                if !field.is_free {
                    splits.add_runs();
                }
                splits.add_mixes();
            }
        }
        splits
    }

    pub fn add(&mut self, split: Split<'a>) {
        if !self.found.contains(&split) {
            self.found.push(split);
        }
    }

    pub fn add_cut(&mut self, place: impl Fn(Text<'a>) -> usize) {
        let places = Vec::from_iter(self.column.iter().map(|value| place(value)));
        let pairs = || places.iter().zip(self.column);
        let is_inner = |(&at, value): (&usize, &Text<'_>)| 0 < at && at < value.len();
        let is_fit = if self.is_prose {
            pairs().all(is_inner) && self.is_outside_sentences(&places)
        } else {
            pairs().any(is_inner)
        };
        if is_fit {
            self.add(Split::Cut(places));
        }
    }

    /// Cuts a path before the last dot of its last name.
    fn add_extension(&mut self) {
        let dot =
            |value: Text<'_>| find_last(value, &['.']).filter(|&at| !has_strong_mark(&value[at..]));
        if self.column.iter().all(|value| dot(value).is_some()) {
            self.add_cut(|value| dot(value).unwrap_or(0));
        }
    }

    /// Whether a cut of running text takes a header or a trailer off it, or is at a mark that parts
    /// its fields. Elsewhere it would rest on what a few sentences happen to share.
    fn is_outside_sentences(&self, places: &[usize]) -> bool {
        let halves = || {
            self.column
                .iter()
                .zip(places)
                .map(|(value, &at)| value.split_at(at))
        };
        let words = |text: Text<'_>| {
            text.split(|&next| next == ' ')
                .filter(|word| !word.is_empty())
                .count()
        };
        let mark = self.column[0][places[0]];
        let marks = |value: &Text<'_>| value.iter().filter(|&&next| next == mark).count();
        let is_delimiter = CLOSING_MARKS.contains(&mark)
            || (DELIMITERS.contains(&mark) && is_constant(self.column.iter().map(marks)));
        is_constant(halves().map(|half| words(half.0)))
            || is_constant(halves().map(|half| words(half.1)))
            || (is_delimiter && halves().all(|half| half.1[0] == mark && !half.0.contains(&mark)))
    }

    fn add_closing_marks(&mut self) {
        for mark in CLOSING_MARKS {
            self.add_cut(|value| find(value, &[mark]).unwrap_or(0));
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
        found.retain(|&(_, count)| count * VALUES_PER_SEPARATOR >= self.column.len());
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
        let count = |value: &Text<'_>| value.iter().filter(|&&next| next == separator[0]).count();
        // A value that lacks the separator lacks what follows it, or else what precedes it.
        self.add_cut(|value| find(value, separator).unwrap_or(value.len()));
        let is_prefix = |value: &Text<'_>| count(value) <= 1 && !value.ends_with(separator);
        if is_universal && !is_constant(self.column.iter().map(count)) {
            self.add_cut(|value| find_last(value, separator).unwrap_or(0));
        } else if !is_universal && self.column.iter().all(is_prefix) {
            self.add_cut(|value| find(value, separator).map_or(0, |at| at + separator.len()));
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
        let widths =
            |items: &mut dyn Iterator<Item = &Text<'_>>| tally(items.map(|item| item.len()));
        let all = widths(&mut lists.iter().flatten());
        let later = widths(&mut lists.iter().flat_map(|list| &list[1..]));
        let has_own_head = matches!(later[..], [(_, count)] if count >= EVIDENCE_FOR_HEAD);
        let is_record =
            lists[0].len() <= MAX_RECORD && lists.iter().all(|list| list.len() == lists[0].len());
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
}
