//! Numbering the names of symbols as they are read.

use hashbrown::HashMap;

use crate::{Alphabet, Symbol};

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
        let start = symbols.len();
        let mut gaps = 0;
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
        let start = symbols.len();
        let mut bits = 0;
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
        let names = entries.into_iter().map(|(name, _)| name.into());
        (Alphabet::from_sorted(names.collect()), renumbering)
    }
}
