//! The class that a field's characters were drawn from.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::column::{Kind, Text, is_separator, tally};
use super::profile::Profile;

/// A set of letters or digits is taken as it stands if it has at most this many members, each seen
/// at least `EXACT_COUNT` times, and that saves `EXACT_BITS`: bits, bases or flags.
const EXACT_SIZE: usize = 8;
const EXACT_COUNT: usize = 5;
const EXACT_BITS: f64 = 24.0;
/// A kind of character that at most this many values have hints at others that none has.
const RARE: usize = 2;
/// The alphabets that are not one aligned block of `BLOCK_SIZE`, or that have a well-known core.
const SCRIPTS: [RangeInclusive<char>; 8] = [
    'À'..='ÿ',
    'Α'..='ω',
    'А'..='я',
    'ぁ'..='ゖ',
    'ァ'..='ヺ',
    '\u{4e00}'..='\u{9fff}',
    '가'..='힣',
    'Ѐ'..='џ',
];
const BLOCK_SIZE: u32 = 128;

pub type Class = BTreeSet<char>;

/// The characters that occur.
pub fn seen(values: &[Text<'_>]) -> Class {
    let mut class = Class::new();
    for &character in values.iter().copied().flatten() {
        class.insert(character);
    }
    class
}

/// The characters that occur, and the other digits and letters of their kinds and scripts.
/// `values` are distinct.
pub fn usual(values: &[Text<'_>]) -> Class {
    let counts = tally(values.iter().copied().flatten().copied());
    let mut class: Class = counts.iter().map(|entry| entry.0).collect();
    let letters = if Profile::of(values).is_hexadecimal() {
        ['a'..='f', 'A'..='F']
    } else {
        ['a'..='z', 'A'..='Z']
    };
    for range in letters.into_iter().chain(['0'..='9']) {
        let inside = Vec::from_iter(counts.iter().filter(|entry| range.contains(&entry.0)));
        let total: usize = inside.iter().map(|entry| entry.1).sum();
        let saving = total as f64 * (range.clone().count() as f64 / inside.len() as f64).log2();
        let is_exact = inside.len() <= EXACT_SIZE
            && inside.iter().all(|entry| entry.1 >= EXACT_COUNT)
            && saving >= EXACT_BITS;
        if !inside.is_empty() && !is_exact {
            class.extend(range);
        }
    }
    add_scripts(&mut class);
    class
}

/// For a name of varying width: if some kind of character is rare in it, also the others that
/// names have. `values` are distinct.
pub fn for_name(values: &[Text<'_>]) -> Class {
    let mut class = usual(values);
    let group = |&character: &char| match Kind::of(character) {
        Kind::Digit => '0',
        Kind::Lower => 'a',
        Kind::Upper => 'A',
        _ => character,
    };
    let groups_of = |value: &Text<'_>| Class::from_iter(value.iter().map(group));
    let groups = tally(values.iter().flat_map(groups_of));
    let has_rare = groups.iter().any(|entry| entry.1 <= RARE);
    let is_name = class.contains(&'z') && !class.contains(&' ') && groups.len() > 1;
    if is_name && has_rare && values.len() > 2 * RARE {
        let marks = groups.iter().filter(|entry| is_separator(entry.0));
        if groups.len() > 2 || marks.count() > 0 {
            class.insert('-');
        }
        if groups.len() > 3 {
            class.insert('_');
        }
        // Words with capitals are those of a language, which has no digits.
        let capitalised = values.iter().filter(|value| value[0].is_uppercase());
        if 2 * capitalised.count() <= values.len() {
            class.extend('0'..='9');
        }
    }
    class
}

/// For a label in the name of a host, which may have digits and hyphens though few do.
pub fn for_host(values: &[Text<'_>]) -> Class {
    let mut class = usual(values);
    if class.contains(&'z') {
        class.extend(('0'..='9').chain(['-']));
    }
    class
}

/// For free text: printable ASCII and the scripts that occur. The blank, and the `delimiter` that
/// follows the text, are left out unless they occur.
pub fn for_free_text(values: &[Text<'_>], delimiter: Option<char>) -> Class {
    let mut class = seen(values);
    add_scripts(&mut class);
    let is_delimiter = |character| Some(character) == delimiter && is_separator(character);
    class.extend(('!'..='~').filter(|&character| !is_delimiter(character)));
    class
}

/// Adds, for each letter or digit beyond ASCII, the others of its script and kind.
fn add_scripts(class: &mut Class) {
    let foreign = class.range('\u{80}'..).filter(|&&next| !is_separator(next));
    let script = |&character: &char| {
        let start = u32::from(character) / BLOCK_SIZE * BLOCK_SIZE;
        let block = (start, start + BLOCK_SIZE - 1);
        let known = SCRIPTS.iter().find(|script| script.contains(&character));
        let ends = known.map_or(block, |script| {
            (u32::from(*script.start()), u32::from(*script.end()))
        });
        (ends, Kind::of(character))
    };
    for ((first, last), kind) in BTreeSet::from_iter(foreign.map(script)) {
        let members = (first..=last).filter_map(char::from_u32);
        class.extend(members.filter(|&member| Kind::of(member) == kind));
    }
}
