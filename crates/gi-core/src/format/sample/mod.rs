//! Sample files.

mod detect;
mod rows;
mod write;

use std::fmt;
use std::str::FromStr;

pub(super) use rows::uncommented_lines;
pub use write::WriteError;

use super::{ParseError, without_mark};
use crate::{Alphabet, Sample};

/// A way to write a sample down, one string a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleFormat {
    /// A header `rows symbols`, then `label length symbols...` with the labels 1, 0, and -1 for none.
    Abbadingo,
    /// `+ symbols...`, `- symbols...`, or `? symbols...` for no label.
    Stamina,
    /// A header `rows symbols`, then `length symbols...`. Every row is positive.
    Pautomac,
    /// A string whose characters are its symbols, then optionally a tab and a label: `1` or `0`,
    /// `+` or `-`, `true` or `false` in any case, and `?` or `-1` for none. In a file without
    /// labels every row is positive.
    Chars,
    /// As `Chars`, with symbols separated by blanks.
    Tokens,
}

impl SampleFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Abbadingo, Self::Stamina, Self::Pautomac, Self::Chars, Self::Tokens];

    /// Its name in lower case, which [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Abbadingo => "abbadingo",
            Self::Stamina => "stamina",
            Self::Pautomac => "pautomac",
            Self::Chars => "chars",
            Self::Tokens => "tokens",
        }
    }
}

impl fmt::Display for SampleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// No [`SampleFormat`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no sample format is called {0:?}")]
pub struct UnknownFormat(String);

impl FromStr for SampleFormat {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}

/// Something odd about a file that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleWarning {
    /// The header miscounts the rows. All of them were read.
    #[error("the header declares {declared} rows, but there are {found}")]
    RowCount {
        /// The header's count.
        declared: u64,
        /// The true count.
        found: usize,
    },
    /// The rows use more symbols than the header declares.
    #[error("the header declares {declared} symbols, but the rows use {found}")]
    AlphabetSize {
        /// The header's count.
        declared: u64,
        /// The true count.
        found: usize,
    },
    /// Some rows have a label and others none. Those are unlabelled.
    #[error(
        "{count} rows have no label although others do, the first on line {first_line}; they are unlabelled"
    )]
    MissingLabels {
        /// How many rows have none.
        count: usize,
        /// The first of them.
        first_line: usize,
    },
}

/// A sample, with what was found out while reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SampleFile {
    /// The rows.
    pub sample: Sample,
    /// The format that they were read in.
    pub format: SampleFormat,
    /// Whether the file has labels at all. If not, every row was made positive.
    pub has_labels: bool,
    /// What a user should be told.
    pub warnings: Vec<SampleWarning>,
}

/// Reads samples, in time and memory linear in the text.
///
/// Unless a [`format`](Self::format) is given, the whole file decides it. A header of two numbers
/// means Abbadingo or PAutomaC, whichever the rows fit; a sign on every row means StaMinA;
/// otherwise it is tokens if some string has a blank, else chars. A file that nearly fits one of
/// the first three is an error, not a file of tokens.
#[derive(Clone, Debug, Default)]
pub struct SampleReader {
    format: Option<SampleFormat>,
    alphabet: Option<Alphabet>,
}

impl SampleReader {
    /// A reader that detects the format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format; `None` detects it.
    #[must_use]
    pub fn format(mut self, format: impl Into<Option<SampleFormat>>) -> Self {
        self.format = format.into();
        self
    }

    /// Names the alphabet of the model that the sample is for. It then settles whether a row such
    /// as `go` is one token or two characters, which the file alone cannot.
    #[must_use]
    pub fn for_alphabet(mut self, alphabet: &Alphabet) -> Self {
        self.alphabet = Some(alphabet.clone());
        self
    }

    /// Reads `text`.
    pub fn read(&self, text: &str) -> Result<SampleFile, ParseError> {
        let text = without_mark(text);
        match self.format {
            Some(format) => rows::read(text, format, rows::Padding::IsText),
            None => detect::read(text, self.alphabet.as_ref()),
        }
    }
}
