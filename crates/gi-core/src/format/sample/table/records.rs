//! The records of a table, as they stream by.

use std::io::{self, Read};

use csv::StringRecord;

use super::layout::{Layout, dialect, unpadded};
use crate::format::sample::split::most;
use crate::format::{ParseError, ParseErrorKind};
use crate::text;

const BUFFER_BYTES: usize = 1 << 16;
/// A record that is put after the last one. A quote that is never closed swallows it.
const END_MARK: &str = "\0";

/// Takes a record, and its first line.
pub type Visit<'a> = &'a mut dyn FnMut(&StringRecord, usize) -> Result<(), ParseError>;

/// Calls `visit` with each record of data in `text`, and its first line.
pub fn for_each(
    text: &mut dyn Read,
    layout: &Layout,
    mut visit: impl FnMut(&StringRecord, usize) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let end = format!("\n{END_MARK}\n");
    let mut records = dialect(layout.delimiter)
        .buffer_capacity(BUFFER_BYTES)
        .from_reader(text.chain(end.as_bytes()));
    let mut record = StringRecord::new();
    let mut next_line = 1;
    for count in 1usize.. {
        let outcome = records.read_record(&mut record);
        let last_line = records.position().line() as usize - 1;
        match outcome.map_err(csv::Error::into_kind) {
            Err(csv::ErrorKind::Io(error)) => return Err(unreadable(error)),
            Err(_) => return Err(ParseErrorKind::Invalid(text::NOT_TEXT.into()).at(last_line)),
            Ok(true) if record.as_slice() == END_MARK => break,
            Ok(true) if !record.as_slice().trim_end().ends_with(END_MARK) => {}
            Ok(_) => return Err(ParseErrorKind::unexpected("a closing quote", None).at(next_line)),
        }
        let mut line = last_line;
        if last_line > next_line && record.as_slice().contains('\n') {
            line = line.saturating_sub(record.as_slice().matches('\n').count());
            if has_swallowed_rows(&record, layout) {
                let cause = format!(
                    "a stray quote joins the rows from here to line {last_line} into one cell"
                );
                return Err(ParseErrorKind::Invalid(cause).at(line));
            }
        }
        next_line = last_line + 1;
        if count > layout.skipped && is_data(&record, layout) {
            if record.len() > layout.width
                && record
                    .iter()
                    .skip(layout.width)
                    .any(|cell| !cell.trim().is_empty())
            {
                let model = if layout.skipped > 0 {
                    "the header has"
                } else {
                    "most have"
                };
                let cause = format!(
                    "the row has {} cells, but {model} {}",
                    record.len(),
                    layout.width
                );
                return Err(ParseErrorKind::Invalid(cause).at(line));
            }
            visit(&record, line)?;
        }
    }
    Ok(())
}

/// Whether the lines of a record would each make a row, were it not for the quotes around them.
fn has_swallowed_rows(record: &StringRecord, layout: &Layout) -> bool {
    let delimiter = char::from(layout.delimiter);
    let text = Vec::from_iter(record).join(delimiter.encode_utf8(&mut [0; 4]));
    are_rows(&text, delimiter, layout.width)
}

/// Whether most lines of `text` have `width` cells.
pub fn are_rows(text: &str, delimiter: char, width: usize) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    most(lines, |line| line.split(delimiter).count() == width)
}

/// Blank rows and comments are no data, nor are the headers of tables that were put end to end.
#[inline]
fn is_data(record: &StringRecord, layout: &Layout) -> bool {
    let mut cells = record.iter().map(str::trim);
    let first = record.get(0).unwrap_or_default();
    let is_blank =
        !first.starts_with(|c: char| c.is_ascii_graphic()) && cells.clone().all(str::is_empty);
    let is_comment = record.len() == 1 && first.starts_with("# ");
    let is_header = record.len() == layout.headings.len()
        && layout.width > 1
        && layout
            .headings
            .iter()
            .all(|heading| cells.next() == Some(heading));
    !(is_blank || is_comment || is_header)
}

/// The text of a role's columns in `record`, if the role has any. It is empty if all of them are.
#[inline]
pub fn cell<'a>(
    record: &'a StringRecord,
    columns: &[usize],
    glue: &str,
    joined: &'a mut String,
) -> Option<&'a str> {
    let text = |&column: &usize| unpadded(record.get(column).unwrap_or_default());
    match columns {
        [] => None,
        [only] => Some(text(only)),
        _ => {
            joined.clear();
            if columns.iter().any(|column| !text(column).is_empty()) {
                columns
                    .iter()
                    .for_each(|column| joined.extend([text(column), glue]));
            }
            Some(joined.strip_suffix(glue).unwrap_or_default())
        }
    }
}

pub fn unreadable(error: io::Error) -> ParseError {
    ParseErrorKind::Unreadable(error.to_string()).at(None)
}
