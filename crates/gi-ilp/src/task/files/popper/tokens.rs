//! The tokens of an answer-set program, which is what Popper's `bias.pl` is.

use crate::task::TaskError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Variable(&'a str),
    Number(i64),
    /// Punctuation, an operator, or a directive with its `#`.
    Sign(&'a str),
}

/// The tokens before one full stop.
#[derive(Debug)]
pub(super) struct Sentence<'a> {
    pub line: usize,
    pub tokens: Vec<Token<'a>>,
}

const PAIRS: [&str; 7] = [":-", ":~", "..", "!=", "<=", ">=", "=="];

pub(super) fn sentences(text: &str) -> Result<Vec<Sentence<'_>>, TaskError> {
    let mut sentences = Vec::new();
    let mut open: Option<Sentence<'_>> = None;
    let mut rest = text;
    let mut line = 1;
    while !rest.is_empty() {
        let (token, len) = next_token(rest).map_err(|cause| fault(line, cause))?;
        match token {
            Some(Token::Sign(".")) => sentences.extend(open.take()),
            Some(token) => {
                let tokens = Vec::new();
                let sentence = open.get_or_insert(Sentence { line, tokens });
                sentence.tokens.push(token);
            }
            None => {}
        }
        let taken = &rest[..len];
        line += taken.matches(['\n', '\r']).count() - taken.matches("\r\n").count();
        rest = &rest[len..];
    }
    match open {
        Some(sentence) => Err(fault(sentence.line, "expected a full stop")),
        None => Ok(sentences),
    }
}

pub(super) fn fault(line: usize, cause: impl Into<String>) -> TaskError {
    TaskError::Format {
        line,
        cause: cause.into(),
    }
}

/// The token that `text` starts with, or `None` for layout, and its length in bytes.
fn next_token(text: &str) -> Result<(Option<Token<'_>>, usize), &'static str> {
    const UNCLOSED: &str = "this comment is never closed";
    let span = |from: usize, keep: fn(char) -> bool| {
        let end = text[from..].find(|next| !keep(next));
        end.map_or(text.len(), |end| from + end)
    };
    let word = |from| span(from, |next| next.is_alphanumeric() || next == '_');
    let through = |close: &str| text[2..].find(close).map(|at| 2 + at + close.len());
    let first = text.chars().next().unwrap_or(' ');
    Ok(match first {
        _ if first.is_whitespace() => (None, span(0, char::is_whitespace)),
        '%' if text.starts_with("%*") => (None, through("*%").ok_or(UNCLOSED)?),
        '/' if text.starts_with("/*") => (None, through("*/").ok_or(UNCLOSED)?),
        '%' => (None, span(0, |next| next != '\n' && next != '\r')),
        '#' if text.starts_with("#script") => {
            let end = through("#end").ok_or("this script has no `#end.`")?;
            (Some(Token::Sign("#script")), end)
        }
        '#' => (Some(Token::Sign(&text[..word(1)])), word(1)),
        '"' | '\'' => {
            let len = text[1..].find(first).ok_or("this quote is never closed")?;
            (Some(Token::Name(&text[1..=len])), len + 2)
        }
        '0'..='9' => {
            let len = span(0, |next| next.is_ascii_digit());
            let number = text[..len].parse().or(Err("this number is too large"))?;
            (Some(Token::Number(number)), len)
        }
        _ if first == '_' || first.is_uppercase() => {
            let len = word(first.len_utf8());
            (Some(Token::Variable(&text[..len])), len)
        }
        _ if first.is_alphabetic() => (Some(Token::Name(&text[..word(0)])), word(0)),
        _ => {
            let pair = PAIRS.iter().find(|pair| text.starts_with(**pair));
            let len = pair.map_or(first.len_utf8(), |pair| pair.len());
            (Some(Token::Sign(&text[..len])), len)
        }
    })
}
