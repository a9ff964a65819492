//! A tier and its forbidden factors, for a person to read.

use std::collections::BTreeSet;
use std::fmt;

use gi_core::format::Legible;
use gi_core::{Alphabet, Symbol};

use super::contexts::{Context, Contexts, Tier};

/// An element of a string whose two ends are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Token {
    Start,
    Symbol(Symbol),
    End,
}

impl Token {
    /// The factor of up to `k` tokens that `last` makes in `context`.
    pub(super) fn factor(context: &Context, last: Self, k: usize) -> Vec<Self> {
        let start = (context.window.len() + 1 < k).then_some(Self::Start);
        start
            .into_iter()
            .chain(context.window.iter().copied().map(Self::Symbol))
            .chain([last])
            .collect()
    }
}

/// The grammar that [`TierLocal`](super::TierLocal) found. Its language is the strings over the model's
/// alphabet that have no forbidden factor once the symbols off the tier are erased.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TierGrammar {
    k: usize,
    alphabet: Alphabet,
    tier: Vec<Symbol>,
    /// The longest factor that was seen to end at each place, reversed. Shorter ones are its prefixes.
    reversed: BTreeSet<Vec<Token>>,
}

/// Symbols that may not be adjacent on the tier. It displays with `^` for the start of the string and
/// `$` for its end; symbols with those names are quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "any", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ForbiddenFactor {
    /// Whether it is forbidden only at the start.
    pub at_start: bool,
    /// The names of its symbols.
    pub symbols: Vec<String>,
    /// Whether it is forbidden only at the end.
    pub at_end: bool,
}

impl TierGrammar {
    pub(super) fn new(alphabet: &Alphabet, tier: &Tier, k: usize, contexts: &Contexts) -> Self {
        let mut reversed = BTreeSet::from([vec![Token::Start]]);
        for context in &contexts.0 {
            let next = context.next.iter().map(|edge| Token::Symbol(edge.0));
            for last in next.chain(context.is_final.then_some(Token::End)) {
                reversed.insert(Token::factor(context, last, k).into_iter().rev().collect());
            }
        }
        let tier = alphabet
            .symbols()
            .filter(|symbol| tier[symbol.index()])
            .collect();
        Self {
            k,
            alphabet: alphabet.clone(),
            tier,
            reversed,
        }
    }

    /// The most symbols that a factor may have, counting the start and the end.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The symbols of the tier, in the model's alphabet and in order.
    pub fn tier(&self) -> &[Symbol] {
        &self.tier
    }

    /// The forbidden factors, shortest first. None is a factor of another. They can far outnumber the
    /// symbols of the sample, so they are worked out as they are asked for.
    pub fn forbidden(&self) -> impl Iterator<Item = ForbiddenFactor> {
        (0..self.k)
            .flat_map(|length| self.seen_of_length(length))
            .flat_map(move |before| {
                let lasts = self
                    .tier
                    .iter()
                    .copied()
                    .map(Token::Symbol)
                    .chain([Token::End]);
                lasts
                    .map(move |last| [&before[..], &[last]].concat())
                    .filter(|factor| !self.is_seen(factor) && self.is_seen(&factor[1..]))
                    .map(|factor| self.name(&factor))
            })
    }

    /// The factors of this length that were seen, and that something can follow.
    fn seen_of_length(&self, length: usize) -> BTreeSet<Vec<Token>> {
        let open = self
            .reversed
            .iter()
            .filter(|factor| factor[0] != Token::End);
        open.filter_map(|factor| Some(factor.get(..length)?.iter().rev().copied().collect()))
            .collect()
    }

    fn is_seen(&self, factor: &[Token]) -> bool {
        let key = Vec::from_iter(factor.iter().rev().copied());
        self.reversed
            .range(key.clone()..)
            .next()
            .is_some_and(|seen| seen.starts_with(&key))
    }

    fn name(&self, factor: &[Token]) -> ForbiddenFactor {
        let name = |token: &Token| match *token {
            Token::Symbol(symbol) => Some(self.alphabet[symbol].to_owned()),
            Token::Start | Token::End => None,
        };
        ForbiddenFactor {
            at_start: factor.first() == Some(&Token::Start),
            symbols: factor.iter().filter_map(name).collect(),
            at_end: factor.last() == Some(&Token::End),
        }
    }
}

impl fmt::Display for ForbiddenFactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |name: &String| match name.as_str() {
            "^" | "$" => format!("{name:?}"),
            _ => Legible(name).to_string(),
        };
        let mut parts = Vec::from_iter(self.at_start.then(|| "^".to_owned()));
        parts.extend(self.symbols.iter().map(spell));
        parts.extend(self.at_end.then(|| "$".to_owned()));
        f.write_str(&parts.join(" "))
    }
}
