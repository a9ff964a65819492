//! A sample of words of values.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::fmt::Display;

use super::{TypedAlphabet, TypedError};
use crate::{Sample, Symbol};

/// A [`Sample`] with the values that its symbols stand for. It equals the one that a
/// [`SampleBuilder`](crate::SampleBuilder) makes of the same words, so it gives the same models.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedSample<T, L = bool> {
    alphabet: TypedAlphabet<T>,
    sample: Sample<L>,
}

impl<T: Clone + Ord + Display, L> TypedSample<T, L> {
    /// The sample of these words, each with its label: a `bool`, or a class for a Moore machine.
    pub fn new<W: Borrow<[T]>>(rows: impl IntoIterator<Item = (W, L)>) -> Result<Self, TypedError> {
        let rows = Vec::from_iter(rows);
        let mut values = BTreeSet::new();
        values.extend(rows.iter().flat_map(|(word, _)| word.borrow()));
        let alphabet = TypedAlphabet::new(values.into_iter().cloned())?;
        let mut sample = Sample::new(alphabet.as_alphabet().clone());
        for (word, label) in rows {
            let symbol = |value: &T| {
                alphabet
                    .symbol(value)
                    .ok_or_else(|| TypedError::UnknownName(value.to_string()))
            };
            let word: Vec<Symbol> = word.borrow().iter().map(symbol).collect::<Result<_, _>>()?;
            sample.push(&word, label)?;
        }
        Ok(Self { alphabet, sample })
    }

    /// What a learner takes.
    pub fn sample(&self) -> &Sample<L> {
        &self.sample
    }

    /// The values that occur, through which a learned model is read.
    pub fn alphabet(&self) -> &TypedAlphabet<T> {
        &self.alphabet
    }
}

impl<T: Clone + Ord + Display> TypedSample<T> {
    /// The sample of these positive and negative words: vectors, arrays or slices.
    pub fn from_words<W: Borrow<[T]>>(
        positives: impl IntoIterator<Item = W>,
        negatives: impl IntoIterator<Item = W>,
    ) -> Result<Self, TypedError> {
        let positives = positives.into_iter().map(|word| (word, true));
        let negatives = negatives.into_iter().map(|word| (word, false));
        Self::new(positives.chain(negatives))
    }
}
