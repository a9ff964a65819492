//! Writing an expression down, with `+`, `?`, `{n}` and classes where they are shorter.

use super::expression::{Expression, Shape};

/// How tightly some text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Sequence,
    Atom,
}

pub fn anchored(expression: &Expression) -> String {
    format!("^{}$", print(expression, Binding::Sequence))
}

/// `expression`, in a group unless it binds as tightly as is `needed`.
fn print(expression: &Expression, needed: Binding) -> String {
    let (text, binding) = match expression.shape() {
        Shape::Text(text) => (
            text.chars().map(escape).collect(),
            if only_char(expression).is_some() {
                Binding::Atom
            } else {
                Binding::Sequence
            },
        ),
        Shape::Sequence(parts) => (sequence(parts), Binding::Sequence),
        Shape::Choice(alternatives) => choice(alternatives),
        Shape::Star(inner) => (print(inner, Binding::Atom) + "*", Binding::Sequence),
    };
    group((text, binding), needed)
}

fn group((text, binding): (String, Binding), needed: Binding) -> String {
    if binding < needed {
        format!("(?:{text})")
    } else {
        text
    }
}

fn escape(character: char) -> String {
    if regex_syntax::is_meta_character(character) {
        format!("\\{character}")
    } else if character.is_control()
        || (character.is_whitespace() && character != ' ')
        || character == '\u{feff}'
    {
        format!("\\x{{{:x}}}", u32::from(character))
    } else {
        character.to_string()
    }
}

fn only_char(expression: &Expression) -> Option<char> {
    let Shape::Text(text) = expression.shape() else {
        return None;
    };
    text.parse().ok()
}

fn sequence(parts: &[Expression]) -> String {
    let mut text = String::new();
    let mut plain_from = 0;
    let mut at = 0;
    while let Some(part) = parts.get(at) {
        at += 1;
        let Shape::Star(inner) = part.shape() else {
            continue;
        };
        let before = &parts[plain_from..at - 1];
        let body = inner.parts();
        if let Some(plain) = before.strip_suffix(body) {
            text += &runs(plain);
        } else if parts[at..].starts_with(body) {
            text += &runs(before);
            at += body.len();
        } else {
            continue;
        }
        text += &(print(inner, Binding::Atom) + "+");
        plain_from = at;
    }
    text + &runs(&parts[plain_from..])
}

fn runs(parts: &[Expression]) -> String {
    let run = |run: &[Expression]| {
        let once = print(&run[0], Binding::Sequence);
        let counted =
            (run.len() > 1).then(|| format!("{}{{{}}}", print(&run[0], Binding::Atom), run.len()));
        counted
            .filter(|counted| counted.len() < once.len() * run.len())
            .unwrap_or_else(|| once.repeat(run.len()))
    };
    parts.chunk_by(|a, b| a == b).map(run).collect()
}

fn choice(alternatives: &[Expression]) -> (String, Binding) {
    let characters: Vec<char> = alternatives.iter().filter_map(only_char).collect();
    let longer: Vec<_> = alternatives
        .iter()
        .filter(|part| !part.is_empty_string() && only_char(part).is_none())
        .collect();
    let is_optional = characters.len() + longer.len() < alternatives.len();
    let required = match longer[..] {
        [] => (class(&characters), Binding::Atom),
        [only] if characters.is_empty() => (print(only, Binding::Atom), Binding::Atom),
        _ => {
            let class = (!characters.is_empty()).then(|| class(&characters));
            let texts = class
                .into_iter()
                .chain(longer.into_iter().map(|part| print(part, Binding::Choice)));
            (Vec::from_iter(texts).join("|"), Binding::Choice)
        }
    };
    if is_optional {
        (group(required, Binding::Atom) + "?", Binding::Sequence)
    } else {
        required
    }
}

/// One of some sorted characters.
fn class(characters: &[char]) -> String {
    let range = |range: &[char]| match *range {
        [first, _, _, .., last] => format!("{}-{}", escape(first), escape(last)),
        _ => range.iter().copied().map(escape).collect(),
    };
    let ranges: String = characters
        .chunk_by(|&a, &b| u32::from(a) + 1 == u32::from(b))
        .map(range)
        .collect();
    if characters.len() == 1 {
        ranges
    } else {
        format!("[{ranges}]")
    }
}
