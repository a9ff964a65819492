//! Building a sample whose alphabet is not known in advance.

use std::fmt::Display;

use super::{Sample, SampleError};
use crate::LimitError;
use crate::internal::render;
use crate::interner::Interner;

/// Collects rows of any symbols that can be displayed: text, characters, numbers, your own events.
///
/// ```
/// use gi_core::SampleBuilder;
///
/// let mut builder = SampleBuilder::new();
/// builder.push(["open", "read", "close"], true)?;
/// builder.push_counted(["read"], false, 12)?;
/// builder.push([404, 500], None)?;
/// let sample = builder.build();
/// assert_eq!((sample.len(), sample.count_of(&false)), (3, 12));
/// # Ok::<(), gi_core::SampleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SampleBuilder<L = bool> {
    interner: Interner,
    /// Holds provisional symbols, and no alphabet yet.
    sample: Sample<L>,
    name: String,
}

impl<L> Default for SampleBuilder<L> {
    fn default() -> Self {
        Self {
            interner: Interner::default(),
            sample: Sample::default(),
            name: String::new(),
        }
    }
}

impl<L> SampleBuilder<L> {
    /// A builder without rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a row. Its label is an `L`, or `None`.
    pub fn push(
        &mut self,
        word: impl IntoIterator<Item: Display>,
        label: impl Into<Option<L>>,
    ) -> Result<(), SampleError> {
        self.push_counted(word, label, 1)
    }

    /// Adds a row that was observed `count` times. A count of 0 adds nothing.
    pub fn push_counted(
        &mut self,
        word: impl IntoIterator<Item: Display>,
        label: impl Into<Option<L>>,
        count: u32,
    ) -> Result<(), SampleError> {
        if count > 0 {
            for name in word {
                self.sample
                    .symbols
                    .push(self.interner.intern(render(&mut self.name, name)));
            }
            self.sample.end_row(label.into(), count, 0)?;
        }
        Ok(())
    }

    /// Adds a row that was read from `line` of a file, and returns its length.
    #[inline]
    pub(crate) fn push_line<'a>(
        &mut self,
        word: impl Iterator<Item = &'a str>,
        label: Option<L>,
        line: usize,
    ) -> Result<usize, LimitError> {
        let start = self.sample.symbols.len();
        self.sample
            .symbols
            .extend(word.map(|name| self.interner.intern(name)));
        self.end_line(label, line)?;
        Ok(self.sample.symbols.len() - start)
    }

    #[inline]
    fn end_line(&mut self, label: Option<L>, line: usize) -> Result<(), LimitError> {
        // A line too late for 32 bits is as good as none: the row then goes by its number.
        self.sample
            .end_row(label, 1, u32::try_from(line).unwrap_or(0))
    }

    /// [`push_line`](Self::push_line) for the fields of `text`, which `split` gives.
    #[inline]
    pub(crate) fn push_fields<'a>(
        &mut self,
        text: &str,
        split: impl Iterator<Item = &'a str>,
        label: Option<L>,
        line: usize,
    ) -> Result<usize, LimitError> {
        let start = self.sample.symbols.len();
        if self
            .interner
            .intern_spaced_bytes(text, &mut self.sample.symbols)
        {
            self.end_line(label, line)?;
        } else {
            self.push_line(split, label, line)?;
        }
        Ok(self.sample.symbols.len() - start)
    }

    /// [`push_line`](Self::push_line) for the characters of `text`.
    #[inline]
    pub(crate) fn push_chars(
        &mut self,
        text: &str,
        label: Option<L>,
        line: usize,
    ) -> Result<(), LimitError> {
        if self.interner.intern_bytes(text, &mut self.sample.symbols) {
            return self.end_line(label, line);
        }
        let characters = text.split_inclusive(|_| true);
        self.push_line(characters, label, line).map(drop)
    }

    /// The sample, over the symbols that were seen.
    pub fn build(self) -> Sample<L> {
        let (alphabet, renumbering) = self.interner.finish();
        let mut sample = Sample {
            alphabet,
            ..self.sample
        };
        if !renumbering.is_sorted() {
            sample
                .symbols
                .iter_mut()
                .for_each(|symbol| *symbol = renumbering[symbol.index()]);
        }
        sample
    }
}

impl Sample {
    /// A sample whose symbols are the characters of these strings.
    pub fn from_strs<S: AsRef<str>>(
        positives: impl IntoIterator<Item = S>,
        negatives: impl IntoIterator<Item = S>,
    ) -> Result<Self, SampleError> {
        let mut builder = SampleBuilder::new();
        positives
            .into_iter()
            .try_for_each(|word| builder.push(word.as_ref().chars(), true))?;
        negatives
            .into_iter()
            .try_for_each(|word| builder.push(word.as_ref().chars(), false))?;
        Ok(builder.build())
    }
}
