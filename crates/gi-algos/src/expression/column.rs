//! Columns: the pieces of the examples that one part of an expression has to match.

/// A string, or a piece of one.
pub type Text<'a> = &'a [char];

/// What a character is to someone who reads a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Digit,
    /// Also the letters that have no case.
    Lower,
    Upper,
    Blank,
    /// Punctuation, and all else.
    Mark,
}

impl Kind {
    pub const COUNT: usize = 5;

    #[inline]
    pub fn of(character: char) -> Self {
        match character {
            '0'..='9' => Self::Digit,
            'a'..='z' => Self::Lower,
            'A'..='Z' => Self::Upper,
            ' ' => Self::Blank,
            _ if character.is_ascii() => Self::Mark,
            _ if character.is_uppercase() => Self::Upper,
            _ if character.is_alphabetic() => Self::Lower,
            _ if character.is_numeric() => Self::Digit,
            _ => Self::Mark,
        }
    }
}

pub fn is_digit(character: char) -> bool {
    Kind::of(character) == Kind::Digit
}

pub fn is_letter(character: char) -> bool {
    matches!(Kind::of(character), Kind::Lower | Kind::Upper)
}

/// Whether it is neither a letter nor a digit.
pub fn is_separator(character: char) -> bool {
    Kind::of(character) >= Kind::Blank
}

/// Whether it is one of the marks that join the parts of a name.
pub fn is_weak(text: Text<'_>) -> bool {
    matches!(text, ['.' | '-' | '_'])
}

/// Whether it has one of the marks that part names from each other.
pub fn has_strong_mark(text: Text<'_>) -> bool {
    let is_strong = |next: &char| matches!(next, '/' | '\\' | ' ' | ':' | '@' | '=');
    text.iter().any(is_strong)
}

/// Whether the two would belong to one word, or to one number.
pub fn are_joined(first: char, second: char) -> bool {
    (is_letter(first) && is_letter(second)) || (is_digit(first) && is_digit(second))
}

/// Whether every value is written in the digits 0 to 9 alone.
pub fn is_numeric(column: &[Text<'_>]) -> bool {
    let mut characters = column.iter().copied().flatten();
    characters.all(char::is_ascii_digit)
}

pub fn character_count(column: &[Text<'_>]) -> usize {
    column.iter().map(|value| value.len()).sum()
}

/// The distinct items in order, each with how often it comes.
pub fn tally<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    let runs = items.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0].clone(), run.len())).collect()
}

/// The distinct values, in order.
pub fn distinct<'a>(column: &[Text<'a>]) -> Vec<Text<'a>> {
    let mut values = column.to_vec();
    values.sort_unstable();
    values.dedup();
    values
}

/// Where `needle`, which is not empty, first stands in `text`.
pub fn find(text: Text<'_>, needle: Text<'_>) -> Option<usize> {
    (0..text.len()).find(|&at| text[at] == needle[0] && text[at..].starts_with(needle))
}

/// Where `needle`, which is not empty, last stands in `text`.
pub fn find_last(text: Text<'_>, needle: Text<'_>) -> Option<usize> {
    (0..text.len()).rfind(|&at| text[at] == needle[0] && text[at..].starts_with(needle))
}
