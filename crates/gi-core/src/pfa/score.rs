//! Probabilities of strings, and of what comes next.

use std::fmt::Display;

use super::Pfa;
use super::forward::Forward;
use crate::internal::threads;
use crate::{Sample, Symbol};

/// A product of probabilities below this is near enough to underflow to be moved into a logarithm.
const SMALLEST_PRODUCT: f64 = 1e-200;
/// Rows differ in length, so each thread takes several parts of a sample.
const PARTS_PER_THREAD: usize = 8;

/// The distribution of what follows a prefix; see [`Pfa::next_symbol`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NextSymbol {
    /// The probability of each symbol, in alphabet order.
    pub symbols: Vec<f64>,
    /// The probability that the string ends.
    pub end: f64,
    /// The probability of a symbol from outside the alphabet.
    pub unknown: f64,
}

impl NextSymbol {
    /// The likeliest symbol, or `None` if the end is at least as likely. Ties go to the first.
    pub fn likeliest(&self) -> Option<Symbol> {
        let best = Symbol::range(self.symbols.len())
            .zip(&self.symbols)
            .rev()
            .max_by(|a, b| a.1.total_cmp(b.1));
        best.filter(|best| *best.1 > self.end).map(|best| best.0)
    }
}

/// Symbols match by name.
impl Pfa {
    /// The probability of the string whose symbols have these names. For a long string it rounds
    /// to 0, which [`log2_probability`](Self::log2_probability) does not.
    pub fn probability(&self, word: impl IntoIterator<Item: Display>) -> f64 {
        self.log2_probability(word).exp2()
    }

    /// The logarithm to base 2 of the string's probability; minus infinity if it is impossible.
    pub fn log2_probability(&self, word: impl IntoIterator<Item: Display>) -> f64 {
        log2_probability(&mut Forward::new(self), self.alphabet().look_up(word))
    }

    /// [`log2_probability`](Self::log2_probability) for each row of `sample`, labelled or not.
    pub fn log2_probabilities<L>(&self, sample: &Sample<L>) -> Vec<f64> {
        self.map_rows(sample, |position, word| {
            log2_probability(position, word.iter().copied())
        })
    }

    /// Perplexity per event, over the rows of `sample` that are not negative: 2 to the mean
    /// surprisal in bits, where the end of a string is an event too. Lower is better; it is
    /// infinite if a row is impossible, and `None` without rows.
    pub fn perplexity(&self, sample: &Sample) -> Option<f64> {
        let mut bits = 0.0;
        let mut events = 0.0;
        for (row, log2_probability) in sample.rows().zip(self.log2_probabilities(sample)) {
            if row.label != Some(&false) {
                bits -= f64::from(row.count) * log2_probability;
                events += f64::from(row.count) * (row.word.len() + 1) as f64;
            }
        }
        (events > 0.0).then(|| (bits / events).exp2())
    }

    /// What follows `prefix`, or `None` if that is impossible.
    pub fn next_symbol(&self, prefix: impl IntoIterator<Item: Display>) -> Option<NextSymbol> {
        let mut position = Forward::new(self);
        self.alphabet()
            .look_up(prefix)
            .for_each(|symbol| _ = position.read(symbol));
        position.state()?;
        let symbols = self
            .alphabet()
            .symbols()
            .map(|symbol| position.peek(Some(symbol)))
            .collect();
        Some(NextSymbol {
            symbols,
            end: position.end(),
            unknown: position.peek(None),
        })
    }

    /// As [`map_words`](Self::map_words) on the rows of `sample`, with threads if a symbol is costly.
    pub(super) fn map_rows<L, T: Send>(
        &self,
        sample: &Sample<L>,
        score: impl Fn(&mut Forward<'_>, &[Option<Symbol>]) -> T + Sync,
    ) -> Vec<T> {
        let translation = sample.alphabet().translation_to(self.alphabet());
        let words = sample.rows().map(|row| row.word);
        if Forward::new(self).has_one_path() {
            return self.map_words(words, &translation, score);
        }
        let words = Vec::from_iter(words);
        let size = words.len().div_ceil(PARTS_PER_THREAD * threads::count());
        let parts = threads::map(&mut Vec::from_iter(words.chunks(size.max(1))), |part| {
            self.map_words(part.iter().copied(), &translation, &score)
        });
        parts.into_iter().flatten().collect()
    }

    /// Calls `score` with a position at the start of each word, and that word in this alphabet.
    pub(super) fn map_words<'w, T>(
        &self,
        words: impl Iterator<Item = &'w [Symbol]>,
        translation: &[Option<Symbol>],
        mut score: impl FnMut(&mut Forward<'_>, &[Option<Symbol>]) -> T,
    ) -> Vec<T> {
        let mut position = Forward::new(self);
        let mut translated = Vec::new();
        let scores = words.map(|word| {
            translated.clear();
            translated.extend(word.iter().map(|symbol| translation[symbol.index()]));
            position.restart();
            score(&mut position, &translated)
        });
        scores.collect()
    }
}

fn log2_probability(position: &mut Forward<'_>, word: impl Iterator<Item = Option<Symbol>>) -> f64 {
    // A logarithm costs more than a step, so one is taken only when the product nears underflow.
    let mut sum = 0.0;
    let mut product = 1.0f64;
    for symbol in word {
        let probability = position.read(symbol);
        if product * probability < SMALLEST_PRODUCT {
            sum += std::mem::replace(&mut product, 1.0).log2();
        }
        product *= probability;
    }
    sum + product.log2() + position.end().log2()
}
