//! Lines of text as strings, for regular expressions. Only strong evidence makes them anything else.

use super::SampleFormat::{Abbadingo, Pautomac, Stamina, Tokens};
use super::rows::{self, FieldRow, fields};
use super::split::{self, SURVEYED_ROWS, most};
use super::strings::{self, StringRow};
use super::vocabulary::{has_both, is_label};
use super::{SampleFile, SampleReader, detect};
use crate::format::ParseError;
use crate::format::lines::lines;

/// In a labelled file, at most one row in this many has something else after its last tab.
const ROWS_PER_MISTAKE: usize = 10;

/// Whether `text` is to be read a string a line.
pub fn applies(text: &str, reader: &SampleReader) -> bool {
    #[cfg(feature = "csv")]
    if reader.is_plainly_table(text) {
        return false;
    }
    !reader.wants_table()
        && reader.format != Some(Tokens)
        && (reader.format.is_some() || !has_fields(text))
}

/// Whether `text` has the header and rows of Abbadingo or PAutomaC, or the signs of StaMinA.
pub fn has_fields(text: &str) -> bool {
    let survey = detect::survey(text);
    let Some((first, rest)) = survey.split_first() else {
        return false;
    };
    let fits = |format| most(rest, |line| FieldRow::fit(line, format).is_some());
    let is_signed = |line: &&str| FieldRow::parse(line, Stamina).is_ok();
    let signs = lines(text).filter_map(|(_, line)| fields(line).next());
    (rows::header(first).is_some() && (fits(Abbadingo) || fits(Pautomac)))
        || (survey.iter().all(is_signed) && has_both(signs))
}

/// Whether the rows end in a tab and a label, with no header above them.
fn has_tabbed_labels(text: &str, reader: &SampleReader) -> bool {
    let rows = strings::of_lines(text).filter(|row| !row.is_remark());
    let rows = Vec::from_iter(rows.take(SURVEYED_ROWS).filter(|row| row.label.is_some()));
    // A row with more tabs may well end in a flag of its own.
    let are_mixed = has_both(rows.iter().filter_map(|row| row.label));
    let fits = |row: &StringRow<'_>| {
        (are_mixed || !row.string.trim().contains('\t'))
            && (row.label.is_some_and(is_label) || reader.positive.is_some())
    };
    let mistakes = rows.iter().filter(|row| !fits(row)).count();
    rows.first().is_some_and(fits) && mistakes <= rows.len() / ROWS_PER_MISTAKE
}

pub fn read(text: &str, reader: &SampleReader) -> Result<SampleFile, ParseError> {
    let has_labels = has_tabbed_labels(text, reader);
    let rows = lines(text).map(|(line, string)| {
        if has_labels {
            return StringRow::of_line(line, string);
        }
        StringRow {
            line,
            string,
            label: None,
        }
    });
    // Comments open a file. Further down, they are told from strings only by labels or by a model.
    let first = rows.clone().find(|row| !row.is_remark());
    let comments_end = match first {
        _ if has_labels => usize::MAX,
        Some(_) if reader.has_symbol("#") && reader.has_symbol(" ") => 0,
        Some(_) if reader.known().is_some() => usize::MAX,
        Some(first) => first.line,
        None => 0,
    };
    let rows = rows.filter(move |row| !(row.line < comments_end && row.is_remark()));
    let split = split::choose(rows.clone().map(|row| row.string), reader)?;
    strings::read(rows, split, split.format(), reader)
}
