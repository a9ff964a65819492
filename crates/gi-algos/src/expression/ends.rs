//! The text that all values of a column share.

use std::rc::Rc;

use super::column::{Text, are_joined, distinct, is_digit, is_letter};
use super::layout::{Field, Layout};

/// The fewest letters in a stem, such as `lib`.
const LEAST_STEM: usize = 2;
/// How many different words must share it.
const EVIDENCE_FOR_STEM: usize = 8;
/// How many different counts show that some text is repeated.
const EVIDENCE_FOR_REPEAT: usize = 3;

/// The text that all values start with, the rest of each, and the text that all end with. If
/// the start ends in a blank, more blanks after it are dropped.
pub fn trim<'a>(column: &[Text<'a>]) -> Option<(Text<'a>, Vec<Text<'a>>, Text<'a>)> {
    let head = &column[0][..common_prefix(column)];
    let is_padded = head.ends_with(&[' ']);
    let rest = |value: &Text<'a>| {
        let rest = &value[head.len()..];
        &rest[rest
            .iter()
            .take_while(|&&next| is_padded && next == ' ')
            .count()..]
    };
    let mut middle = Vec::from_iter(column.iter().map(rest));
    let tail = &middle[0][middle[0].len() - common_suffix(&middle)..];
    for value in &mut middle {
        *value = &value[..value.len() - tail.len()];
    }
    (head.len() + tail.len() > 0).then_some((head, middle, tail))
}

/// Text that never varied. Its numbers are fields all the same, unless they are part of a name.
pub fn constants<'a>(text: Text<'a>) -> impl Iterator<Item = Rc<Layout<'a>>> {
    let is_word_part = |character: char| is_letter(character) || is_digit(character);
    let is_opening = |a, b| matches!((a, b), (':' | '/', '/'));
    let tokens =
        text.chunk_by(move |&a, &b| (is_word_part(a) && is_word_part(b)) || is_opening(a, b));
    tokens.map(|token| {
        Rc::new(if token.iter().all(char::is_ascii_digit) {
            Layout::Field(Field {
                values: vec![token],
                is_free: false,
                is_prose: false,
            })
        } else {
            Layout::Literal(token)
        })
    })
}

/// The shortest text that every value is a number of copies of.
pub fn repeated_unit<'a>(column: &[Text<'a>]) -> Option<Text<'a>> {
    /// Longer units are not looked for.
    const MAX_UNIT: usize = 16;

    let mut units = (1..=column[0].len().min(MAX_UNIT)).map(|length| &column[0][..length]);
    let fits = |unit: &Text<'_>| {
        column
            .iter()
            .all(|value| value.chunks(unit.len()).all(|copy| copy == *unit))
    };
    units
        .find(fits)
        .filter(|_| distinct(column).len() >= EVIDENCE_FOR_REPEAT)
}

/// How many characters all values start with, in whole words and numbers, or in `0x` or a stem that many share.
fn common_prefix<'a>(column: &[Text<'a>]) -> usize {
    let is_inside = |length: usize| {
        let joins = |value: &Text<'_>| {
            let next = value.get(length);
            next.is_some_and(|&next| are_joined(value[length - 1], next))
        };
        column.iter().any(joins)
    };
    let shared = shared_start(column);
    if column[0][..shared].ends_with(&['0', 'x']) {
        return shared;
    }
    let mut lengths = (1..=shared).rev();
    let whole = lengths.find(|&length| !is_inside(length)).unwrap_or(0);
    let word = |value: &Text<'a>| {
        &value[..shared
            + value[shared..]
                .iter()
                .take_while(|&&next| is_letter(next))
                .count()]
    };
    let has_stem = shared >= whole + LEAST_STEM
        && is_letter(column[0][shared - 1])
        && distinct(&Vec::from_iter(column.iter().map(word))).len() >= EVIDENCE_FOR_STEM;
    if has_stem { shared } else { whole }
}

/// How many characters all values end with, in whole words and numbers.
fn common_suffix(column: &[Text<'_>]) -> usize {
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
