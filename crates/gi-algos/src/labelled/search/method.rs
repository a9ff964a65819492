//! The methods that the search draws on.

/// A family of methods that a [`Search`](crate::Search) draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "any",
    derive(serde::Serialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Method {
    /// Merging the states of the prefix tree, greedily or by beam search.
    Merging,
    /// The rules of [`Patterns`](crate::Patterns).
    Patterns,
    /// The networks of [`Recurrent`](crate::Recurrent).
    Recurrent,
}

impl Method {
    /// A stable name for reports: `merging`, `patterns` or `recurrent`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Merging => "merging",
            Self::Patterns => "patterns",
            Self::Recurrent => "recurrent",
        }
    }
}
