//! The predicates that are evaluated.

use std::cmp::Ordering;

/// An arithmetic comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Same,
    Different,
}

impl Comparison {
    pub(crate) fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            Self::Same => ordering.is_eq(),
            Self::Different => ordering.is_ne(),
        }
    }
}

/// A predicate that is evaluated, not looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Builtin {
    Equal,
    Differ,
    Compare(Comparison),
    Number,
}

impl Builtin {
    /// The first spelling of each is the one that is written.
    const BINARY: [(&str, Self); 11] = [
        ("=", Self::Equal),
        ("==", Self::Equal),
        ("\\=", Self::Differ),
        ("\\==", Self::Differ),
        ("dif", Self::Differ),
        ("<", Self::Compare(Comparison::Less)),
        ("=<", Self::Compare(Comparison::AtMost)),
        (">", Self::Compare(Comparison::Greater)),
        (">=", Self::Compare(Comparison::AtLeast)),
        ("=:=", Self::Compare(Comparison::Same)),
        ("=\\=", Self::Compare(Comparison::Different)),
    ];

    pub(crate) fn named(name: &str, arity: usize) -> Option<Self> {
        match (name.as_bytes(), arity) {
            (b"number", 1) => Some(Self::Number),
            (b"dif" | [b'=' | b'\\' | b'<' | b'>', ..], 2) => Self::BINARY
                .iter()
                .find(|(spelling, _)| *spelling == name)
                .map(|&(_, builtin)| builtin),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        Self::BINARY
            .iter()
            .find(|(_, builtin)| *builtin == self)
            .map_or("number", |(name, _)| name)
    }
}
