//! What can be wrong with a file.

use std::fmt;

use super::SampleDoubt;
use crate::{AutomatonError, LimitError, PfaError};

/// How much of a wrong value a message quotes.
const QUOTED_CHARS: usize = 40;

/// Why some text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ParseError {
    /// The line at fault, from 1, unless the fault is in the file as a whole.
    pub line: Option<usize>,
    /// The cause.
    pub kind: ParseErrorKind,
}

/// The cause of a [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// Something else stands where the format needs a certain thing.
    #[error("expected {expected}, found {found}")]
    Unexpected {
        /// What the format needs.
        expected: &'static str,
        /// What is there.
        found: String,
    },
    /// A row's length field does not match its symbols.
    #[error("the row declares {declared} symbols but has {found}")]
    WrongLength {
        /// The length field.
        declared: usize,
        /// The number of symbols after it.
        found: usize,
    },
    /// The format was not named, and the file does not settle it.
    #[error("cannot tell the format: {0}")]
    AmbiguousFormat(&'static str),
    /// A sample seems to be something else than it would be read as.
    #[error(transparent)]
    Doubt(SampleDoubt),
    /// A label is neither positive nor negative, and classes are not wanted or not clearly meant.
    #[error("expected a positive or negative label (such as 1 or 0, yes or no), found {0}")]
    UnknownLabel(String),
    /// The time of an event cannot be read, or does not settle its order.
    #[error("{0}")]
    Time(String),
    /// The file is well formed, but does not describe a model.
    #[error("{0}")]
    Invalid(String),
    /// A table lacks a column that is needed.
    #[error("{0}")]
    MissingColumn(String),
    /// The bytes stopped coming, as those of a cut archive do.
    #[error("{0}")]
    Unreadable(String),
    /// A regular expression for the lines of a log, or for a mask, is wrong or missing.
    #[error("{0}")]
    Pattern(String),
    /// A raw line, of which this is the start, has no match of the pattern.
    #[error("the pattern does not match {0}")]
    Unmatched(String),
    /// Two events of one trace give it different labels.
    #[error("the event's label differs from that of its trace on line {first_line}")]
    MixedLabels {
        /// The line that gave the trace its label.
        first_line: usize,
    },
    /// A regular expression has a class such as `.`, and no alphabet was named for it to range over.
    #[error(
        "a class such as . or \\w has more than 65,536 characters, and needs an alphabet to range over"
    )]
    WideClass,
    /// AT&T text has the label `0`, and does not show which tool's meaning it has.
    #[error("the label 0 is a symbol to foma and HFST, but reads nothing among OpenFst's numbers")]
    AmbiguousZero,
    /// AT&T text has weights that no kind of model can keep.
    #[error("the weights are not those of a probabilistic automaton, and no other kind is read")]
    OtherWeights,
    /// The model was saved by a later version of this library.
    #[error("the model has format version {0}, and this version of gi reads only versions 1 and 2")]
    UnsupportedVersion(u64),
    /// The states and transitions do not fit together.
    #[error(transparent)]
    Automaton(#[from] AutomatonError),
    /// The input is past a limit.
    #[error(transparent)]
    TooLarge(#[from] LimitError),
}

impl From<PfaError> for ParseErrorKind {
    fn from(error: PfaError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl ParseErrorKind {
    /// `found` stands where `expected` should; `None` is the end of the row or file.
    pub(crate) fn unexpected(expected: &'static str, found: Option<&str>) -> Self {
        Self::Unexpected {
            expected,
            found: quoted(found),
        }
    }

    #[cfg(feature = "logs")]
    pub(crate) fn unmatched(line: &str) -> Self {
        Self::Unmatched(quoted(Some(line)))
    }

    pub(crate) fn unknown_label(label: &str) -> Self {
        Self::UnknownLabel(quoted(Some(label)))
    }

    #[cfg(feature = "csv")]
    pub(crate) fn unreadable_time(found: Option<&str>) -> Self {
        Self::Time(format!(
            "expected a time (a number, 10:30 or 2024-12-31 10:30:00), found {}",
            quoted(found)
        ))
    }

    pub(crate) fn at(self, line: impl Into<Option<usize>>) -> ParseError {
        ParseError {
            line: line.into(),
            kind: self,
        }
    }
}

fn quoted(found: Option<&str>) -> String {
    let Some(text) = found else {
        return "nothing".to_owned();
    };
    let shown: String = text.chars().take(QUOTED_CHARS).collect();
    format!(
        "{shown:?}{}",
        if shown.len() < text.len() { "…" } else { "" }
    )
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}
