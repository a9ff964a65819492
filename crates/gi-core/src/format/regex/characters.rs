//! Writing characters and classes, which is where engines differ most.

use std::ops::RangeInclusive;

use super::dialect::RegexDialect;

/// Matches nothing in any engine: no string starts after a character.
const NOTHING: &str = "a^";
/// `grep` refuses a range beyond ASCII in `C.UTF-8`, so the portable text spells one out if it has
/// at most this many characters.
const MAX_SPELLED_OUT: usize = 128;

/// How tightly some text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    Sequence,
    Atom,
}

/// Whether the portable text of this range is one that `grep -E` reads rightly.
pub fn is_portable(range: &RangeInclusive<char>) -> bool {
    !is_too_long(range) && !range.clone().any(needs_code)
}

fn is_too_long(range: &RangeInclusive<char>) -> bool {
    !range.end().is_ascii() && range.clone().count() > MAX_SPELLED_OUT
}

/// Whether it would end the line, or act on a terminal.
fn needs_code(character: char) -> bool {
    character.is_control() && character != '\t'
}

/// JavaScript without the flag `u` sees two characters in it.
fn is_astral(character: char) -> bool {
    character.len_utf16() > 1
}

fn plain(character: char, dialect: RegexDialect) -> String {
    match character {
        _ if dialect == RegexDialect::Grep => character.into(),
        '\t' if dialect != RegexDialect::Portable => r"\t".into(),
        '\n' => r"\n".into(),
        '\r' => r"\r".into(),
        '/' if dialect == RegexDialect::JavaScript => r"\/".into(),
        '\u{2028}' | '\u{2029}' if dialect == RegexDialect::JavaScript => {
            format!(r"\u{:x}", u32::from(character))
        }
        _ if needs_code(character) => format!(r"\x{:02x}", u32::from(character)),
        _ => character.into(),
    }
}

fn single(character: char, dialect: RegexDialect) -> (String, Binding) {
    match character {
        _ if r"\.+*?()[]{}|^$".contains(character) => (format!("\\{character}"), Binding::Atom),
        _ if is_astral(character) && dialect == RegexDialect::Portable => {
            (character.into(), Binding::Sequence)
        }
        _ => (plain(character, dialect), Binding::Atom),
    }
}

/// One of the characters in `ranges`.
pub fn class(ranges: &[RangeInclusive<char>], dialect: RegexDialect) -> (String, Binding) {
    if let [only] = ranges
        && only.start() == only.end()
        && *only.start() != '\n'
    {
        return single(*only.start(), dialect);
    }
    let mut brackets = Brackets {
        dialect,
        spans: Vec::new(),
        outside: Vec::new(),
    };
    ranges.iter().for_each(|range| brackets.add(range.clone()));
    let mut alternatives = Vec::from_iter(brackets.text());
    let outside = brackets.outside.iter();
    alternatives.extend(outside.map(|&character| single(character, dialect)));
    match alternatives.len() {
        0 => (NOTHING.into(), Binding::Sequence),
        1 => alternatives.remove(0),
        _ => {
            let texts = Vec::from_iter(alternatives.into_iter().map(|(text, _)| text));
            (texts.join("|"), Binding::Choice)
        }
    }
}

struct Brackets {
    dialect: RegexDialect,
    /// The first and last characters of ranges, which are equal for a single one.
    spans: Vec<(char, char)>,
    /// The characters that have to be alternatives to the brackets.
    outside: Vec<char>,
}

impl Brackets {
    fn add(&mut self, mut range: RangeInclusive<char>) {
        if self.dialect == RegexDialect::Grep {
            // No line holds a newline, and grep would take it for the end of the expression.
            let members = range.filter(|&character| character != '\n');
            return members.for_each(|character| self.add_one(character));
        }
        if self.dialect == RegexDialect::Portable && !range.end().is_ascii() && !is_too_long(&range)
        {
            return range.for_each(|character| self.add_one(character));
        }
        // `[./0-9]` is easier to read than `[.-9]`.
        if ('+'..='0').contains(range.start()) && ('9'..='@').contains(range.end()) {
            self.spans.push(('0', '9'));
            let marks = range.filter(|character| !character.is_ascii_digit());
            return marks.for_each(|mark| self.add_one(mark));
        }
        // Engines disagree on a range that starts or ends with one of these.
        while !range.is_empty() && r"[\]-".contains(*range.start()) {
            range.next().into_iter().for_each(|end| self.add_one(end));
        }
        while !range.is_empty() && "[]-".contains(*range.end()) {
            let end = range.next_back();
            end.into_iter().for_each(|end| self.add_one(end));
        }
        if range.clone().count() > 3 {
            self.spans.push(range.into_inner());
        } else {
            range.for_each(|character| self.add_one(character));
        }
    }

    fn add_one(&mut self, character: char) {
        let fits = match character {
            // No way to write a bracket between brackets suits both grep and the others.
            '[' | ']' => !self.dialect.is_for_grep(),
            _ => !is_astral(character) || self.dialect != RegexDialect::Portable,
        };
        if fits {
            self.spans.push((character, character));
        } else {
            self.outside.push(character);
        }
    }

    fn text(&mut self) -> Option<(String, Binding)> {
        // A caret must not come first, and a hyphen must come last.
        self.spans
            .sort_by_key(|&(first, _)| (first == '-', !first.is_alphanumeric(), first));
        match self.spans[..] {
            [] => return None,
            [(first, last)] if first == last => return Some(single(first, self.dialect)),
            [('^', '^'), ('-', '-')] => return Some(("[-^]".into(), Binding::Atom)),
            [('^', last), ..] => {
                self.spans[0] = ('^', '^');
                if last != '^' {
                    self.spans.insert(1, ('_', last));
                }
                self.spans.swap(0, 1);
            }
            _ => {}
        }
        // To grep, an escaped backslash is a backslash twice, which does no harm.
        let member = |character: char| match character {
            '[' | '\\' | ']' => format!("\\{character}"),
            _ => plain(character, self.dialect),
        };
        let span = |&(first, last): &(char, char)| {
            if first == last {
                member(first)
            } else {
                format!("{}-{}", member(first), member(last))
            }
        };
        let members: String = self.spans.iter().map(span).collect();
        Some((format!("[{members}]"), Binding::Atom))
    }
}
