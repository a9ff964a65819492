//! Telling the format of a sample from its text.

use super::SampleFormat::{Abbadingo, Chars, Pautomac, Stamina, Tokens};
use super::label::spelled_label;
use super::rows::{self, FieldRow, Padding, Style, fields, string_and_label};
use super::{SampleFile, SampleReader, quotes};
use crate::format::lines::{lines, uncommented_lines};
use crate::format::{ParseError, ParseErrorKind};

/// How many rows show what most rows are like.
const SURVEYED_ROWS: usize = 1000;

pub fn read(text: &str, reader: &SampleReader, style: Style) -> Result<SampleFile, ParseError> {
    let Some((_, first)) = uncommented_lines(text).next() else {
        return read_strings(text, reader, style);
    };
    if rows::header(first).is_some() {
        return read_counted(text, reader, style);
    }
    let signed = rows::read(text, Stamina, style);
    if signed.is_ok() {
        return signed;
    }
    // Read as tokens, these files would give a wrong sample and no sign of it.
    if most_rows(text, |line| {
        FieldRow::parse(line, Stamina).is_ok() && fields(line).nth(1).is_some()
    }) && !has_only_labelled_strings(text, style)
    {
        return signed;
    }
    if most_rows(text, |line| FieldRow::fit(line, Abbadingo).is_some())
        && !has_only_labelled_strings(text, style)
        && lines(text).any(|(_, line)| FieldRow::fit(line, Abbadingo) > Some(1))
    {
        return rows::read(text, Abbadingo, style);
    }
    read_strings(text, reader, style)
}

/// Whether more than half of the rows pass `test`.
fn most_rows(text: &str, test: impl Fn(&str) -> bool) -> bool {
    uncommented_lines(text)
        .take(SURVEYED_ROWS)
        .map(|(_, line)| if test(line) { 1 } else { -1 })
        .sum::<i32>()
        > 0
}

fn has_only_labelled_strings(text: &str, style: Style) -> bool {
    lines(text).all(|(_, line)| {
        let (string, label) = string_and_label(line);
        label.is_some_and(|label| style.has_classes || spelled_label(label).is_some())
            && !string.trim_end().contains('\t')
    })
}

/// Reads a file whose first line could be a header, as Abbadingo or PAutomaC. If neither fits, the error
/// is that of the format which more rows fit.
fn read_counted(text: &str, reader: &SampleReader, style: Style) -> Result<SampleFile, ParseError> {
    let body = || uncommented_lines(text).skip(1).map(|(_, line)| line);
    let errors = match rows::read(text, Abbadingo, style) {
        Ok(file)
            if !file.sample.is_empty()
                && body().all(|line| FieldRow::fit(line, Pautomac).is_some()) =>
        {
            None
        }
        Ok(file) => return Ok(file),
        Err(abbadingo) => match rows::read(text, Pautomac, style) {
            Ok(file) => return Ok(file),
            Err(pautomac) => Some((abbadingo, pautomac)),
        },
    };
    // In a file of binary strings, `0110<tab>1` is two numbers too.
    if has_only_labelled_strings(text, style) {
        return read_strings(text, reader, style);
    }
    let Some((abbadingo, pautomac)) = errors else {
        let cause = "every row is \"1 0\", which fits both abbadingo and pautomac";
        return Err(ParseErrorKind::AmbiguousFormat(cause).at(None));
    };
    let fitting = |format| {
        body()
            .filter(|line| FieldRow::fit(line, format).is_some())
            .count()
    };
    Err(if fitting(Pautomac) > fitting(Abbadingo) {
        pautomac
    } else {
        abbadingo
    })
}

/// Whether the rows after a possible heading look like `ab,1`, as a spreadsheet saves them.
fn has_labels_after_commas(text: &str) -> bool {
    let label = |(_, line): (usize, &str)| {
        let (string, label) = line.split_once([',', ';'])?;
        spelled_label(label.trim()).filter(|_| !string.contains('\t'))
    };
    lines(text).nth(1).is_some() && lines(text).skip(1).all(|line| label(line).is_some())
}

fn read_strings(text: &str, reader: &SampleReader, style: Style) -> Result<SampleFile, ParseError> {
    let rows = || lines(text).map(|(number, line)| (number, string_and_label(line)));
    let has_blank = |string: &str| {
        !string.bytes().all(|byte| byte.is_ascii_graphic()) && fields(string).nth(1).is_some()
    };
    let some_blank = rows().any(|(_, (string, _))| has_blank(string));
    if some_blank && rows().any(|(_, (_, label))| label.is_some()) {
        let labelled_blank =
            rows().any(|(_, (string, label))| label.is_some() && has_blank(string));
        let is_mistyped = |string: &str| {
            has_blank(string) && fields(string).last().and_then(spelled_label).is_some()
        };
        if let Some((number, (string, _))) =
            rows().find(|(_, (string, _))| !labelled_blank && is_mistyped(string))
        {
            return Err(ParseErrorKind::unexpected(
                "a tab before the label, as on other lines",
                Some(string),
            )
            .at(number));
        }
    }
    if has_labels_after_commas(text) {
        let cause =
            "every row ends in a comma or a semicolon and a label, where a tab should stand";
        return Err(ParseErrorKind::AmbiguousFormat(cause).at(None));
    }
    let knows_quotes = reader
        .alphabet
        .as_ref()
        .is_some_and(|known| known.names().any(|name| name.contains('"')));
    if !knows_quotes && quotes::surround_every_string(text) {
        let cause = "every string is in quotes: save the file without them, or name the format if they are symbols";
        return Err(ParseErrorKind::AmbiguousFormat(cause).at(None));
    }
    // Among labelled rows, one without a label may be a title.
    let has_labels = some_blank && rows().any(|(_, (_, label))| label.is_some());
    let some_blank = some_blank
        && rows().any(|(_, (string, label))| label.is_some() == has_labels && has_blank(string));
    let has_steps = reader.steps
        && rows().all(|(_, (string, _))| string.trim().is_empty() || string.contains('/'));
    let (format, padding) = match &reader.alphabet {
        _ if has_steps => (Tokens, Padding::IsDropped),
        Some(alphabet) if !alphabet.is_single_chars() => (Tokens, Padding::IsDropped),
        Some(alphabet) if alphabet.symbol(" ").is_some() => (Chars, Padding::IsText),
        _ => (if some_blank { Tokens } else { Chars }, Padding::IsDropped),
    };
    rows::read(text, format, Style { padding, ..style })
}
