//! The log on disk: an event log with a row for each answer, which only grows.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use csv::{QuoteStyle, ReaderBuilder, StringRecord, WriterBuilder};
use hashbrown::HashMap;

use super::error::LogError;
use super::recording::{Journal, Recording, Run};

/// The columns for the run, the input and the output, under the names that the reader of event logs knows.
const COLUMNS: [&str; 3] = ["id", "symb", "eval"];

#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    writer: csv::Writer<File>,
    /// Added to the place of a run, it gives an id that no earlier run has.
    id_offset: u128,
    old_ids: Vec<String>,
}

impl Log {
    /// Opens the log, or starts it, and returns what it holds. A row that a kill cut short is dropped.
    pub fn open(path: &Path) -> Result<(Self, Recording), LogError> {
        let failed = |source| io_error(path, source);
        let mut options = File::options();
        let options = options.read(true).append(true).create(true);
        let mut file = options.open(path).map_err(failed)?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(LogError::InUse(path.to_owned()));
        }
        let mut bytes = Vec::new();
        if file.metadata().map_err(failed)?.is_file() {
            file.read_to_end(&mut bytes).map_err(failed)?;
        }
        let contents = Contents::read(&bytes).map_err(|line| LogError::Foreign {
            path: path.to_owned(),
            line,
        })?;
        let whole = &bytes[..contents.length];
        if whole.len() < bytes.len() {
            file.set_len(whole.len() as u64).map_err(failed)?;
        }
        if whole.is_empty() {
            let header = COLUMNS.join(",") + "\n";
            file.write_all(header.as_bytes()).map_err(failed)?;
        } else if !whole.ends_with(b"\n") {
            file.write_all(b"\n").map_err(failed)?;
        }
        let numbers = contents.ids.iter().filter_map(|id| id.parse::<u64>().ok());
        let first_free = numbers.max().map_or(1, |last| u128::from(last) + 1);
        let log = Self {
            path: path.to_owned(),
            // With its quotes, an output shows whether it was written whole.
            writer: WriterBuilder::new()
                .quote_style(QuoteStyle::Always)
                .from_writer(file),
            id_offset: first_free.saturating_sub(contents.ids.len() as u128),
            old_ids: contents.ids,
        };
        Ok((log, contents.recording))
    }
}

fn io_error(path: &Path, source: io::Error) -> LogError {
    LogError::Io {
        path: path.to_owned(),
        source,
    }
}

impl Journal for Log {
    fn add(&mut self, run: usize, input: &str, output: &str) -> Result<(), LogError> {
        let old_id = self.old_ids.get(run).cloned();
        let id = old_id.unwrap_or_else(|| (run as u128 + self.id_offset).to_string());
        let written = self.writer.write_record([&id, input, output]);
        written.map_err(|error| io_error(&self.path, error.into()))
    }

    fn flush(&mut self) -> Result<(), LogError> {
        let flushed = self.writer.flush();
        flushed.map_err(|error| io_error(&self.path, error))
    }
}

#[derive(Default)]
struct Contents {
    recording: Recording,
    ids: Vec<String>,
    /// The number of bytes in whole rows.
    length: usize,
}

impl Contents {
    /// Fails with the number of a line that is no row of a log.
    fn read(bytes: &[u8]) -> Result<Self, u64> {
        let mut contents = Self::default();
        let mut runs: HashMap<String, usize> = HashMap::new();
        let mut builder = ReaderBuilder::new();
        let mut reader = builder.has_headers(false).flexible(true).from_reader(bytes);
        let mut row = StringRecord::new();
        while contents.length < bytes.len() {
            let line = reader.position().line();
            let read = reader.read_record(&mut row);
            let end = reader.position().byte() as usize;
            let is_header = contents.length == 0;
            if !is_header && end == bytes.len() && is_torn(&bytes[contents.length..]) {
                break;
            }
            contents.length = end;
            match read {
                Ok(true) if is_header && row.iter().eq(COLUMNS) => {}
                Ok(true) if !is_header && row.len() == COLUMNS.len() => {
                    let run = *runs.entry_ref(&row[0]).or_insert_with(|| {
                        contents.ids.push(row[0].to_owned());
                        contents.recording.runs.push(Run::default());
                        contents.ids.len() - 1
                    });
                    contents.add(run, &row[1], &row[2]);
                }
                Ok(false) if !is_header => break,
                _ => return Err(line),
            }
        }
        Ok(contents)
    }

    fn add(&mut self, run: usize, input: &str, output: &str) {
        let symbols = self.recording.names.intern([input, output]);
        let run = &mut self.recording.runs[run];
        if input.is_empty() {
            run.initial_output = Some(symbols[1]);
        } else {
            run.steps.push((symbols[0], symbols[1]));
        }
    }
}

/// Whether the file's last row is one of ours that lacks its end.
fn is_torn(row: &[u8]) -> bool {
    let quotes = row.iter().filter(|&&byte| byte == b'"').count();
    let is_one_line = !row.contains(&b'\n');
    row.starts_with(b"\"") && is_one_line && (quotes % 2 == 1 || quotes < 2 * COLUMNS.len())
}
