//! Text inside DOT's quotes. Graphviz gives meaning to backslashes and to HTML entities there.

use std::borrow::Cow;

use html_escape::NAMED_ENTITIES;

/// How far after an ampersand the semicolon of an entity is looked for.
const MAX_ENTITY_BYTES: usize = 10;

/// Escapes `text` so that Graphviz shows it as it is, and [`unescape`] gives it back.
pub fn escape(text: &str) -> String {
    let mut quoted = String::new();
    let last_semicolon = text.rfind(';');
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            // Readers that know no entities still get `a&b` right.
            '&' if last_semicolon > Some(at) => quoted += "&amp;",
            _ if character.is_control() => quoted += &format!("&#{};", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted
}

/// [`escape`] for a part of a label, which is read up to a `separator` and less the blanks around it.
pub fn escape_part(text: &str, separator: Option<char>) -> String {
    let escaped = escape(text);
    let is_outermost =
        |at: usize, character: char| at == 0 || at + character.len_utf8() == escaped.len();
    let written = escaped.char_indices().map(|(at, character)| {
        if Some(character) == separator
            || (character.is_whitespace() && is_outermost(at, character))
        {
            format!("&#{};", u32::from(character))
        } else {
            character.to_string()
        }
    });
    written.collect()
}

/// The text that stands between quotes as `raw`.
pub fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains(['\\', '&']) {
        return Cow::Borrowed(raw);
    }
    let mut text = String::new();
    let mut rest = raw;
    while let Some(first) = rest.chars().next() {
        let (character, length) = match rest.as_bytes() {
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (Some(char::from(*escaped)), 2),
            [b'\\', b'n', ..] => (Some('\n'), 2),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            _ => entity(rest).map_or((Some(first), first.len_utf8()), |(named, length)| {
                (Some(named), length)
            }),
        };
        text.extend(character);
        rest = &rest[length..];
    }
    Cow::Owned(text)
}

/// The character that `text` starts by naming, and the length of that name.
fn entity(text: &str) -> Option<(char, usize)> {
    let body = text.strip_prefix('&')?;
    let name = &body[..body
        .bytes()
        .take(MAX_ENTITY_BYTES)
        .position(|byte| byte == b';')?];
    let character = if let Some(number) = name.strip_prefix('#') {
        let code = match number.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16),
            None => number.parse(),
        };
        char::from_u32(code.ok()?)?
    } else {
        let found = NAMED_ENTITIES.binary_search_by_key(&name.as_bytes(), |entity| entity.0);
        NAMED_ENTITIES[found.ok()?].1.chars().next()?
    };
    Some((character, name.len() + 2))
}
