//! One CSV text as a table.

use csv::{ReaderBuilder, StringRecord};
use gi_core::Meter;

use super::{count_row, repeated_name, spelling};
use crate::tables::column::{ColumnBuilder, NULL};
use crate::tables::error::TableError;
use crate::tables::table::{MAX_ROWS, Table};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many records decide the delimiter and the header.
const PROBED_RECORDS: usize = 30;
/// The most columns that a file may have.
const MAX_COLUMNS: usize = 10_000;

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// A title, a comment or an empty row has nothing after its first cell.
fn has_several_cells(record: &StringRecord) -> bool {
    !record.iter().skip(1).all(is_blank)
}

/// Empty rows are no data, nor is the header of a table that was appended, or the end of a Markdown fence.
fn is_data(record: &StringRecord, header: &StringRecord) -> bool {
    let is_fence = record.len() == 1 && record[0].trim() == "```";
    let is_debris = header.len() > 1 && (is_fence || record == header);
    !(is_debris || record.iter().all(is_blank))
}

/// The delimiter under which most records are as wide as the header, and the records above that.
fn layout(text: &str) -> (u8, usize) {
    let fits = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
        let records = reader(text, delimiter).into_records().map_while(Result::ok);
        let records = Vec::from_iter(records.take(PROBED_RECORDS));
        let is_comment = |record: &StringRecord| {
            record[0].starts_with('#')
                && records
                    .last()
                    .is_some_and(|last| last.len() != record.len())
        };
        let header = records
            .iter()
            .position(|record| has_several_cells(record) && !is_comment(record))?;
        let width = records[header].len();
        let alike = records
            .iter()
            .filter(|record| record.len() == width)
            .count();
        Some(((alike, width), (delimiter, header)))
    });
    fits.max_by_key(|fit| fit.0)
        .map_or((DELIMITERS[0], 0), |fit| fit.1)
}

/// Whether a cell spans lines without being quoted properly in `raw`, the record's text. After a
/// stray quote the parser takes all up to the next one as one cell.
fn has_open_quote(record: &StringRecord, raw: &str) -> bool {
    let is_quoted = |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    record.as_slice().contains('\n')
        && !record
            .iter()
            .filter(|cell| cell.contains('\n'))
            .all(is_quoted)
}

/// Reads the table `name`. Errors name `file`.
pub(super) fn read(name: &str, file: &str, text: &str, meter: &Meter) -> Result<Table, TableError> {
    let (delimiter, preamble) = layout(text);
    let mut records = reader(text, delimiter);
    let mut record = StringRecord::new();
    let fail = |start: usize, cause: String| {
        let start = text.len() - text[start..].trim_start_matches(['\n', '\r']).len();
        let line = 1 + text[..start].matches('\n').count();
        TableError::Csv {
            file: file.to_owned(),
            line,
            cause,
        }
    };
    // Gives the offset at which the record starts.
    let mut next = |record: &mut StringRecord| {
        let start = records.position().byte() as usize;
        let found = records
            .read_record(record)
            .map_err(|error| fail(start, error.to_string()))?;
        let raw = text
            .get(start..records.position().byte() as usize)
            .unwrap_or_default();
        if found && has_open_quote(record, raw) {
            return Err(fail(start, "a quote is not closed".into()));
        }
        Ok(found.then_some(start))
    };
    let mut start = 0;
    for _ in 0..=preamble {
        start = next(&mut record)?
            .ok_or_else(|| fail(0, "expected a header that names the columns".into()))?;
    }
    let header = record.clone();
    let mut columns = header_columns(&header).map_err(|cause| fail(start, cause))?;
    let named = header.len()
        - header
            .iter()
            .rev()
            .take_while(|name| is_blank(name))
            .count();
    let mut rows = 0;
    while let Some(start) = next(&mut record)? {
        if !is_data(&record, &header) {
            continue;
        }
        if record.len() < named || !record.iter().skip(columns.len()).all(is_blank) {
            let cause = format!(
                "expected {named} cells, as in the header, but the row has {}",
                record.len()
            );
            return Err(fail(start, cause));
        }
        for (at, column) in columns.iter_mut().enumerate() {
            column.push(record.get(at).map(unpadded).filter(|cell| !cell.is_empty()));
        }
        rows += 1;
        if rows > MAX_ROWS {
            return Err(fail(
                start,
                format!("a table may have at most {MAX_ROWS} rows"),
            ));
        }
        count_row(rows, meter)?;
    }
    let columns = columns.into_iter().map(ColumnBuilder::finish).zip(&header);
    let used = columns
        .filter(|(column, name)| !is_blank(name) || column.codes.iter().any(|&code| code != NULL));
    Ok(Table {
        name: name.into(),
        rows,
        columns: used
            .map(|(column, _)| spelling::standardise(column, delimiter))
            .collect(),
        ..Table::default()
    })
}

/// After a blank the parser leaves quotes in a cell, as in `a, "b"`.
fn unpadded(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inside = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

fn header_columns(header: &StringRecord) -> Result<Vec<ColumnBuilder>, String> {
    if header.len() > MAX_COLUMNS {
        return Err(format!("a table may have at most {MAX_COLUMNS} columns"));
    }
    let names = (1..)
        .zip(header)
        .map(|(number, name)| match unpadded(name) {
            "" => format!("column{number}"),
            name => name.to_owned(),
        });
    let names = Vec::from_iter(names);
    match repeated_name(names.iter().map(String::as_str)) {
        Some(name) => Err(format!("two columns are named {name:?}")),
        None => Ok(names
            .into_iter()
            .map(|name| ColumnBuilder::new(name.into()))
            .collect()),
    }
}
