//! The layout of a format: its parts, each with the pieces of the examples that it covers.

use std::rc::Rc;

use super::column::{Text, character_count, has_strong_mark, is_weak};

const MAX_BRANCHES_IN_PROSE: usize = 2;
/// The most fixed text, in characters, in a part that varies from one example to the next.
const MAX_RECITED: usize = 36;

/// Whether the parts around a free field show where it starts and where it ends.
fn is_set_apart(field: &Field<'_>, before: &[Rc<Layout<'_>>], after: &[Rc<Layout<'_>>]) -> bool {
    let delimits = |part: &Rc<Layout<'_>>| match **part {
        Layout::Literal(text) => !is_weak(text),
        _ => matches!(**part, Layout::Padding),
    };
    let is_last_mark = matches!(after, [part] if matches!(**part, Layout::Literal(_)));
    // A mere blank does not show that for a sentence.
    let is_filled = |part: &&Rc<Layout<'_>>| {
        !(field.is_prose && matches!(***part, Layout::Literal([' ']) | Layout::Padding))
    };
    let mut earlier = before.iter().rev().filter(is_filled).peekable();
    earlier.next_if(|part| part.is_keyword());
    let mut neighbours = earlier.take(1).chain(after.iter().find(is_filled));
    before.last().is_none_or(delimits)
        && (is_last_mark || after.first().is_none_or(delimits))
        && !neighbours.any(|part| part.is_like_text())
}

/// A format whose classes and counts are still to be chosen.
#[derive(Debug)]
pub enum Layout<'a> {
    /// The same text in every example.
    Literal(Text<'a>),
    /// Blanks that line up columns.
    Padding,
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
    fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|part| part.contains(test))
    }

    /// The free field that it is, or may be.
    fn free_field(&self) -> Option<&Field<'a>> {
        match self {
            Self::Field(field) => field.is_free.then_some(field),
            Self::Optional(inner) => inner.free_field(),
            _ => None,
        }
    }

    /// Whether it may be missing, repeated or replaced. A sign that may be missing does not count.
    fn branches(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.contains(&|part| matches!(part, Self::Field(_))),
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
            Self::Literal(_) | Self::Padding => false,
            Self::Words(values) | Self::Field(Field { values, .. }) => has_lower_case(values),
            _ => true,
        }
    }

    /// Whether it is a word in lower case, such as a level or an action.
    fn is_keyword(&self) -> bool {
        let (Self::Words(values) | Self::Field(Field { values, .. })) = self else {
            return false;
        };
        values
            .iter()
            .copied()
            .flatten()
            .all(char::is_ascii_lowercase)
    }

    fn has_strong_marks(&self) -> bool {
        matches!(self, Self::Field(field) if field.values.iter().any(|value| has_strong_mark(value)))
    }

    /// The parts that it is made of.
    fn children(&self) -> &[Rc<Self>] {
        match self {
            Self::Literal(_) | Self::Padding | Self::Words(_) | Self::Field(_) => &[],
            Self::Optional(inner) | Self::List { item: inner, .. } => std::slice::from_ref(inner),
            Self::Sequence(parts) | Self::Choice(parts) => parts,
        }
    }

    /// The sum of `measure` over it and all its parts.
    fn total(&self, measure: &impl Fn(&Self) -> usize) -> usize {
        measure(self)
            + self
                .children()
                .iter()
                .map(|part| part.total(measure))
                .sum::<usize>()
    }

    /// Whether it has so much fixed text that it recites its examples.
    pub fn recites(&self) -> bool {
        let text = |part: &Self| match part {
            Self::Literal(text) => text.len(),
            Self::Words(words) => character_count(words),
            _ => 0,
        };
        self.total(&text) > MAX_RECITED
    }

    /// How many of its parts branch. Two sets of words count as one.
    fn branch_count(&self) -> usize {
        let sets = self.total(&|part| usize::from(matches!(part, Self::Words(_))));
        self.total(&|part| usize::from(part.branches())) + sets / 2
    }

    /// Whether it suits running text. Many branches in place of a free field, or after the last, would only spell out the
    /// few sentences that were seen.
    pub fn suits_prose(&self) -> bool {
        let parts = match self {
            Self::Sequence(parts) => &parts[..],
            _ => &[],
        };
        let is_prose = |part: &Rc<Self>| matches!(&**part, Self::Field(field) if field.is_free && field.is_prose);
        match parts.iter().rposition(is_prose) {
            Some(last) => {
                parts[last + 1..]
                    .iter()
                    .map(|part| part.branch_count())
                    .sum::<usize>()
                    <= 1
            }
            None => self.branch_count() <= MAX_BRANCHES_IN_PROSE,
        }
    }

    /// Whether a person would write it, given that they would write its parts.
    pub fn is_natural(&self) -> bool {
        match self {
            Self::List {
                item, separator, ..
            } => !item.contains(&|part| {
                part.free_field().is_some()
                    || part.branches()
                    || (is_weak(separator) && part.has_strong_marks())
            }),
            Self::Choice(formats) => !formats.iter().any(|format| {
                format.contains(&|part| {
                    part.free_field().is_some() || matches!(part, Self::Choice(_))
                })
            }),
            Self::Sequence(parts) => (0..parts.len()).all(|at| {
                let field = parts[at].free_field();
                field.is_none_or(|field| is_set_apart(field, &parts[..at], &parts[at + 1..]))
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
            Self::Padding => Some(' '),
            Self::Sequence(parts) => parts.first()?.first_character(),
            Self::Optional(inner) => inner.first_character(),
            _ => None,
        }
    }
}
