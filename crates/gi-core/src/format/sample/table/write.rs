//! Writing a sample as an event log.

use csv::{QuoteStyle, WriterBuilder};

use super::formula::needs_guard;
use super::records::are_rows;
use crate::Sample;
use crate::format::append::append;
use crate::format::{SampleFormat, WriteError};

/// The id, the event, and the label or the output.
const COLUMNS: usize = 3;
/// Each cell gets a writer, and the usual buffer of 8 KiB would cost more than the quoting.
const CELL_BUFFER_BYTES: usize = 64;

/// An event log whose last column has the labels, or else `outputs`, which has the same shape.
pub fn to_log(events: &Sample, outputs: Option<&Sample>) -> Result<String, WriteError> {
    let event_cells = cells(events)?;
    let (last_column, output_cells) = match outputs {
        Some(outputs) => ("eval", cells(outputs)?),
        None => ("type", Vec::new()),
    };
    let mut text = format!("id,symb,{last_column}\n");
    let rows = events
        .rows()
        .enumerate()
        .flat_map(|row| std::iter::repeat_n(row, row.1.count as usize));
    for (id, (index, row)) in rows.enumerate() {
        if row.word.is_empty() {
            return Err(WriteError::Unsupported {
                format: "csv",
                what: "the empty string",
            });
        }
        let id = id.to_string();
        let label = match row.label {
            Some(true) => "1",
            Some(false) => "0",
            None => "?",
        };
        let outputs = outputs.and_then(|outputs| outputs.row(index));
        for (position, symbol) in row.word.iter().enumerate() {
            let last = match outputs {
                Some(outputs) => &output_cells[outputs.word[position].index()],
                None => label,
            };
            append!(
                &mut text,
                id,
                ",",
                event_cells[symbol.index()],
                ",",
                last,
                "\n"
            );
        }
    }
    Ok(text)
}

/// Each symbol as a cell, quoted once however often it is written.
fn cells(sample: &Sample) -> Result<Vec<String>, WriteError> {
    let cell = |name: &str| {
        // The reader takes such lines for rows that a stray quote has joined.
        let is_like_rows = name.contains('\n') && are_rows(&format!(",{name},"), ',', COLUMNS);
        // It also trims cells, takes an empty one for a gap, and makes every line end a line feed.
        if name.is_empty() || name.trim() != name || name.contains(['\0', '\r']) || is_like_rows {
            return Err(WriteError::Symbol {
                format: SampleFormat::Csv,
                symbol: name.to_owned(),
            });
        }
        let guard = if needs_guard(name) { "'" } else { "" };
        Ok(quoted(&format!("{guard}{name}")))
    };
    sample.alphabet().names().map(cell).collect()
}

fn quoted(cell: &str) -> String {
    let mut line = Vec::new();
    WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .buffer_capacity(CELL_BUFFER_BYTES)
        .from_writer(&mut line)
        .write_record([cell])
        .expect("writing to memory does not fail");
    String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
}
