//! The engines that an expression can be written for.

use std::fmt;
use std::str::FromStr;

/// Whose syntax an expression is written in. It parses from its name in any case, and displays as it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegexDialect {
    /// What all the others share. It means the same in each on a line without its line end, with
    /// `grep` in the locale `C.UTF-8`.
    #[default]
    Portable,
    /// The `regex` crate.
    Rust,
    /// PCRE and Perl, in UTF mode. It ends in `\z`, since their `$` allows a final newline.
    Pcre,
    /// Python's `re`. It ends in `\Z`, since its `$` allows a final newline.
    Python,
    /// JavaScript with the flag `u`, also between the slashes of a literal.
    JavaScript,
    /// `grep -E` in any UTF-8 locale: ranges, which follow the locale's order, are spelled out.
    Grep,
}

impl RegexDialect {
    /// Every dialect.
    pub const ALL: &[Self] = &[
        Self::Portable,
        Self::Rust,
        Self::Pcre,
        Self::Python,
        Self::JavaScript,
        Self::Grep,
    ];

    /// Its names. The usual one is first.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Portable => &["portable"],
            Self::Rust => &["rust"],
            Self::Pcre => &["pcre", "perl"],
            Self::Python => &["python"],
            Self::JavaScript => &["javascript", "js"],
            Self::Grep => &["grep", "posix", "ere"],
        }
    }

    /// Whether `grep -E` must read it, which has no `(?:` and no escapes between brackets.
    pub(super) fn is_for_grep(self) -> bool {
        matches!(self, Self::Portable | Self::Grep)
    }

    pub(super) fn end_anchor(self) -> &'static str {
        match self {
            Self::Pcre => r"\z",
            Self::Python => r"\Z",
            _ => "$",
        }
    }
}

/// No [`RegexDialect`] has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no dialect is called {0:?}: use portable, rust, pcre, python, javascript or grep")]
pub struct UnknownDialect(String);

impl FromStr for RegexDialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let lower = name.to_ascii_lowercase();
        let mut all = Self::ALL.iter().copied();
        all.find(|dialect| dialect.names().contains(&lower.as_str()))
            .ok_or_else(|| UnknownDialect(name.to_owned()))
    }
}

impl fmt::Display for RegexDialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names()[0])
    }
}
