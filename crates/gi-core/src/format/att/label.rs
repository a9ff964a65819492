//! From the name of a symbol to a label, and back.

use std::borrow::Cow;

/// The label that reads nothing in foma and HFST, and in the symbol table that we give OpenFst.
pub const EPSILON: &str = "@0@";
/// The label that reads nothing among OpenFst's numbers. To foma and HFST it is a symbol.
pub const ZERO: &str = "0";
/// How version 0.1.0 wrote the symbol `0`.
pub const ESCAPED_ZERO: &str = "\\u{30}";

const HFST_ESCAPES: [(&str, &str); 3] = [("@_SPACE_@", " "), ("@_TAB_@", "\t"), ("@_COLON_@", ":")];

/// Whether `label` is one of the usual names of epsilon.
pub fn is_epsilon(label: &str) -> bool {
    matches!(
        label,
        EPSILON | "<eps>" | "<epsilon>" | "@_EPSILON_SYMBOL_@" | "ε"
    )
}

/// Whether foma and HFST take `label` for a wildcard, or for a flag diacritic such as `@P.x.y@`.
pub fn is_operator(label: &str) -> bool {
    matches!(label, "@_IDENTITY_SYMBOL_@" | "@_UNKNOWN_SYMBOL_@")
        || matches!(label.as_bytes(), [b'@', kind, b'.', .., b'@'] if b"PNRDCUE".contains(kind))
}

/// A label for `name`. A blank is written as HFST has it, and what else would be misread as `\u{hex}`.
pub fn escape(name: &str) -> String {
    if name.is_empty() {
        return "\\u{}".to_owned();
    }
    let escaped = name.char_indices().map(|(at, character)| {
        let is_reserved = (at == 0 && (is_epsilon(name) || is_operator(name)))
            || name[at..].starts_with("\\u{")
            || name[at..].starts_with("@_");
        if character == ' ' {
            HFST_ESCAPES[0].0.to_owned()
        } else if is_reserved || character.is_whitespace() || character.is_control() {
            character.escape_unicode().to_string()
        } else {
            character.to_string()
        }
    });
    escaped.collect()
}

/// The name that `label` stands for.
pub fn unescape(label: &str) -> Cow<'_, str> {
    if !label.contains(['\\', '@']) {
        return Cow::Borrowed(label);
    }
    let mut name = String::new();
    let mut rest = label;
    while let Some(first) = rest.chars().next() {
        let is_next = |(escape, _): &&(&str, &str)| rest.starts_with(escape);
        if let Some((escape, text)) = HFST_ESCAPES.iter().find(is_next) {
            name += text;
            rest = &rest[escape.len()..];
        } else if let Some((character, after)) = code_point(rest) {
            name.extend(character);
            rest = after;
        } else {
            name.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    Cow::Owned(name)
}

/// The character of the `\u{hex}` that starts `text`, and what follows. `\u{}` has none.
fn code_point(text: &str) -> Option<(Option<char>, &str)> {
    let body = text.strip_prefix("\\u{")?;
    let (digits, rest) = body.split_at(body.bytes().take_while(u8::is_ascii_hexdigit).count());
    let rest = rest.strip_prefix('}')?;
    if digits.is_empty() {
        return Some((None, rest));
    }
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    Some((Some(character), rest))
}
