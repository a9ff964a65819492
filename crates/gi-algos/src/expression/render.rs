//! From a layout to an expression: each field gets its class and its width.

use std::rc::Rc;

use gi_core::Regex;

use super::classes::{self, Class};
use super::column::{Text, character_count, distinct, has_strong_mark, is_numeric};
use super::counts::{self, Bounds};
use super::layout::{Field, Layout};
use super::{ranges, splits, vocabulary};

/// With this many examples, a lone digit that never varies is taken to be meant.
const EVIDENCE_FOR_DIGIT: usize = 8;

/// How closely a field or a list keeps to its examples. Only negatives make it leave the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// As a person would write it.
    #[default]
    Usual,
    /// The sizes, and the kinds of character, that were seen.
    Sizes,
    /// A well-known range of numbers, such as that of months.
    Known,
    /// The first characters that were seen, and then any of their kinds.
    Start,
    /// The numbers from the least to the greatest, or the characters that were seen.
    Range,
    /// The values that were seen.
    Values,
}

impl Fit {
    /// The tighter fits. A tier is tried only if the earlier ones do not help, since it is likelier to
    /// shut out strings that belong.
    pub const TIERS: [&[Self]; 4] = [
        &[Self::Sizes, Self::Known],
        &[Self::Start],
        &[Self::Range],
        &[Self::Values],
    ];
}

/// The expression of a layout for `examples`. `fits` has an entry for each field and list, in the
/// order in which they are met, and is extended to that size.
pub fn render(layout: &Layout<'_>, examples: &[Text<'_>], fits: &mut Vec<Fit>) -> Regex {
    let mut renderer = Renderer {
        examples: examples.len(),
        characters: character_count(examples).max(1),
        fits,
        met: 0,
    };
    renderer.part(layout, Context::default())
}

/// What a part's neighbours say about it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The character that follows it.
    delimiter: Option<char>,
    /// Its widths as a number in an address or a version.
    dotted: Option<Bounds>,
    /// Whether it is in the name of a host, after `@` or `://`.
    is_host: bool,
}

struct Renderer<'f> {
    examples: usize,
    characters: usize,
    fits: &'f mut Vec<Fit>,
    met: usize,
}

pub fn literal(text: Text<'_>) -> Regex {
    Regex::text(&String::from_iter(text))
}

/// Exactly these values.
pub fn any_of(values: &[Text<'_>]) -> Regex {
    Regex::choice(values.iter().map(|value| literal(value)))
}

fn run(class: &Class, widths: Bounds) -> Regex {
    Regex::class(class.iter().copied()).repeat(widths.min, widths.max)
}

/// The field of a number, or of a list of numbers.
fn number_in<'l, 'a>(layout: &'l Layout<'a>) -> Option<&'l Field<'a>> {
    match layout {
        Layout::Field(field) => is_numeric(&field.values).then_some(field),
        Layout::List { item, .. } if matches!(**item, Layout::Field(_)) => number_in(item),
        _ => None,
    }
}

/// The widths of the parts that are among three or more numbers with dots between them. The numbers of
/// an address or a version are alike, however few values some of them have in the examples.
fn dotted_widths(parts: &[Rc<Layout<'_>>]) -> Vec<Option<Bounds>> {
    let is_dot = |at: usize| matches!(*parts[at], Layout::Literal(['.']));
    let mut widths = vec![None; parts.len()];
    let mut start = 0;
    while start < parts.len() {
        let link = |at: usize| number_in(&parts[at]).filter(|_| at == start || is_dot(at - 1));
        let chain = Vec::from_iter((start..parts.len()).step_by(2).map_while(link));
        let end = start + (2 * chain.len()).saturating_sub(1).max(1);
        let numbers = parts[start..end]
            .iter()
            .step_by(2)
            .map(|part| match &**part {
                Layout::List {
                    separator: ['.'],
                    counts,
                    ..
                } => counts[0],
                _ => 1,
            });
        let values = chain.iter().flat_map(|field| &field.values);
        let joint = counts::dotted_widths(&Vec::from_iter(values.copied()), numbers.sum());
        widths[start..end].fill(joint);
        start = end;
    }
    widths
}

impl Renderer<'_> {
    fn next_fit(&mut self) -> Fit {
        self.met += 1;
        if self.fits.len() < self.met {
            self.fits.push(Fit::Usual);
        }
        self.fits[self.met - 1]
    }

    fn part(&mut self, layout: &Layout<'_>, context: Context) -> Regex {
        match layout {
            Layout::Literal(text) => self.words(&[text]),
            Layout::Padding => Regex::text(" ").repeat(1, None),
            Layout::Words(words) => self.words(words),
            Layout::Field(field) => self.field(field, context),
            Layout::Optional(inner) => self.part(inner, context).optional(),
            Layout::Choice(formats) => {
                Regex::choice(formats.iter().map(|format| self.part(format, context)))
            }
            Layout::Sequence(parts) => self.sequence(parts, context),
            Layout::List {
                item,
                separator,
                counts,
            } => {
                let lengths = match self.next_fit() {
                    Fit::Usual => {
                        counts::list_lengths(counts, separator, number_in(item).is_some())
                    }
                    _ => Bounds::around(counts.iter().copied()),
                };
                let delimiter = separator
                    .first()
                    .copied()
                    .filter(|_| context.is_host)
                    .or(context.delimiter);
                let item = self.part(
                    item,
                    Context {
                        delimiter,
                        ..context
                    },
                );
                let more = Regex::sequence([literal(separator), item.clone()]);
                let more = more.repeat(lengths.min - 1, lengths.max.map(|max| max - 1));
                Regex::sequence([item, more])
            }
        }
    }

    fn sequence(&mut self, parts: &[Rc<Layout<'_>>], context: Context) -> Regex {
        let dotted = dotted_widths(parts);
        let mut written = Vec::new();
        let mut at = 0;
        let mut is_host = context.is_host;
        while at < parts.len() {
            if at > 0
                && let Layout::Literal(text) = *parts[at - 1]
                && has_strong_mark(text)
            {
                is_host = text.ends_with(&['@']) || text.ends_with(&[':', '/', '/']);
            }
            is_host &= parts[at].first_character() != Some('/');
            if let Some(names) = parts
                .get(at..at + 2)
                .and_then(|pair| self.names(pair, is_host))
            {
                written.push(names);
                at += 2;
                continue;
            }
            let next = parts.get(at + 1);
            let context = Context {
                delimiter: next.map_or(context.delimiter, |next| next.first_character()),
                dotted: dotted[at],
                is_host,
            };
            written.push(self.part(&parts[at], context));
            at += 1;
        }
        Regex::sequence(written)
    }

    /// For a mark beside a field that has it too: `([a-z]+\.)+`, which is stricter than `[a-z.]+\.`.
    fn names(&mut self, pair: &[Rc<Layout<'_>>], is_host: bool) -> Option<Regex> {
        let (field, mark, is_mark_first) = match (&*pair[0], &*pair[1]) {
            (Layout::Field(field), Layout::Literal(mark @ ['.' | '/'])) => (field, *mark, false),
            (Layout::Literal(mark @ ['.' | '/']), Layout::Field(field)) => (field, *mark, true),
            _ => return None,
        };
        let names = Vec::from_iter(
            field
                .values
                .iter()
                .flat_map(|value| splits::items(value, mark)),
        );
        let is_usual = self.fits.get(self.met).is_none_or(|&fit| fit == Fit::Usual);
        if field.is_free
            || !is_usual
            || names.len() == field.values.len()
            || names.contains(&&[][..])
        {
            return None;
        }
        self.next_fit();
        let class = if is_host {
            classes::for_host
        } else {
            classes::for_name
        };
        let mut parts = [run(&class(&distinct(&names)), Bounds::OPEN), literal(mark)];
        if is_mark_first {
            parts.reverse();
        }
        Some(Regex::sequence(parts).repeat(1, None))
    }

    fn words(&mut self, words: &[Text<'_>]) -> Regex {
        let completed = vocabulary::completed(words).filter(|_| self.next_fit() == Fit::Usual);
        completed.unwrap_or_else(|| any_of(words))
    }

    fn widths(&self, field: &Field<'_>) -> Vec<Bounds> {
        let share = character_count(&field.values) as f64 / self.characters as f64;
        counts::widths(&distinct(&field.values), share)
    }

    fn field(&mut self, field: &Field<'_>, context: Context) -> Regex {
        let values = distinct(&field.values);
        let seen = Bounds::around(values.iter().map(|value| value.len()));
        match self.next_fit() {
            Fit::Usual if field.is_free => {
                let class = classes::for_free_text(&values, context.delimiter);
                run(&class, Bounds::OPEN)
            }
            Fit::Usual => self.usual_field(field, &values, context),
            Fit::Sizes => run(&classes::usual(&values), seen),
            Fit::Known => {
                ranges::well_known(&values).unwrap_or_else(|| run(&classes::usual(&values), seen))
            }
            Fit::Start => ranges::by_first_character(&values),
            Fit::Range => {
                ranges::of_numbers(&values).unwrap_or_else(|| run(&classes::seen(&values), seen))
            }
            Fit::Values => any_of(&values),
        }
    }

    fn usual_field(&self, field: &Field<'_>, values: &[Text<'_>], context: Context) -> Regex {
        let widths = context
            .dotted
            .map_or_else(|| self.widths(field), |joint| vec![joint]);
        let class = match (values, &widths[..]) {
            ([only @ [_]], [own]) if own.is_fixed() && self.examples >= EVIDENCE_FOR_DIGIT => {
                return literal(only);
            }
            (_, [own])
                if own.max.is_none() && context.is_host && context.delimiter == Some('.') =>
            {
                classes::for_host(values)
            }
            (_, [own]) if own.max.is_none() => classes::for_name(values),
            _ => classes::usual(values),
        };
        Regex::choice(widths.into_iter().map(|widths| run(&class, widths)))
    }
}
