//! A sample, stored as one flat array of symbols, and its rows.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::hash::Hash;

use hashbrown::HashMap;

use crate::{Alphabet, LimitError, Symbol};

/// The most symbols, and the most rows, in a sample. It keeps every index within 32 bits.
pub(super) const MAX_SAMPLE_SIZE: usize = 1 << 31;

/// Strings in the order they came, each with a count and, optionally, a label of type `L`.
///
/// With the default `bool` labels, `true` is a positive string and `false` a negative one. A
/// sample may repeat or contradict itself: the learners that need consistency check for it.
///
/// ```
/// use gi_core::Sample;
///
/// let sample = Sample::from_strs(["", "ab"], ["b"])?;
/// assert_eq!((sample.len(), sample.alphabet().len(), sample.count_of(&true)), (3, 2, 2));
/// # Ok::<(), gi_core::SampleError>(())
/// ```
#[derive(Clone)]
pub struct Sample<L = bool> {
    pub(super) alphabet: Alphabet,
    /// Rows lie end to end here, except that a prefix may share the start of its row.
    pub(super) symbols: Vec<Symbol>,
    pub(super) rows: Vec<StoredRow<L>>,
}

#[derive(Clone, Debug)]
pub(super) struct StoredRow<L> {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) count: u32,
    /// From 1; 0 for a row that no file gave.
    pub(super) line: u32,
    pub(super) label: Option<L>,
}

/// One row of a [`Sample`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a, L = bool> {
    /// The string, in the sample's alphabet.
    pub word: &'a [Symbol],
    /// Its label. Learners pass over a row without one.
    pub label: Option<&'a L>,
    /// How many times it was observed; at least 1.
    pub count: u32,
    /// Where it came from.
    pub place: Place,
}

impl<L> Clone for Row<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for Row<'_, L> {}

/// Why a sample could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// It has more than 2³¹ symbols or rows.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
    /// A word has a symbol from outside the alphabet.
    #[error("symbol {} is not in the alphabet", .0.number())]
    UnknownSymbol(Symbol),
}

impl<L> Default for Sample<L> {
    fn default() -> Self {
        Self::new(Alphabet::default())
    }
}

impl<L> Sample<L> {
    /// A sample without rows, to [`push`](Self::push) words of `alphabet` onto. When the symbols
    /// are not known beforehand, use a [`SampleBuilder`](crate::SampleBuilder).
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            symbols: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Adds a row with a count of 1.
    pub fn push(
        &mut self,
        word: &[Symbol],
        label: impl Into<Option<L>>,
    ) -> Result<(), SampleError> {
        if let Some(&unknown) = word
            .iter()
            .find(|symbol| symbol.index() >= self.alphabet.len())
        {
            return Err(SampleError::UnknownSymbol(unknown));
        }
        let start = self.symbols.len() as u32;
        self.symbols.extend_from_slice(word);
        Ok(self.end_row_from(start, label.into(), 1, 0)?)
    }

    /// Makes a row of the symbols after the last one, or drops them if they are too many.
    #[inline]
    pub(super) fn end_row(
        &mut self,
        label: Option<L>,
        count: u32,
        line: u32,
    ) -> Result<(), LimitError> {
        let start = self.rows.last().map_or(0, |row| row.end);
        self.end_row_from(start, label, count, line)
    }

    #[inline]
    fn end_row_from(
        &mut self,
        start: u32,
        label: Option<L>,
        count: u32,
        line: u32,
    ) -> Result<(), LimitError> {
        let size = self.symbols.len().max(self.rows.len() + 1);
        LimitError::check("the sample", size, MAX_SAMPLE_SIZE, "symbols or rows")
            .inspect_err(|_| self.symbols.truncate(start as usize))?;
        self.rows.push(StoredRow {
            start,
            end: self.symbols.len() as u32,
            count,
            line,
            label,
        });
        Ok(())
    }

    /// The symbols that its words may use.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The summed length of its rows.
    pub fn symbol_count(&self) -> usize {
        self.rows
            .iter()
            .map(|row| (row.end - row.start) as usize)
            .sum()
    }

    /// Whether some rows are stored as prefixes of others.
    pub(super) fn shares_symbols(&self) -> bool {
        self.symbol_count() > self.symbols.len()
    }

    /// The row at `index`.
    pub fn row(&self, index: usize) -> Option<Row<'_, L>> {
        self.rows.get(index).map(|stored| self.view(index, stored))
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_, L>> + ExactSizeIterator + Clone {
        self.rows
            .iter()
            .enumerate()
            .map(|(index, stored)| self.view(index, stored))
    }

    #[inline]
    fn view<'a>(&'a self, index: usize, stored: &'a StoredRow<L>) -> Row<'a, L> {
        Row {
            word: &self.symbols[stored.start as usize..stored.end as usize],
            label: stored.label.as_ref(),
            count: stored.count,
            place: if stored.line == 0 {
                Place::Row(index + 1)
            } else {
                Place::Line(stored.line as usize)
            },
        }
    }

    /// How many observations have this label: the sum of those rows' counts.
    pub fn count_of(&self, label: &L) -> u64
    where
        L: PartialEq,
    {
        self.rows
            .iter()
            .filter(|row| row.label.as_ref() == Some(label))
            .map(|row| u64::from(row.count))
            .sum()
    }

    /// The same rows with other labels.
    pub fn map_labels<M>(self, mut relabel: impl FnMut(Option<L>) -> Option<M>) -> Sample<M> {
        let convert = |row: StoredRow<L>| StoredRow {
            start: row.start,
            end: row.end,
            count: row.count,
            line: row.line,
            label: relabel(row.label),
        };
        Sample {
            alphabet: self.alphabet,
            symbols: self.symbols,
            rows: self.rows.into_iter().map(convert).collect(),
        }
    }

    /// The same rows over just the symbols that they use.
    #[must_use]
    pub fn shrink_alphabet(mut self) -> Self {
        let mut used = vec![false; self.alphabet.len()];
        self.symbols
            .iter()
            .for_each(|symbol| used[symbol.index()] = true);
        if used.contains(&false) {
            let smaller = Alphabet::new(
                self.alphabet
                    .names()
                    .zip(used)
                    .filter(|pair| pair.1)
                    .map(|pair| pair.0),
            );
            let translation = self.alphabet.translation_to(&smaller);
            self.symbols
                .iter_mut()
                .for_each(|symbol| *symbol = translation[symbol.index()].unwrap_or_default());
            self.alphabet = smaller;
        }
        self
    }
}

impl<L: Clone> Sample<L> {
    /// The rows that `keep` picks, given each with its index, over the same alphabet.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(usize, Row<'_, L>) -> bool) -> Self {
        let mut kept = Self::new(self.alphabet.clone());
        if self.shares_symbols() {
            let rows = self.rows().zip(&self.rows).enumerate();
            let rows = rows.filter(|&(index, (row, _))| keep(index, row));
            kept.rows
                .extend(rows.map(|(_, (_, stored))| stored.clone()));
            kept.copy_shared(&self.symbols);
            return kept;
        }
        for (index, (row, stored)) in self.rows().zip(&self.rows).enumerate() {
            if keep(index, row) {
                let start = kept.symbols.len() as u32;
                kept.symbols.extend_from_slice(row.word);
                kept.rows.push(StoredRow {
                    start,
                    end: kept.symbols.len() as u32,
                    ..stored.clone()
                });
            }
        }
        kept
    }

    /// The same rows with the counts that `count` gives them. A count of 0 drops the row.
    #[must_use]
    pub fn recount(&self, mut count: impl FnMut(usize, Row<'_, L>) -> u32) -> Self {
        let counts = Vec::from_iter(
            self.rows()
                .enumerate()
                .map(|(index, row)| count(index, row)),
        );
        let mut kept = self.filter(|index, _| counts[index] > 0);
        let counts = counts.iter().filter(|&&count| count > 0);
        for (row, &count) in kept.rows.iter_mut().zip(counts) {
            row.count = count;
        }
        kept
    }

    /// Gives rows that point into `symbols` their own, with one copy for all that start together.
    fn copy_shared(&mut self, symbols: &[Symbol]) {
        let mut order = Vec::from_iter(self.rows.iter_mut());
        order.sort_unstable_by_key(|row| (row.start, Reverse(row.end)));
        for rows in order.chunk_by_mut(|a, b| a.start == b.start) {
            let start = self.symbols.len() as u32;
            self.symbols
                .extend_from_slice(&symbols[rows[0].start as usize..rows[0].end as usize]);
            for row in rows {
                row.end = start + (row.end - row.start);
                row.start = start;
            }
        }
    }

    /// What a learner trains on: the sample less its unlabelled rows and, if there were any, less
    /// the symbols that are then unused.
    pub fn labelled(&self) -> Cow<'_, Self> {
        if self.rows.iter().all(|row| row.label.is_some()) {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.filter(|_, row| row.label.is_some()).shrink_alphabet())
        }
    }

    /// One row for each word and label, where it first stood, with the counts added up.
    #[must_use]
    pub fn distinct(&self) -> Self
    where
        L: Hash + Eq,
    {
        let mut first = HashMap::new();
        let mut counts = vec![0u32; self.len()];
        for (index, row) in self.rows().enumerate() {
            let total = &mut counts[*first.entry((row.word, row.label)).or_insert(index)];
            *total = total.saturating_add(row.count);
        }
        self.recount(|index, _| counts[index])
    }
}

impl Sample {
    /// The words of the positive rows, in order.
    pub fn positives(&self) -> impl Iterator<Item = &[Symbol]> + Clone {
        self.rows()
            .filter(|row| row.label == Some(&true))
            .map(|row| row.word)
    }

    /// The words of the negative rows, in order.
    pub fn negatives(&self) -> impl Iterator<Item = &[Symbol]> + Clone {
        self.rows()
            .filter(|row| row.label == Some(&false))
            .map(|row| row.word)
    }
}

impl<L: PartialEq> PartialEq for Sample<L> {
    fn eq(&self, other: &Self) -> bool {
        self.alphabet == other.alphabet && self.rows().eq(other.rows())
    }
}

impl<L: Eq> Eq for Sample<L> {}

impl<L: fmt::Debug> fmt::Debug for Sample<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(
                self.rows()
                    .map(|row| (self.alphabet.spell(row.word), row.label)),
            )
            .finish()
    }
}

/// Where a row of a sample came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// This line of a file, from 1.
    Line(usize),
    /// This row, from 1, of a sample that was built in code.
    Row(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}
