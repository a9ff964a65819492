//! Whether the symbols of a file's strings are characters or tokens.
//!
//! A known alphabet decides. Without one, the evidence for tokens is that they recur: blanks alone
//! are none, since names and dates have them too.

use hashbrown::HashSet;

use super::rows::fields;
use super::vocabulary::is_among;
use super::{SampleDoubt, SampleFormat, SampleReader, arrows};
use crate::Alphabet;

/// How many rows show what most rows are like.
pub const SURVEYED_ROWS: usize = 200;
/// What may part the words of a list, other than blanks.
pub const LIST_SEPARATORS: [char; 3] = [',', ';', '|'];
/// Fewer rows than this say nothing by having no token in common.
const ENOUGH_ROWS: usize = 5;
/// The most words in a name or a date.
const PHRASE_WORDS: usize = 4;
const MONTHS: &[&str] = &[
    "jan",
    "feb",
    "mar",
    "apr",
    "may",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct",
    "nov",
    "dec",
    "january",
    "february",
    "march",
    "april",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// How a string is cut into symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// Into characters, less the blanks around it.
    Chars,
    /// Into characters, all of them.
    PaddedChars,
    /// At blanks.
    Tokens,
    /// At [`LIST_SEPARATORS`].
    List,
    /// At this arrow.
    Arrows(&'static str),
}

impl Split {
    pub fn format(self) -> SampleFormat {
        match self {
            Self::Chars | Self::PaddedChars => SampleFormat::Chars,
            Self::Tokens | Self::List | Self::Arrows(_) => SampleFormat::Tokens,
        }
    }
}

/// Whether more than half of `items` pass `test`.
pub fn most<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> bool {
    let votes = items
        .into_iter()
        .map(|item| if test(item) { 1 } else { -1 });
    votes.sum::<i64>() > 0
}

/// The share of `words` that are the first of their kind; 1 if there are none.
pub fn novelty<'a>(words: impl Iterator<Item = &'a str>) -> f64 {
    let mut all = 0;
    let distinct: HashSet<&str> = words.inspect(|_| all += 1).collect();
    if all == 0 {
        1.0
    } else {
        distinct.len() as f64 / all as f64
    }
}

/// Whether `text` has several characters, and a letter among them.
pub fn is_word(text: &str) -> bool {
    is_long(text) && text.contains(char::is_alphabetic)
}

fn is_long(field: &str) -> bool {
    field.chars().nth(1).is_some()
}

#[inline]
pub fn has_blank(string: &str) -> bool {
    !string.bytes().all(|byte| byte.is_ascii_graphic()) && fields(string).nth(1).is_some()
}

/// The items of `open,read` or `['open', 'read']`.
pub fn items(list: &str) -> impl Iterator<Item = &str> + Clone {
    let inside = bracketed(list);
    let quotes: &[char] = if inside.is_some() { &['\'', '"'] } else { &[] };
    let items = inside.unwrap_or(list).split(LIST_SEPARATORS);
    items
        .map(move |item| item.trim().trim_matches(quotes))
        .filter(|item| !item.is_empty())
}

fn bracketed(list: &str) -> Option<&str> {
    list.trim().strip_prefix('[')?.strip_suffix(']')
}

/// Whether the strings are lists of names or numbers that recur.
pub fn are_lists(strings: &[&str]) -> bool {
    if !most(strings, |string| {
        string.contains(LIST_SEPARATORS) || bracketed(string).is_some()
    }) {
        return false;
    }
    let all = || {
        strings
            .iter()
            .flat_map(|string| items(string).take(SURVEYED_ROWS))
    };
    let is_name = |item: &str| {
        item.contains(char::is_alphanumeric)
            && !item.contains([' ', '(', ')', '[', ']', '"', '=', '@'])
    };
    let has_item = |place| {
        strings
            .iter()
            .any(|string| items(string).nth(place).is_some())
    };
    // In `1,250,000.00` the commas part thousands.
    let is_group = |item: &str| {
        item.split('.')
            .next()
            .is_some_and(|digits| digits.len() == 3 && digits.parse::<u16>().is_ok())
    };
    let are_amounts = strings
        .iter()
        .all(|string| items(string).skip(1).all(is_group));
    let are_bracketed = strings.iter().all(|string| bracketed(string).is_some());
    all().all(|item| !item.contains(['(', ')', '[', ']']))
        && most(all(), is_name)
        && has_item(1)
        && (are_bracketed
            || (has_item(2) && !are_amounts && all().any(is_long) && novelty(all()) <= 0.75))
}

pub fn choose<'a>(
    strings: impl Iterator<Item = &'a str> + Clone,
    reader: &SampleReader,
) -> Result<Split, SampleDoubt> {
    match reader.format {
        Some(SampleFormat::Chars) => return Ok(Split::PaddedChars),
        Some(SampleFormat::Tokens) => return Ok(Split::Tokens),
        _ => {}
    }
    let filled = strings.map(str::trim).filter(|string| !string.is_empty());
    let survey = Vec::from_iter(filled.clone().take(SURVEYED_ROWS));
    if !reader.whole_lines
        && let Some(arrow) = arrows::find(filled.clone(), &survey, reader)?
    {
        return Ok(Split::Arrows(arrow));
    }
    if reader.steps && survey.iter().all(|string| string.contains('/')) {
        return Ok(Split::Tokens);
    }
    match reader.known() {
        Some(known) => Ok(match by_alphabet(filled, &survey, known) {
            Split::Chars | Split::List if reader.whole_lines => Split::PaddedChars,
            split => split,
        }),
        None if reader.whole_lines => Ok(Split::PaddedChars),
        None if are_lists(&survey) => Ok(Split::List),
        None => by_evidence(filled, &survey),
    }
}

fn by_alphabet<'a>(
    mut strings: impl Iterator<Item = &'a str> + Clone,
    survey: &[&str],
    known: &Alphabet,
) -> Split {
    if !known.is_single_chars() {
        let has_mark = |text: &str| text.contains(LIST_SEPARATORS) || bracketed(text).is_some();
        let is_list = survey.iter().any(|string| has_mark(string))
            && !known.names().any(has_mark)
            && most(survey.iter().flat_map(|string| items(string)), |item| {
                known.symbol(item).is_some()
            });
        return if is_list { Split::List } else { Split::Tokens };
    }
    if known.symbol(",").is_none() && are_lists(survey) {
        return Split::List;
    }
    if known.symbol(" ").is_some() {
        return Split::PaddedChars;
    }
    // The model's characters stand either in runs, or alone between blanks.
    let is_known = |character: char| known.symbol(character.encode_utf8(&mut [0; 4])).is_some();
    let in_runs = survey.iter().flat_map(|string| fields(string));
    let in_runs =
        in_runs.filter(|field| is_long(field) && most(field.chars().take(SURVEYED_ROWS), is_known));
    let spaced = survey.iter().filter(|string| has_blank(string));
    let alone = spaced
        .flat_map(|string| fields(string))
        .filter(|field| !is_long(field));
    let runs = in_runs.count();
    if alone.take(runs).count() == runs && strings.any(has_blank) {
        Split::Tokens
    } else {
        Split::Chars
    }
}

fn by_evidence<'a>(
    strings: impl Iterator<Item = &'a str> + Clone,
    survey: &[&str],
) -> Result<Split, SampleDoubt> {
    let spaced = strings.clone().filter(|string| has_blank(string));
    if spaced.clone().next().is_none() {
        return Ok(Split::Chars);
    }
    if !most(survey, |string| has_blank(string)) {
        // A row without a blank is one token only if longer rows use it too.
        let mut lone = HashSet::new();
        let mut tokens = HashSet::new();
        let mut lead = 0i64;
        for string in strings.clone() {
            if has_blank(string) {
                tokens.extend(fields(string));
                lead -= 1;
            } else if is_long(string) {
                lone.insert(string);
                lead += 1;
            }
        }
        let strangers = lone.difference(&tokens).count();
        if lead > 0 && 4 * strangers > 3 * lone.len() {
            return if strangers >= ENOUGH_ROWS || lead >= 2 && strangers > 2 {
                Ok(Split::Chars)
            } else {
                Err(SampleDoubt::Blanks)
            };
        }
    }
    let are_phrases = survey
        .iter()
        .all(|string| fields(string).nth(PHRASE_WORDS).is_none());
    if are_phrases
        && (are_values(survey)
            || are_names(survey) && novelty(survey.iter().flat_map(|string| fields(string))) > 0.75)
    {
        return Ok(Split::Chars);
    }
    let words = || {
        survey
            .iter()
            .flat_map(|string| fields(string).take(SURVEYED_ROWS))
    };
    if survey.len() < ENOUGH_ROWS || !most(words(), is_long) {
        return Ok(Split::Tokens);
    }
    // The survey alone would mistake a large alphabet for text.
    if novelty(words()) > 0.75 && novelty(strings.flat_map(fields)) > 0.75 {
        return if are_phrases {
            Ok(Split::Chars)
        } else {
            Err(SampleDoubt::Blanks)
        };
    }
    if are_phrases && are_names(survey) {
        return Err(SampleDoubt::Blanks);
    }
    Ok(Split::Tokens)
}

/// Whether the strings are like `3 May 2024`, `+44 20 7946` or `1,200.50 EUR`: all of about one
/// length, and with a part that no event would be called.
pub fn are_values(strings: &[&str]) -> bool {
    let is_value = |field: &str| {
        let digits = field.trim_start_matches(['+', '(', '$', '€', '£']);
        let is_number = digits.starts_with(|first: char| first.is_ascii_digit())
            && !digits.contains(char::is_alphabetic);
        is_among(field, MONTHS)
            || (is_number && (digits != field || digits.contains(['-', ':', '.', ','])))
    };
    let length = strings.first().map_or(0, |string| fields(string).count());
    most(strings, |string| {
        fields(string).any(is_value) && fields(string).count() == length
    })
}

/// Whether the strings are like `Ada Lovelace`: capitalised, with first words that are never last.
fn are_names(strings: &[&str]) -> bool {
    let is_capitalised =
        |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let first: HashSet<&str> = strings
        .iter()
        .filter_map(|string| fields(string).next())
        .collect();
    first.len() > 2
        && most(strings, |string| {
            fields(string).all(is_capitalised)
                && fields(string)
                    .last()
                    .is_some_and(|last| !first.contains(last))
        })
}
