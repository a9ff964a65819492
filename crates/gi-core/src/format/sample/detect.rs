//! Telling the format of a sample from its text. Each format needs evidence of its own:
//!
//! | Format | Evidence |
//! |---|---|
//! | chars, tokens | One tab on every row, and a label after it |
//! | Abbadingo, PAutomaC | A header of two numbers, which counts the rows or is followed by rows that fit |
//! | StaMinA | A sign on most rows |
//! | A table | A header with known names, or a column of labels |
//! | chars, tokens | None of the signs of another kind of file that `doubt` knows |

use hashbrown::HashSet;

use super::SampleFormat::{Abbadingo, Pautomac, Stamina};
use super::doubt::{self, LABEL_SEPARATORS};
use super::rows::{self, FieldRow, fields};
use super::split::{self, SURVEYED_ROWS, Split, has_blank, most};
use super::strings::{self, StringRow};
use super::vocabulary::is_label;
use super::{SampleDoubt, SampleFile, SampleFormat, SampleReader};
use crate::format::lines::uncommented_lines;
use crate::format::{ParseError, ParseErrorKind};

/// The first rows, without comments.
pub fn survey(text: &str) -> Vec<&str> {
    let rows = uncommented_lines(text).map(|(_, line)| line);
    rows.take(SURVEYED_ROWS).collect()
}

/// Whether every row is a string, one tab and a label that passes `test`.
pub fn are_labelled_strings(survey: &[&str], test: impl Fn(&str) -> bool) -> bool {
    survey.iter().all(|line| {
        let row = StringRow::of_line(0, line);
        row.label.is_some_and(&test) && !row.string.trim_end().contains('\t')
    })
}

/// Reads `text` if it is in one of the formats of fields: Abbadingo, PAutomaC or StaMinA.
pub fn read_fields(
    text: &str,
    survey: &[&str],
    reader: &SampleReader,
) -> Result<Option<SampleFile>, ParseError> {
    let is_signed = most(survey, |line| FieldRow::parse(line, Stamina).is_ok());
    if are_labelled_strings(survey, |label| {
        is_label(label) || !(is_signed || has_blank(label))
    }) {
        return Ok(None);
    }
    if let Some(format) = counted_format(text, survey, reader)? {
        return rows::read(text, format, reader).map(Some);
    }
    // A file that nearly fits is an error: as tokens, it would give a wrong sample and no sign of it.
    let all_signed = survey
        .iter()
        .all(|line| FieldRow::parse(line, Stamina).is_ok());
    if all_signed || most(survey, |line| FieldRow::fit(line, Stamina) > Some(0)) {
        return read_signed(text, survey, reader).map(Some);
    }
    let lengths = || survey.iter().map(|line| FieldRow::fit(line, Abbadingo));
    let is_labelled = |line: &&str| fields(line).next().is_some_and(is_label);
    if most(lengths().zip(survey), |(length, line)| {
        length.is_some() && is_labelled(line)
    }) && lengths().any(|length| length > Some(1))
        && !survey
            .iter()
            .all(|line| fields(line).all(|field| reader.has_symbol(field)))
    {
        return rows::read(text, Abbadingo, reader).map(Some);
    }
    Ok(None)
}

/// Abbadingo or PAutomaC, if the first row is their header: whichever more rows fit.
fn counted_format(
    text: &str,
    survey: &[&str],
    reader: &SampleReader,
) -> Result<Option<SampleFormat>, ParseError> {
    let Some([rows, symbols]) = survey.first().and_then(|line| rows::header(line)) else {
        return Ok(None);
    };
    let body = || uncommented_lines(text).skip(1).map(|(_, line)| line);
    let counts_rows = || body().count() as u64 == rows;
    if let Some(known) = reader.known()
        && fields(survey[0]).all(|field| reader.has_symbol(field))
        && !(counts_rows() && symbols <= known.len() as u64)
    {
        return Ok(None);
    }
    let fits = |line: &str, format| FieldRow::fit(line, format).is_some();
    // Any word and a `0` would be an empty string of some class.
    let is_telling = |line: &str| {
        FieldRow::fit(line, Abbadingo) > Some(0)
            || fields(line).next().is_some_and(is_label) && fits(line, Abbadingo)
    };
    // `2 1 1` is a row of both, if 2 is a class. So a row counts for Abbadingo in full only with a label.
    let lead = |line: &str| match [Abbadingo, Pautomac].map(|format| fits(line, format)) {
        [true, true] if fields(line).next().is_some_and(is_label) => 0,
        [_, true] => -1,
        [true, false] => 2,
        [false, false] => 0,
    };
    let rest = &survey[1..];
    let most_fit = most(rest, |line| is_telling(line) || fits(line, Pautomac));
    if !most_fit && !rest.is_empty() && !counts_rows() {
        return Ok(None);
    }
    let mut total: i64 = rest.iter().map(|line| lead(line)).sum();
    if total == 0 {
        total = body().map(lead).sum();
    }
    if total == 0 && !rest.is_empty() && body().all(|line| fits(line, Pautomac)) {
        let cause = "every row is \"1 0\", which fits both abbadingo and pautomac";
        return Err(ParseErrorKind::AmbiguousFormat(cause).at(None));
    }
    Ok(Some(if total < 0 { Pautomac } else { Abbadingo }))
}

/// Reads rows that open with a sign. What follows it is StaMinA's symbols, or a string of characters.
fn read_signed(
    text: &str,
    survey: &[&str],
    reader: &SampleReader,
) -> Result<SampleFile, ParseError> {
    let file = rows::read(text, Stamina, reader)?;
    if most(survey, |line| fields(line).nth(2).is_some())
        || file.sample.alphabet().is_single_chars()
    {
        return Ok(file);
    }
    let rows = uncommented_lines(text).map(|(line, text)| {
        let (sign, string) = text.trim_start().split_at(1);
        StringRow {
            line,
            string,
            label: Some(sign),
        }
    });
    match split::choose(rows.clone().map(|row| row.string), reader) {
        Ok(Split::Chars) => {}
        Ok(split @ Split::Arrows(_)) => return strings::read(rows, split, Stamina, reader),
        _ => return Ok(file),
    }
    // Strings of a language share their few letters, and names of events do not.
    let words = file.sample.alphabet().clone();
    let letters = words.names().flat_map(str::chars);
    let share_letters = 2 * HashSet::<char>::from_iter(letters.clone()).len() <= letters.count();
    if reader.known().is_some() || share_letters {
        strings::read(rows, Split::Chars, Stamina, reader)
    } else if words.len() > 2 {
        Err(SampleDoubt::SignedWords.into())
    } else {
        Ok(file)
    }
}

/// Reads a string a line, unless the file shows signs of being something else.
pub fn read_lines(text: &str, reader: &SampleReader) -> Result<SampleFile, ParseError> {
    let survey = Vec::from_iter(strings::of_lines(text).take(SURVEYED_ROWS));
    let mut others = survey.iter().filter(|row| !row.is_remark()).peekable();
    // `#my strings` is a comment only if no token of the strings starts so.
    let is_tight = |row: &StringRow<'_>| row.is_remark() && !row.string.starts_with("# ");
    let has_tight = survey.first().is_some_and(is_tight);
    let has_comments = !reader.has_symbol("#")
        && others.peek().is_some()
        && !others.any(|row| {
            fields(row.string).any(|field| field == "#" || (has_tight && field.starts_with('#')))
        });
    let rows = strings::of_lines(text).filter(move |row| !(has_comments && row.is_remark()));
    let has_labels = survey.iter().any(|row| row.label.is_some());
    if !are_labelled_strings(&self::survey(text), is_label)
        && !reader.knows('{')
        && !reader.knows('[')
        && !reader.knows('<')
    {
        doubt::check_markup(text)?;
    }
    if !has_labels {
        doubt::check_sections(text)?;
        doubt::check_unlabelled(rows.clone().map(|row| row.string), reader)?;
    }
    let is_quoted = |row: StringRow<'_>| {
        row.string
            .trim()
            .strip_prefix('"')
            .is_some_and(|rest| rest.ends_with('"'))
    };
    if !survey.is_empty() && !reader.knows('"') && rows.clone().all(is_quoted) {
        return Err(SampleDoubt::Quotes.into());
    }
    // Among labelled rows, one without a label may be a title.
    let telling = rows
        .clone()
        .filter(|row| !has_labels || row.label.is_some());
    let split = split::choose(telling.map(|row| row.string), reader)?;
    let file = strings::read(rows.clone(), split, split.format(), reader)?;
    if !file.warnings.is_empty() {
        check_separators(rows)?;
    }
    Ok(file)
}

/// Fails on a row whose label follows something other than a tab, unless labelled strings end so too.
fn check_separators<'a>(
    mut rows: impl Iterator<Item = StringRow<'a>> + Clone,
) -> Result<(), ParseError> {
    let ends_in_label = |row: &StringRow<'_>| {
        row.string
            .trim_end()
            .rsplit_once(LABEL_SEPARATORS)
            .is_some_and(|(_, last)| is_label(last))
    };
    if rows
        .clone()
        .any(|row| row.label.is_some() && ends_in_label(&row))
    {
        return Ok(());
    }
    match rows.find(ends_in_label) {
        Some(row) => Err(ParseErrorKind::unexpected(
            "a tab before the label, as on other lines",
            Some(row.string),
        )
        .at(row.line)),
        None => Ok(()),
    }
}
