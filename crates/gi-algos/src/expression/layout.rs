//! The layout of a format: its parts, each with the pieces of the examples that it covers.

use std::rc::Rc;

use super::column::Text;

/// A format whose classes and counts are still to be chosen.
#[derive(Debug)]
pub enum Layout<'a> {
    /// The same text in every example.
    Literal(Text<'a>),
    /// One of a few words.
    Words(Vec<Text<'a>>),
    /// A run of characters of one class.
    Field(Field<'a>),
    Optional(Rc<Self>),
    Sequence(Vec<Rc<Self>>),
    Choice(Vec<Rc<Self>>),
    /// Items of one layout with a separator between them, and how many each example has.
    List {
        item: Rc<Self>,
        separator: Text<'a>,
        counts: Vec<usize>,
    },
}

#[derive(Debug)]
pub struct Field<'a> {
    /// None is empty.
    pub values: Vec<Text<'a>>,
    /// Whether any character may come in it.
    pub is_free: bool,
    /// Whether it holds sentences.
    pub is_prose: bool,
}

impl<'a> Layout<'a> {
    /// Whether `test` holds for it, or for any part of it.
    fn contains(&self, test: fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Literal(_) | Self::Words(_) | Self::Field(_) => false,
                Self::Optional(inner) | Self::List { item: inner, .. } => inner.contains(test),
                Self::Sequence(parts) | Self::Choice(parts) => {
                    parts.iter().any(|part| part.contains(test))
                }
            }
    }

    fn is_free(&self) -> bool {
        matches!(self, Self::Field(field) if field.is_free)
    }

    /// Whether it may be missing, repeated or replaced. A sign that may be missing does not count.
    fn branches(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.contains(|part| matches!(part, Self::Field(_))),
            Self::List { .. } | Self::Choice(_) => true,
            _ => false,
        }
    }

    /// Whether it could be just another word of the free text that it stands beside.
    fn is_like_text(&self) -> bool {
        let has_lower_case = |texts: &[Text<'_>]| {
            let mut characters = texts.iter().copied().flatten();
            characters.any(|character| character.is_lowercase())
        };
        match self {
            Self::Literal(_) => false,
            Self::Words(values) | Self::Field(Field { values, .. }) => has_lower_case(values),
            _ => true,
        }
    }

    /// Whether a person would write it, given that they would write its parts.
    pub fn is_natural(&self) -> bool {
        match self {
            Self::List { item, .. } => !item.contains(|part| part.is_free() || part.branches()),
            Self::Choice(formats) => !formats.iter().any(|format| {
                format.contains(|part| part.is_free() || matches!(part, Self::Choice(_)))
            }),
            Self::Sequence(parts) => (0..parts.len()).all(|at| {
                let Self::Field(field @ Field { is_free: true, .. }) = &*parts[at] else {
                    return true;
                };
                // A mere blank does not show where a sentence starts or ends.
                let is_gap = |part: &&Rc<Self>| {
                    field.is_prose && matches!(***part, Self::Literal(text) if text == [' '])
                };
                let before = parts[..at].iter().rev().find(|part| !is_gap(part));
                let after = parts[at + 1..].iter().find(|part| !is_gap(part));
                !before.into_iter().chain(after).any(|part| part.is_like_text())
            }),
            _ => true,
        }
    }

    /// The parts in turn, with any sequence among them opened up.
    pub fn sequence(parts: impl IntoIterator<Item = Rc<Self>>) -> Self {
        let opened = parts.into_iter().flat_map(|part| match &*part {
            Self::Sequence(inner) => inner.clone(),
            _ => vec![part],
        });
        Self::Sequence(opened.collect())
    }

    /// The character that always starts it, as far as that is plain to see.
    pub fn first_character(&self) -> Option<char> {
        match self {
            Self::Literal(text) => text.first().copied(),
            Self::Sequence(parts) => parts.first()?.first_character(),
            Self::Optional(inner) => inner.first_character(),
            _ => None,
        }
    }
}
