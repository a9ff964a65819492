//! Samples made from the symbols of another: renamed, cut into windows, closed under prefixes.

use std::borrow::Cow;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::ops::Range;

use super::rows::{MAX_SAMPLE_SIZE, StoredRow};
use super::{PrefixTree, Sample};
use crate::internal::render;
use crate::interner::Interner;
use crate::{Alphabet, LimitError, StateId, Symbol};

/// The most symbols and rows that windows may add up to, unless the sample has more.
const MAX_EXPANSION: usize = 1 << 27;

/// Sliding windows over long traces; see [`Sample::windows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Windows {
    /// The number of symbols in a window.
    pub size: NonZeroUsize,
    /// How far each window starts after the one before.
    pub stride: NonZeroUsize,
}

impl Windows {
    /// The windows of a trace of `length` symbols. The last one ends with the trace, and a trace
    /// shorter than a window is one.
    pub fn ranges(self, length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let last = length.saturating_sub(self.size.get());
        let starts = (0..last).step_by(self.stride.get()).chain([last]);
        starts.map(move |start| start..length.min(start.saturating_add(self.size.get())))
    }
}

impl<L> Sample<L> {
    /// A sample of `symbols`, cut into rows that are given as length, label and line.
    #[cfg(feature = "csv")]
    pub(crate) fn from_parts(
        alphabet: Alphabet,
        symbols: Vec<Symbol>,
        rows: impl Iterator<Item = (u32, Option<L>, u32)>,
    ) -> Self {
        let mut end = 0;
        let rows = rows.map(|(length, label, line)| {
            end += length;
            StoredRow {
                start: end - length,
                end,
                count: 1,
                line,
                label,
            }
        });
        Self {
            alphabet,
            symbols,
            rows: rows.collect(),
        }
    }

    /// The same rows with each symbol renamed. Symbols that get one name become one.
    ///
    /// ```
    /// use gi_core::Sample;
    ///
    /// let sample = Sample::from_strs(["aA"], [])?.map_symbols(str::to_lowercase);
    /// assert_eq!(sample, Sample::from_strs(["aa"], [])?);
    /// # Ok::<(), gi_core::SampleError>(())
    /// ```
    #[must_use]
    pub fn map_symbols<N: Display>(mut self, mut rename: impl FnMut(&str) -> N) -> Self {
        let mut interner = Interner::default();
        let mut buffer = String::new();
        let provisional: Vec<Symbol> = self
            .alphabet
            .names()
            .map(|name| interner.intern(render(&mut buffer, rename(name))))
            .collect();
        let (alphabet, renumbering): (Alphabet, _) = interner.finish();
        self.symbols
            .iter_mut()
            .for_each(|symbol| *symbol = renumbering[provisional[symbol.index()].index()]);
        Self { alphabet, ..self }
    }

    /// The same rows as [`Alphabet::spell`] writes them, with each character as a symbol. Fails if
    /// that makes too many.
    pub fn spelled(mut self) -> Result<Self, LimitError> {
        if self.alphabet.is_single_chars() {
            return Ok(self);
        }
        let mut interner = Interner::default();
        let mut spelled = Self::default();
        for row in std::mem::take(&mut self.rows) {
            let text = (self.alphabet).spell(&self.symbols[row.start as usize..row.end as usize]);
            let characters = text.split_inclusive(|_| true);
            spelled
                .symbols
                .extend(characters.map(|name| interner.intern(name)));
            spelled.end_row(row.label, row.count, row.line)?;
        }
        let (alphabet, renumbering): (Alphabet, _) = interner.finish();
        for symbol in &mut spelled.symbols {
            *symbol = renumbering[symbol.index()];
        }
        Ok(Self {
            alphabet,
            ..spelled
        })
    }

    /// Drops the first symbol of each row that starts with one that `is_dropped` picks.
    pub(crate) fn drop_first_symbols(&mut self, is_dropped: impl Fn(Symbol) -> bool) {
        let mut length = 0;
        for row in &mut self.rows {
            let skipped =
                u32::from(row.start < row.end && is_dropped(self.symbols[row.start as usize]));
            let kept = (row.start + skipped) as usize..row.end as usize;
            self.symbols.copy_within(kept.clone(), length);
            row.start = length as u32;
            row.end = (length + kept.len()) as u32;
            length += kept.len();
        }
        self.symbols.truncate(length);
    }
}

impl<L: Clone> Sample<L> {
    /// A row for each window of each row, with that row's label, count and line. Fails past 2²⁷
    /// symbols.
    pub fn windows(&self, windows: Windows) -> Result<Self, LimitError> {
        let parts = self.rows().enumerate();
        let parts = parts.flat_map(|(index, row)| {
            windows
                .ranges(row.word.len())
                .map(move |range| (index, range))
        });
        let operation = "the sample of windows";
        let limit = MAX_EXPANSION.max(self.symbols.len() + self.rows.len());
        let size = parts.clone().try_fold(0, |size, (_, range)| {
            LimitError::check(operation, size + range.len() + 1, limit, "symbols")
                .map(|()| size + range.len() + 1)
        })?;
        let mut sliced = Self {
            symbols: Vec::with_capacity(size),
            ..Self::new(self.alphabet.clone())
        };
        for (index, range) in parts {
            let row = &self.rows[index];
            sliced
                .symbols
                .extend_from_slice(&self.symbols[row.start as usize..][range]);
            sliced.end_row(row.label.clone(), row.count, row.line)?;
        }
        Ok(sliced)
    }
}

impl Sample {
    /// What a learner without negatives trains on: the positive rows and, if there were others,
    /// only the symbols that those use.
    pub fn only_positives(&self) -> Cow<'_, Self> {
        if self.rows.iter().all(|row| row.label == Some(true)) {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(
                self.filter(|_, row| row.label == Some(&true))
                    .shrink_alphabet(),
            )
        }
    }

    /// The same rows, then a positive one for each other prefix of a positive row, with that row's
    /// line. A prefix shares the symbols of its row, so memory stays linear. Fails past 2³¹ rows.
    pub fn with_prefixes(&self) -> Result<Self, LimitError> {
        let tree = PrefixTree::new(self, |row| row.label == Some(&true));
        let mut is_listed = vec![false; tree.node_count()];
        tree.row_ends()
            .for_each(|(node, _)| is_listed[node.index()] = true);
        let mut closed = self.clone();
        let rows = self.rows().zip(&self.rows);
        for (row, stored) in rows.filter(|(row, _)| row.label == Some(&true)) {
            let mut node = StateId::new(0);
            for (length, &symbol) in row.word.iter().enumerate() {
                if !std::mem::replace(&mut is_listed[node.index()], true) {
                    closed.rows.push(StoredRow {
                        end: stored.start + length as u32,
                        ..stored.clone()
                    });
                }
                node = tree.child(node, symbol).unwrap_or(node);
            }
        }
        LimitError::check(
            "the sample with all prefixes",
            closed.len(),
            MAX_SAMPLE_SIZE,
            "rows",
        )?;
        Ok(closed)
    }
}
