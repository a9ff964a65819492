//! From a layout to an expression: each field gets its class and its width.

use std::rc::Rc;

use gi_core::format::Regex;

use super::classes::{self, Class};
use super::column::{Text, character_count, distinct, is_numeric, is_separator};
use super::counts::{self, Bounds};
use super::layout::{Field, Layout};
use super::ranges;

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
    /// Also only the first characters that were seen.
    Start,
    /// The numbers from the least to the greatest, or the characters that were seen.
    Range,
    /// The values that were seen.
    Values,
}

impl Fit {
    pub const TIGHTER: [Self; 4] = [Self::Sizes, Self::Start, Self::Range, Self::Values];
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
    /// The widths of the numbers that it is joined to, as in an address or a version, if they vary.
    siblings: Option<Bounds>,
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
            Layout::Literal(text) => literal(text),
            Layout::Words(words) => any_of(words),
            Layout::Field(field) => self.field(field, context),
            Layout::Optional(inner) => self.part(inner, context).optional(),
            Layout::Choice(formats) => {
                Regex::choice(formats.iter().map(|format| self.part(format, context)))
            }
            Layout::Sequence(parts) => {
                let siblings = self.siblings(parts);
                Regex::sequence(parts.iter().enumerate().map(|(at, part)| {
                    let next = parts.get(at + 1);
                    let context = Context {
                        delimiter: next.map_or(context.delimiter, |next| next.first_character()),
                        siblings: siblings[at],
                    };
                    self.part(part, context)
                }))
            }
            Layout::List {
                item,
                separator,
                counts,
            } => {
                let lengths = match self.next_fit() {
                    Fit::Usual => counts::list_lengths(counts, number_in(item).is_some()),
                    _ => Bounds::around(counts.iter().copied()),
                };
                let item = self.part(item, context);
                let more = Regex::sequence([literal(separator), item.clone()]);
                let more = more.repeat(lengths.min - 1, lengths.max.map(|max| max - 1));
                Regex::sequence([item, more])
            }
        }
    }

    fn widths(&self, field: &Field<'_>) -> Vec<Bounds> {
        let share = character_count(&field.values) as f64 / self.characters as f64;
        counts::widths(&distinct(&field.values), share)
    }

    /// For each part in a chain of three or more numbers with one separator, the widths of those
    /// numbers that vary.
    fn siblings(&self, parts: &[Rc<Layout<'_>>]) -> Vec<Option<Bounds>> {
        let separator_at = |at: usize| match **parts.get(at)? {
            Layout::Literal(&[mark]) if is_separator(mark) && mark != ' ' => Some(mark),
            _ => None,
        };
        let number_at = |at: usize| number_in(parts.get(at)?);
        let mut siblings = vec![None; parts.len()];
        let mut start = 0;
        while start < parts.len() {
            let separator = separator_at(start + 1);
            let is_linked = |&at: &usize| {
                number_at(at).is_some()
                    && (at == start || (separator.is_some() && separator_at(at - 1) == separator))
            };
            let chain = Vec::from_iter((start..parts.len()).step_by(2).take_while(is_linked));
            let has_list = (chain.iter()).any(|&at| matches!(*parts[at], Layout::List { .. }));
            if chain.len() + usize::from(has_list) >= 3 {
                let fields = chain.iter().filter_map(|&at| number_at(at));
                let varying = fields.filter(|field| !self.widths(field)[0].is_fixed());
                let values = Vec::from_iter(varying.flat_map(|field| distinct(&field.values)));
                let share = character_count(&values) as f64 / self.characters as f64;
                let joint = counts::widths(&values, share).into_iter().reduce(Bounds::union);
                let joint = joint.filter(|_| !values.is_empty());
                chain.iter().for_each(|&at| siblings[at] = joint);
                start += 2 * chain.len() - 2;
            }
            start += 1;
        }
        siblings
    }

    fn field(&mut self, field: &Field<'_>, context: Context) -> Regex {
        let values = distinct(&field.values);
        let seen = Bounds::around(values.iter().map(|value| value.len()));
        match self.next_fit() {
            Fit::Usual if field.is_free => {
                let class = classes::for_free_text(&values, context.delimiter);
                run(&class, Bounds { min: 1, max: None })
            }
            Fit::Usual => self.usual_field(field, &values, context),
            Fit::Sizes => run(&classes::usual(&values), seen),
            Fit::Start => ranges::by_first_character(&values),
            Fit::Range => {
                ranges::of_numbers(&values).unwrap_or_else(|| run(&classes::seen(&values), seen))
            }
            Fit::Values => any_of(&values),
        }
    }

    fn usual_field(&self, field: &Field<'_>, values: &[Text<'_>], context: Context) -> Regex {
        let mut widths = self.widths(field);
        if let (Some(siblings), [own]) = (context.siblings, &mut widths[..]) {
            let is_unproven = own.min == 1 || 4 * values.len() <= self.examples.max(4);
            let is_like_them = own.min <= siblings.max.unwrap_or(3) && !counts::is_padded(values);
            if !own.is_fixed() {
                *own = siblings;
            } else if is_unproven && is_like_them {
                *own = own.union(siblings);
            }
        }
        let class = match (values, &widths[..]) {
            ([only @ [_]], [own]) if own.is_fixed() && self.examples >= EVIDENCE_FOR_DIGIT => {
                return literal(only);
            }
            (_, [own]) if own.max.is_none() => classes::for_name(values),
            _ => classes::usual(values),
        };
        Regex::choice(widths.into_iter().map(|widths| run(&class, widths)))
    }
}
