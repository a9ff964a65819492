//! The tokens of Prolog text.

use std::fmt::Display;

use super::{Float, Term};

/// Where and why Prolog text could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {}", .0.line, .0.column, .0.cause)]
pub struct ParseError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    line: usize,
    column: usize,
    cause: String,
}

impl ParseError {
    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// What is wrong there.
    pub fn message(&self) -> &str {
        &self.0.cause
    }
}

/// The most characters of the text that an error shows.
const QUOTED_CHARACTERS: usize = 20;

/// Which ASCII bytes go on an unquoted name.
const WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

pub(super) fn is_symbol(byte: u8) -> bool {
    b"+-*/\\^<>=~:.?@#&$".contains(&byte)
}

/// A position in a text, always on a character boundary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The byte `ahead` of here, or 0 past the end.
    #[inline]
    pub(crate) fn peek(&self, ahead: usize) -> u8 {
        self.text
            .as_bytes()
            .get(self.at + ahead)
            .copied()
            .unwrap_or(0)
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Steps over `byte`, which is ASCII, if it comes next.
    #[inline]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek(0) == byte;
        self.at += usize::from(found);
        found
    }

    pub(super) fn next_char(&mut self) -> Option<char> {
        self.rest()
            .chars()
            .next()
            .inspect(|next| self.at += next.len_utf8())
    }

    /// Steps over `len` bytes, which are whole characters.
    #[inline]
    pub(crate) fn skip(&mut self, len: usize) {
        self.at += len;
    }

    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> &'a str {
        self.at += len;
        &self.text[self.at - len..self.at]
    }

    #[inline]
    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text.as_bytes()[self.at..];
        self.take(
            rest.iter()
                .position(|&byte| !keep(byte))
                .unwrap_or(rest.len()),
        )
    }

    /// Skips blanks and comments. A comment that is never closed is left for the parser to refuse.
    #[inline]
    pub(crate) fn skip_layout(&mut self) {
        loop {
            match self.peek(0) {
                b' ' | b'\t'..=b'\r' => self.at += 1,
                b'%' | b'/' | 0x80.. if self.skip_rare_layout() => {}
                _ => return,
            }
        }
    }

    fn skip_rare_layout(&mut self) -> bool {
        let rest = self.rest();
        let len = if rest.starts_with('%') {
            Some(rest.find(['\n', '\r']).unwrap_or(rest.len()))
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map(|end| end + 4)
        } else {
            rest.chars()
                .next()
                .filter(|next| next.is_whitespace())
                .map(char::len_utf8)
        };
        if let Some(len) = len {
            self.at += len;
        }
        len.is_some()
    }

    /// Whether a full stop that ends a clause comes next.
    pub(crate) fn at_full_stop(&self) -> bool {
        // `p(a).q(b).` is no standard Prolog, but it can mean only one thing.
        self.peek(0) == b'.' && (!is_symbol(self.peek(1)) || self.rest().starts_with("./*"))
    }

    /// The text between `earlier` and here.
    pub(super) fn since(&self, earlier: &Self) -> &'a str {
        &self.text[earlier.at..self.at]
    }

    /// Letters, digits and underscores.
    #[inline]
    pub(crate) fn word(&mut self) -> &'a str {
        let start = self.at;
        let word = self.take_while(|byte| WORD[usize::from(byte)]);
        if self.peek(0).is_ascii() {
            return word;
        }
        let rest = self.rest();
        self.at += rest
            .find(|next: char| !next.is_alphanumeric() && next != '_')
            .unwrap_or(rest.len());
        &self.text[start..self.at]
    }

    /// The bytes and length of the word that comes next, if it has one to seven ASCII characters.
    /// It has no branch on the length, which varies too much to be predicted.
    #[inline]
    pub(crate) fn short_word(&self) -> Option<(u64, usize)> {
        const EACH: u64 = u64::MAX / 255;
        let bytes = u64::from_le_bytes(*self.text.as_bytes()[self.at..].first_chunk()?);
        let ascii = bytes & (EACH * 0x7f);
        // A byte's top bit says whether it lies in the range.
        let within = |bytes: u64, low: u8, high: u8| {
            (bytes + EACH * u64::from(0x80 - low)) & !(bytes + EACH * u64::from(0x7f - high))
        };
        let word = within(ascii, b'0', b'9')
            | within(ascii | (EACH * 0x20), b'a', b'z')
            | within(ascii, b'_', b'_');
        let len = (!word & (EACH * 0x80)).trailing_zeros() as usize / 8;
        let plain = bytes & (EACH * 0x80) == 0 && (1..8).contains(&len);
        plain.then(|| (bytes & ((1 << (8 * len)) - 1), len))
    }

    /// A run of symbol characters, such as `=<`.
    pub(crate) fn symbols(&mut self) -> &'a str {
        self.take_while(is_symbol)
    }

    /// A number that starts here, with a digit or a minus sign.
    pub(crate) fn number(&mut self) -> Result<Term, ParseError> {
        let start = *self;
        let sign = if self.eat(b'-') { -1 } else { 1 };
        let radix = match (self.peek(0), self.peek(1)) {
            (b'0', b'\'') => return Ok(Term::Int(sign * self.character_code()?)),
            (b'0', b'x') => 16,
            (b'0', b'o') => 8,
            (b'0', b'b') => 2,
            _ => 10,
        };
        if radix != 10 {
            self.at += 2;
            let number =
                i64::from_str_radix(self.word(), radix).map_err(|error| start.error(error))?;
            return Ok(Term::Int(sign * number));
        }
        self.take_while(|byte| byte.is_ascii_digit());
        while self.peek(0) == b'_' && self.peek(1).is_ascii_digit() {
            self.digits_after(1);
        }
        let integer_end = self.at;
        if self.peek(0) == b'.' {
            self.digits_after(1);
        }
        if matches!(self.peek(0), b'e' | b'E') {
            self.digits_after(1 + usize::from(matches!(self.peek(1), b'+' | b'-')));
        }
        let text = &self.text[start.at..self.at];
        let number = if self.at == integer_end {
            let ungrouped = || text.replace('_', "").parse();
            text.parse().or_else(|_| ungrouped()).ok().map(Term::Int)
        } else {
            text.parse().ok().and_then(Float::new).map(Term::Float)
        };
        number.ok_or_else(|| {
            start.error("the number does not fit in 64 bits; quote it to make it a name")
        })
    }

    fn digits_after(&mut self, prefix: usize) {
        if self.peek(prefix).is_ascii_digit() {
            self.at += prefix;
            self.take_while(|byte| byte.is_ascii_digit());
        }
    }

    fn character_code(&mut self) -> Result<i64, ParseError> {
        self.at += 2;
        let character = match self.next_char() {
            Some('\\') => self.escape()?,
            Some('\'') if self.eat(b'\'') => Some('\''),
            other => other,
        };
        character
            .map(|character| u32::from(character).into())
            .ok_or_else(|| self.expected("a character"))
    }

    /// The text between the quote that starts here and its partner.
    pub(super) fn quoted(&mut self) -> Result<String, ParseError> {
        let start = *self;
        let quote = self.peek(0);
        self.at += 1;
        let mut text = String::new();
        loop {
            match self.next_char() {
                None | Some('\n') => {
                    return Err(start.error("this quote is not closed on its line"));
                }
                Some('\\') => text.extend(self.escape()?),
                Some(next) if next == char::from(quote) && !self.eat(quote) => return Ok(text),
                Some(next) => text.push(next),
            }
        }
    }

    /// What follows a backslash: a character, or nothing for a continued line.
    fn escape(&mut self) -> Result<Option<char>, ParseError> {
        let start = *self;
        let code = |digits: &str, radix| {
            u32::from_str_radix(digits, radix)
                .ok()
                .and_then(char::from_u32)
        };
        let character = match self.next_char() {
            Some('\n') => return Ok(None),
            Some('\r') if self.eat(b'\n') => return Ok(None),
            Some(same @ ('\\' | '\'' | '"' | '`')) => Some(same),
            Some(letter @ ('u' | 'U')) => {
                let digits = self.rest().get(..if letter == 'u' { 4 } else { 8 });
                digits.and_then(|digits| code(self.take(digits.len()), 16))
            }
            Some(first @ ('x' | '0'..='7')) => {
                let radix = if first == 'x' { 16 } else { 8 };
                self.at -= usize::from(radix == 8);
                let digits = self.take_while(|byte| char::from(byte).is_digit(radix));
                self.eat(b'\\');
                code(digits, radix)
            }
            Some(letter) => {
                let mut known = "ntrabfves"
                    .chars()
                    .zip("\n\t\r\x07\x08\x0c\x0b\x1b ".chars());
                known
                    .find(|&(name, _)| name == letter)
                    .map(|(_, character)| character)
            }
            None => None,
        };
        character
            .map(Some)
            .ok_or_else(|| start.error("unknown escape; a backslash is written `\\\\`"))
    }

    /// The line breaks between `earlier` and here.
    pub(super) fn lines_since(&self, earlier: &Self) -> usize {
        self.since(earlier)
            .bytes()
            .filter(|&byte| byte == b'\n')
            .count()
    }

    pub(super) fn error(&self, cause: impl Display) -> ParseError {
        let line = 1 + self.lines_since(&Self::new(self.text));
        let column = 1 + self.text[..self.at]
            .chars()
            .rev()
            .take_while(|&previous| previous != '\n')
            .count();
        ParseError(Box::new(Fault {
            line,
            column,
            cause: cause.to_string(),
        }))
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        let found: String = self
            .rest()
            .chars()
            .take_while(|next| !next.is_whitespace())
            .take(QUOTED_CHARACTERS)
            .collect();
        if found.starts_with("/*") {
            self.error("this comment is never closed")
        } else if found.is_empty() {
            let end = Self {
                at: self.text[..self.at].trim_end().len(),
                ..*self
            };
            end.error(format_args!("expected {what}, found the end of the text"))
        } else {
            self.error(format_args!(
                "expected {what}, found `{}`",
                found.escape_debug()
            ))
        }
    }
}
