//! A set of symbols for a person to read.

use std::fmt;

use super::Legible;
use crate::{Alphabet, Symbol};

/// The fewest consecutive characters that are written as a range.
const MIN_RANGE: usize = 3;

/// Displays a set of symbols in brackets, with blanks between them, and with runs of letters or
/// digits as ranges. A name is quoted if it has a bracket or looks like a range, and wherever
/// [`Legible`] quotes it.
///
/// ```
/// use gi_core::Alphabet;
/// use gi_core::format::SymbolClass;
///
/// let alphabet = Alphabet::new(["a", "b", "c", "d", "open", "x-z"]);
/// let class = SymbolClass::new(&alphabet, alphabet.symbols());
/// assert_eq!(class.to_string(), r#"[a-d open "x-z"]"#);
/// ```
#[derive(Clone, Debug)]
pub struct SymbolClass<'a> {
    names: Vec<&'a str>,
}

impl<'a> SymbolClass<'a> {
    /// The class of those `symbols` that are in `alphabet`. They may come in any order, and repeat.
    pub fn new(alphabet: &'a Alphabet, symbols: impl IntoIterator<Item = Symbol>) -> Self {
        let mut names = Vec::from_iter(
            symbols
                .into_iter()
                .filter_map(|symbol| alphabet.name(symbol)),
        );
        names.sort_unstable();
        names.dedup();
        Self { names }
    }
}

impl fmt::Display for SymbolClass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = Vec::new();
        for run in self
            .names
            .chunk_by(|a, b| code(a).is_some_and(|code_a| code(b) == Some(code_a + 1)))
        {
            match run {
                [first, .., last] if run.len() >= MIN_RANGE => {
                    items.push(format!("{first}-{last}"))
                }
                _ => items.extend(
                    run.iter()
                        .map(|name| quoted_if(is_range(name) || name.contains(['[', ']']), name)),
                ),
            }
        }
        write!(f, "[{}]", items.join(" "))
    }
}

/// A symbol's name where a class could also stand. Every label of a class has a blank, which a
/// bare name cannot have, except for a lone range.
pub(crate) fn beside_classes(name: &str) -> String {
    let inside = name
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    quoted_if(inside.is_some_and(is_range), name)
}

fn quoted_if(is_ambiguous: bool, name: &str) -> String {
    if is_ambiguous {
        format!("{name:?}")
    } else {
        Legible(name).to_string()
    }
}

/// The code point of a name that is one visible letter or digit.
fn code(name: &str) -> Option<u32> {
    let character: char = name.parse().ok()?;
    (character.is_alphanumeric() && character.escape_debug().len() == 1).then_some(character.into())
}

fn is_range(name: &str) -> bool {
    name.split_once('-')
        .is_some_and(|(first, last)| code(first).and(code(last)).is_some())
}
