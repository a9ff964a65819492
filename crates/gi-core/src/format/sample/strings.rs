//! Rows that are a string and perhaps a label, from lines or from the cells of a table.

use std::cell::LazyCell;

use super::label::LabelColumn;
use super::rows::fields;
use super::split::{Split, has_blank, items};
use super::vocabulary::is_label;
use super::{SampleFile, SampleFormat, SampleReader, accents, arrows};
use crate::SampleBuilder;
use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};

const EMPTY_MARKS: [&str; 2] = ["ε", "λ"];

#[derive(Clone, Copy)]
pub struct StringRow<'a> {
    pub line: usize,
    pub string: &'a str,
    pub label: Option<&'a str>,
}

impl<'a> StringRow<'a> {
    /// Parts a line at its last tab. Empty cells after the label are dropped.
    #[inline]
    pub fn of_line(line: usize, text: &'a str) -> Self {
        let row = text.trim_end();
        let (string, label) = match memchr::memrchr(b'\t', row.as_bytes()) {
            Some(tab) => (&row[..tab], Some(row[tab..].trim_start())),
            None => (text.trim_end_matches('\t'), None),
        };
        Self {
            line,
            string,
            label,
        }
    }

    /// Whether it has the form of a comment. The first line may be freer, as `#my strings` is.
    #[inline]
    pub fn is_remark(&self) -> bool {
        let is_title = || self.line == 1 && self.string.starts_with('#') && has_blank(self.string);
        self.label.is_none() && (self.string.trim_end().starts_with("# ") || is_title())
    }
}

/// The rows of a file in the format chars or tokens.
pub fn of_lines(text: &str) -> impl Iterator<Item = StringRow<'_>> + Clone {
    lines(text).map(|(line, text)| StringRow::of_line(line, text))
}

/// Whether a row that is only `ε` or `λ` is the empty string, as in textbooks. It is not among other
/// Greek, for a model that knows the letter, or in a format that the user named.
fn has_empty_marks<'a>(rows: impl Iterator<Item = StringRow<'a>>, reader: &SampleReader) -> bool {
    let mut others = rows
        .map(|row| row.string.trim())
        .filter(|string| !EMPTY_MARKS.contains(string));
    reader.format.is_none()
        && !EMPTY_MARKS.iter().any(|mark| reader.has_symbol(mark))
        && !others.any(|string| string.contains(|c| ('α'..='ω').contains(&c)))
}

pub fn read<'a>(
    rows: impl Iterator<Item = StringRow<'a>> + Clone,
    split: Split,
    format: SampleFormat,
    reader: &SampleReader,
) -> Result<SampleFile, ParseError> {
    let known = reader.alphabet.as_ref();
    let mut builder = SampleBuilder::new();
    let mut labels = LabelColumn::default();
    let marks_empty = LazyCell::new(|| has_empty_marks(rows.clone(), reader));
    for StringRow {
        line,
        string,
        label,
    } in rows.clone()
    {
        // With more tabs, the last field is likelier a symbol than a class.
        if let Some(label) = label
            && !is_label(label)
            && string.trim().contains('\t')
        {
            return Err(
                ParseErrorKind::unexpected("a label after the last tab", Some(label)).at(line),
            );
        }
        labels.push(label, line);
        let is_empty = EMPTY_MARKS.contains(&string.trim()) && *marks_empty;
        let string = if is_empty { "" } else { string };
        let pushed = match split {
            Split::Chars => {
                builder.push_chars(&accents::characters(string.trim(), known), None, line)
            }
            Split::PaddedChars => {
                builder.push_chars(&accents::characters(string, known), None, line)
            }
            Split::Tokens => builder
                .push_fields(string, fields(string), None, line)
                .map(drop),
            Split::List => builder.push_line(items(string), None, line).map(drop),
            Split::Arrows(arrow) => builder
                .push_line(arrows::names(string, arrow), None, line)
                .map(drop),
        };
        pushed.map_err(|limit| ParseErrorKind::from(limit).at(line))?;
    }
    labels.apply(builder.build(), format, reader)
}
