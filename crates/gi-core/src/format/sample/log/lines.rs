//! The lines of a stream.

use std::io::{BufRead, Read};

use crate::LimitError;
use crate::format::sample::table::unreadable;
use crate::format::{ParseError, ParseErrorKind};
use crate::text::NOT_TEXT;

/// The longest line of a log: 16 MiB.
pub const MAX_LINE_BYTES: usize = 1 << 24;

/// Calls `visit` with each line of `text` that is not blank, and its number.
pub fn for_each(
    text: &mut dyn BufRead,
    mut visit: impl FnMut(&str, usize) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let mut limited = text.take(MAX_LINE_BYTES as u64 + 1);
        if limited.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
            break;
        }
        check_length(bytes.len(), number)?;
        let line = as_text(&bytes, number)?.trim_end();
        if !line.is_empty() {
            visit(line, number)?;
        }
    }
    Ok(())
}

pub fn check_length(bytes: usize, line: usize) -> Result<(), ParseError> {
    LimitError::check("the line", bytes, MAX_LINE_BYTES, "bytes")
        .map_err(|limit| ParseErrorKind::from(limit).at(line))
}

/// Decoded `bytes`, which start on `line`, as text.
pub fn as_text(bytes: &[u8], line: usize) -> Result<&str, ParseError> {
    str::from_utf8(bytes).map_err(|error| {
        ParseErrorKind::Invalid(NOT_TEXT.into()).at(line + count(&bytes[..error.valid_up_to()]))
    })
}

/// The number of line ends.
pub fn count(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The lines of `start` that are not blank, trimmed.
pub fn filled(start: &str) -> impl Iterator<Item = &str> + Clone {
    start.lines().map(str::trim).filter(|line| !line.is_empty())
}
