//! The sample formats and their names.

use std::fmt;
use std::str::FromStr;

/// A way to write a sample down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleFormat {
    /// A header `rows symbols`, then `label length symbols...` with the labels 1, 0, and -1 for none.
    /// In FlexFringe's dialect, labels may be classes, and a symbol is `symbol:attributes/data`.
    Abbadingo,
    /// `+ symbols...`, `- symbols...`, or `? symbols...` for no label.
    Stamina,
    /// A header `rows symbols`, then `length symbols...`. Every row is positive.
    Pautomac,
    /// A string whose characters are its symbols, then optionally a tab and a label. In a file
    /// without labels every row is positive.
    Chars,
    /// As `Chars`, with symbols separated by blanks.
    Tokens,
    /// A table with any delimiter, of strings or of events; see [`Columns`](super::Columns).
    Csv,
    /// JSON Lines: an object a line, whose keys are [`Columns`](super::Columns). It is an event, or
    /// has a list of them. A nested key is `outer.inner`.
    Jsonl,
    /// XES, the XML of process mining. The keys of its attributes are [`Columns`](super::Columns).
    Xes,
    /// Raw lines, which a pattern cuts into columns; see [`Messages`](super::Messages).
    Raw,
}

impl SampleFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Abbadingo,
        Self::Stamina,
        Self::Pautomac,
        Self::Chars,
        Self::Tokens,
        Self::Csv,
        Self::Jsonl,
        Self::Xes,
        Self::Raw,
    ];

    /// Its name in lower case, which [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Abbadingo => "abbadingo",
            Self::Stamina => "stamina",
            Self::Pautomac => "pautomac",
            Self::Chars => "chars",
            Self::Tokens => "tokens",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Xes => "xes",
            Self::Raw => "raw",
        }
    }

    /// Whether samples are written in it, as well as read.
    pub fn is_written(self) -> bool {
        !matches!(self, Self::Jsonl | Self::Xes | Self::Raw)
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
        let found = Self::ALL
            .iter()
            .find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
