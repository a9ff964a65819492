//! Rows that are a string and perhaps a label, from lines or from the cells of a table.

use super::label::LabelColumn;
use super::rows::fields;
use super::split::{Split, items};
use super::vocabulary::is_label;
use super::{SampleFile, SampleFormat, SampleReader, accents};
use crate::SampleBuilder;
use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};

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

    /// Whether it has the form of a comment.
    #[inline]
    pub fn is_remark(&self) -> bool {
        self.label.is_none() && self.string.trim_end().starts_with("# ")
    }
}

/// The rows of a file in the format chars or tokens.
pub fn of_lines(text: &str) -> impl Iterator<Item = StringRow<'_>> + Clone {
    lines(text).map(|(line, text)| StringRow::of_line(line, text))
}

pub fn read<'a>(
    rows: impl Iterator<Item = StringRow<'a>>,
    split: Split,
    format: SampleFormat,
    reader: &SampleReader,
) -> Result<SampleFile, ParseError> {
    let known = reader.alphabet.as_ref();
    let mut builder = SampleBuilder::new();
    let mut labels = LabelColumn::default();
    for StringRow {
        line,
        string,
        label,
    } in rows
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
        };
        pushed.map_err(|limit| ParseErrorKind::from(limit).at(line))?;
    }
    labels.apply(builder.build(), format, reader)
}
