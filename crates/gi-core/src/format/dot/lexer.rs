//! The tokens of DOT.

use std::borrow::Cow;

use crate::format::lines::count_line_ends;
use crate::format::{ParseError, ParseErrorKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a number or a keyword.
    Bare(&'a str),
    /// A quoted string, or an HTML string without tags, with its escapes.
    Text(Cow<'a, str>),
    /// An HTML string with tags.
    Markup(&'a str),
    /// An operator or a bracket.
    Mark(&'a str),
    End,
}

impl Token<'_> {
    pub fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self, Self::Bare(word) if word.eq_ignore_ascii_case(keyword))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Bare(text) | Self::Markup(text) | Self::Mark(text) => Some(text),
            Self::Text(text) => Some(text),
            Self::End => None,
        }
    }
}

pub struct Lexer<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    /// The next token and the line where it starts.
    pub fn next(&mut self) -> Result<(Token<'a>, usize), ParseError> {
        self.skip_blanks_and_comments()?;
        let line = self.line;
        let is_name = |character: char| {
            character.is_ascii_alphanumeric()
                || matches!(character, '_' | '.')
                || !(character.is_ascii() || character.is_whitespace())
        };
        let token = match self.rest.as_bytes() {
            [] => Token::End,
            [b'"', ..] => Token::Text(self.quoted()?),
            [b'<', ..] => self.html()?,
            [b'-', b'>' | b'-', ..] => Token::Mark(self.take_in_line(2)),
            [b'[' | b']' | b'=' | b',' | b';', ..] => Token::Mark(self.take_in_line(1)),
            _ => {
                let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
                match self.rest.len() - unsigned.trim_start_matches(is_name).len() {
                    0 => Token::Mark(self.take(1)),
                    length => Token::Bare(self.take_in_line(length)),
                }
            }
        };
        Ok((token, line))
    }

    #[inline]
    fn take_in_line(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a str {
        let taken = self.take_in_line(length);
        self.line += count_line_ends(taken);
        taken
    }

    fn unclosed(&self, closer: &'static str) -> ParseError {
        ParseErrorKind::unexpected(closer, None).at(self.line)
    }

    fn skip_blanks_and_comments(&mut self) -> Result<(), ParseError> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.take(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()))
                }
                [b'/', b'*', ..] => self.take(
                    self.rest[2..]
                        .find("*/")
                        .ok_or_else(|| self.unclosed("a closing */"))?
                        + 4,
                ),
                _ => return Ok(()),
            };
        }
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>, ParseError> {
        let mut escaped = true;
        let is_closer = |byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        };
        let end = self
            .rest
            .bytes()
            .position(is_closer)
            .ok_or_else(|| self.unclosed("a closing quote"))?;
        Ok(Cow::Borrowed(&self.take(end + 1)[1..end]))
    }

    fn html(&mut self) -> Result<Token<'a>, ParseError> {
        let mut depth = 0isize;
        let is_closer = |byte| {
            depth += isize::from(byte == b'<') - isize::from(byte == b'>');
            depth == 0
        };
        let end = self
            .rest
            .bytes()
            .position(is_closer)
            .ok_or_else(|| self.unclosed("a closing >"))?;
        let text = &self.take(end + 1)[1..end];
        Ok(if text.contains('<') {
            Token::Markup(text)
        } else {
            // A backslash escapes nothing here.
            Token::Text(text.replace('\\', "\\\\").into())
        })
    }
}
