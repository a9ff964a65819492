//! Symbols and their names.

use std::fmt::{self, Display};
use std::ops::Index;
use std::sync::Arc;

use crate::Symbol;
use crate::internal::render;

/// How much of a long string a message shows.
const SHOWN_SYMBOLS: usize = 60;

/// A set of symbols, each named by any text, and ordered bytewise by name. Cloning is cheap.
///
/// ```
/// use gi_core::Alphabet;
///
/// let alphabet = Alphabet::new(["open", "close", "open"]);
/// let close = alphabet.symbol("close").unwrap();
/// assert_eq!((close.index(), &alphabet[close], alphabet.len()), (0, "close", 2));
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Alphabet {
    names: Arc<[Box<str>]>,
}

impl Alphabet {
    /// The alphabet with these names, in whatever order and however often they come.
    pub fn new(names: impl IntoIterator<Item: Display>) -> Self {
        let mut names: Vec<Box<str>> = names
            .into_iter()
            .map(|name| name.to_string().into())
            .collect();
        names.sort_unstable();
        names.dedup();
        Self {
            names: names.into(),
        }
    }

    /// The alphabet with these names, which are sorted and distinct.
    pub(crate) fn from_sorted(names: Arc<[Box<str>]>) -> Self {
        Self { names }
    }

    /// The number of symbols.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there is no symbol.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The symbols, in order.
    pub fn symbols(
        &self,
    ) -> impl DoubleEndedIterator<Item = Symbol> + ExactSizeIterator + Clone + use<> {
        Symbol::range(self.len())
    }

    /// The names, in order.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        self.names.iter().map(|name| &**name)
    }

    /// The symbol with this name.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names
            .binary_search_by(|known| (**known).cmp(name))
            .ok()
            .map(Symbol::from_index)
    }

    /// The name of `symbol`, if it is in this alphabet.
    pub fn name(&self, symbol: Symbol) -> Option<&str> {
        self.names.get(symbol.index()).map(|name| &**name)
    }

    /// The symbols with these names, or `None` if one is unknown.
    pub fn encode(&self, word: impl IntoIterator<Item: Display>) -> Option<Vec<Symbol>> {
        self.look_up(word).collect()
    }

    /// The symbol with each name, if there is one.
    pub(crate) fn look_up(
        &self,
        word: impl IntoIterator<Item: Display>,
    ) -> impl Iterator<Item = Option<Symbol>> {
        let mut buffer = String::new();
        word.into_iter()
            .map(move |name| self.symbol(render(&mut buffer, name)))
    }

    /// The names of these symbols. One from another alphabet reads as `U+FFFD`.
    pub fn decode(&self, word: &[Symbol]) -> Vec<String> {
        word.iter()
            .map(|&symbol| self.name(symbol).unwrap_or("\u{fffd}").to_owned())
            .collect()
    }

    /// A word for a person to read: names run together if the alphabet has only single
    /// characters, and are separated by blanks otherwise.
    pub fn spell(&self, word: &[Symbol]) -> String {
        self.decode(word).join(self.separator())
    }

    /// What [`spell`](Self::spell) puts between two names.
    pub(crate) fn separator(&self) -> &'static str {
        if self.is_single_chars() { "" } else { " " }
    }

    /// [`spell`](Self::spell) for a message: a long word is cut short.
    pub fn spell_start(&self, word: &[Symbol]) -> String {
        if word.len() > SHOWN_SYMBOLS {
            self.spell(&word[..SHOWN_SYMBOLS]) + "…"
        } else {
            self.spell(word)
        }
    }

    /// Whether every name is one character.
    pub fn is_single_chars(&self) -> bool {
        self.names().all(|name| name.chars().count() == 1)
    }

    /// The symbols of both alphabets.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        if self == other {
            self.clone()
        } else {
            Self::new(self.names().chain(other.names()))
        }
    }

    /// For each symbol of this alphabet, the symbol of the same name in `other`.
    pub fn translation_to(&self, other: &Self) -> Vec<Option<Symbol>> {
        self.names().map(|name| other.symbol(name)).collect()
    }

    /// The names of the symbols here that `other` lacks.
    pub fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.names().filter(|name| other.symbol(name).is_none())
    }
}

/// Like a slice, this panics on a symbol from a larger alphabet; [`Alphabet::name`] does not.
impl Index<Symbol> for Alphabet {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.names[symbol.index()]
    }
}

impl fmt::Debug for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
