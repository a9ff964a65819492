//! Values and the symbols that stand for them.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use super::TypedError;
use crate::{Alphabet, Nfa, StateId, Symbol};

/// Values in their own order, each with the symbol that is named by its `Display` text. Cloning is cheap.
///
/// ```
/// use gi_core::typed::TypedAlphabet;
///
/// let months = TypedAlphabet::new(0..12)?;
/// assert_eq!((months.values()[2], months.value("10")), (2, Some(&10)));
/// assert_eq!(months.parse(["11", "2"])?, [11, 2]);
/// # Ok::<(), gi_core::typed::TypedError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedAlphabet<T> {
    /// Sorted and distinct.
    values: Arc<[T]>,
    names: Alphabet,
    /// The symbol of each value, and the position of each symbol's value.
    symbols: Arc<[Symbol]>,
    positions: Arc<[usize]>,
}

/// A transition that reads a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypedTransition<T> {
    /// The state that it leaves.
    pub from: StateId,
    /// The value that it reads.
    pub symbol: T,
    /// The state that it enters.
    pub to: StateId,
}

impl<T: Clone + Ord + Display> TypedAlphabet<T> {
    /// The alphabet of these values, in whatever order and however often they come. Fails if two
    /// are displayed alike.
    pub fn new(values: impl IntoIterator<Item = T>) -> Result<Self, TypedError> {
        let values: Arc<[T]> = BTreeSet::from_iter(values).into_iter().collect();
        let mut named: Vec<(String, usize)> = values.iter().map(T::to_string).zip(0..).collect();
        named.sort_unstable();
        if let Some(pair) = named.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(TypedError::SameName(pair[0].0.clone()));
        }
        let (names, positions): (Vec<String>, Vec<usize>) = named.into_iter().unzip();
        let mut symbols = vec![Symbol::default(); values.len()];
        for (symbol, &position) in Symbol::range(values.len()).zip(&positions) {
            symbols[position] = symbol;
        }
        Ok(Self {
            values,
            names: Alphabet::new(names),
            symbols: symbols.into(),
            positions: positions.into(),
        })
    }

    /// The values, in their own order.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The names of the values: the alphabet that learners and files see.
    pub fn as_alphabet(&self) -> &Alphabet {
        &self.names
    }

    /// The symbol of `value` in [`as_alphabet`](Self::as_alphabet).
    pub fn symbol(&self, value: &T) -> Option<Symbol> {
        Some(self.symbols[self.values.binary_search(value).ok()?])
    }

    /// The value that is displayed as `name`.
    pub fn value(&self, name: &str) -> Option<&T> {
        self.names.symbol(name).map(|symbol| self.value_of(symbol))
    }

    /// The value of one of its own symbols.
    pub(super) fn value_of(&self, symbol: Symbol) -> &T {
        &self.values[self.positions[symbol.index()]]
    }

    pub(super) fn known_value(&self, name: &str) -> Result<T, TypedError> {
        self.value(name)
            .cloned()
            .ok_or_else(|| TypedError::UnknownName(name.to_owned()))
    }

    /// The values with these names.
    pub fn parse(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<T>, TypedError> {
        names
            .into_iter()
            .map(|name| self.known_value(name.as_ref()))
            .collect()
    }

    /// The values of a word over a model's `alphabet`, which may have fewer symbols than this one.
    pub fn decode(&self, alphabet: &Alphabet, word: &[Symbol]) -> Result<Vec<T>, TypedError> {
        let value = |&symbol: &Symbol| {
            self.known_value(
                alphabet
                    .name(symbol)
                    .ok_or(TypedError::UnknownSymbol(symbol))?,
            )
        };
        word.iter().map(value).collect()
    }

    /// The transitions of any model, by source, then value, then target.
    pub fn transitions(&self, nfa: &Nfa) -> Result<Vec<TypedTransition<T>>, TypedError> {
        let values = self.parse(nfa.alphabet().names())?;
        Ok(sorted_transitions(nfa, |symbol| {
            values[symbol.index()].clone()
        }))
    }
}

pub(super) fn sorted_transitions<T: Ord>(
    nfa: &Nfa,
    value: impl Fn(Symbol) -> T,
) -> Vec<TypedTransition<T>> {
    let mut transitions: Vec<_> = nfa
        .transitions()
        .map(|step| TypedTransition {
            from: step.from,
            symbol: value(step.symbol),
            to: step.to,
        })
        .collect();
    transitions.sort_unstable();
    transitions
}
