//! Symbols and their names.

use std::fmt::{self, Display};
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashMap;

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
        self.decode(word)
            .join(if self.is_single_chars() { "" } else { " " })
    }

    /// [`spell`](Self::spell) for a message: a long word is cut short.
    pub fn spell_start(&self, word: &[Symbol]) -> String {
        self.spell(&word[..word.len().min(SHOWN_SYMBOLS)])
            + if word.len() > SHOWN_SYMBOLS {
                "…"
            } else {
                ""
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

/// No symbol has this bit, so one OR over a row tells whether it has a byte that is new.
const UNSEEN: u32 = 1 << 31;

/// Numbers names as they arrive, before their final order is known.
#[derive(Clone, Debug)]
pub(crate) struct Interner {
    numbers: HashMap<String, Symbol>,
    /// Most files name every symbol by one byte, and this spares them the hashing.
    by_byte: [u32; 256],
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            numbers: HashMap::new(),
            by_byte: [UNSEEN; 256],
        }
    }
}

impl Interner {
    /// A provisional symbol for `name`.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        if let &[byte] = name.as_bytes()
            && let number @ ..UNSEEN = self.by_byte[usize::from(byte)]
        {
            return Symbol::new(number);
        }
        self.intern_by_hash(name)
    }

    /// Appends the symbols of `text` if it is known one-byte names with one blank after each, as
    /// nearly every row of a binary sample is. Otherwise appends nothing, and returns `false`.
    #[inline]
    pub fn intern_spaced_bytes(&self, text: &str, symbols: &mut Vec<Symbol>) -> bool {
        let (pairs, last) = text.as_bytes().as_chunks::<2>();
        if pairs.first().is_some_and(|pair| pair[1] != b' ') {
            return false;
        }
        let (start, mut gaps) = (symbols.len(), 0);
        let names = pairs.iter().map(|&[name, gap]| {
            gaps |= gap ^ b' ';
            name
        });
        let fits = self.append_known(names, symbols)
            & self.append_known(last.iter().copied(), symbols)
            & (gaps == 0);
        if !fits {
            symbols.truncate(start);
        }
        fits
    }

    /// The same for a text of known one-byte names with nothing between them.
    #[inline]
    pub fn intern_bytes(&self, text: &str, symbols: &mut Vec<Symbol>) -> bool {
        let start = symbols.len();
        let fits = self.append_known(text.bytes(), symbols);
        if !fits {
            symbols.truncate(start);
        }
        fits
    }

    /// Appends a symbol for each byte, and returns whether all of them mean something.
    #[inline(always)]
    fn append_known(
        &self,
        names: impl ExactSizeIterator<Item = u8>,
        symbols: &mut Vec<Symbol>,
    ) -> bool {
        let (start, mut bits) = (symbols.len(), 0);
        symbols.resize(start + names.len(), Symbol::default());
        for (symbol, name) in symbols[start..].iter_mut().zip(names) {
            *symbol = Symbol::new(self.by_byte[usize::from(name)]);
            bits |= symbol.number();
        }
        bits < UNSEEN
    }

    fn intern_by_hash(&mut self, name: &str) -> Symbol {
        let next = Symbol::from_index(self.numbers.len());
        let symbol = *self.numbers.entry_ref(name).or_insert(next);
        if let &[byte] = name.as_bytes() {
            self.by_byte[usize::from(byte)] = symbol.number();
        }
        symbol
    }

    /// The names, by provisional symbol.
    #[cfg(feature = "csv")]
    pub fn into_names(self) -> Vec<String> {
        let mut names = vec![String::new(); self.numbers.len()];
        self.numbers
            .into_iter()
            .for_each(|(name, symbol)| names[symbol.index()] = name);
        names
    }

    /// The alphabet, and the final symbol for each provisional one.
    pub fn finish(self) -> (Alphabet, Vec<Symbol>) {
        let mut entries: Vec<_> = self.numbers.into_iter().collect();
        entries.sort_unstable();
        let mut renumbering = vec![Symbol::default(); entries.len()];
        for (symbol, (_, provisional)) in Symbol::range(entries.len()).zip(&entries) {
            renumbering[provisional.index()] = symbol;
        }
        (
            Alphabet {
                names: entries.into_iter().map(|(name, _)| name.into()).collect(),
            },
            renumbering,
        )
    }
}
