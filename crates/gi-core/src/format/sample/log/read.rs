//! Reading the records of an event log.

use std::io::{self, Read};

use csv::StringRecord;

use super::group::Log;
use super::header::{Header, missing};
use crate::format::{
    Columns, Labels, ParseError, ParseErrorKind, SampleFile, SampleReader, SampleWarning,
};
use crate::text;

/// How much of a log is searched for its header.
const START_BYTES: usize = 1 << 16;
/// How much of a sample is searched for the header of a log, to detect its format.
const DETECTION_BYTES: usize = 1 << 10;
/// A record that is put after the last one. A quote that is never closed swallows it.
const END_MARK: &str = "\0";

impl SampleReader {
    /// Reads an event log in CSV as it streams by, so that memory follows the number of events and
    /// not the size of the file: 12 bytes an event, and the distinct ids. Its bytes are UTF-8, or
    /// UTF-16 with a byte-order mark. Traces come in the order of their first events.
    pub fn read_log(&self, mut bytes: impl Read) -> Result<SampleFile, ParseError> {
        self.read_log_from(&mut bytes)
    }

    fn read_log_from(&self, bytes: &mut dyn Read) -> Result<SampleFile, ParseError> {
        let mut text = text::decode(bytes);
        let mut start = Vec::new();
        text.by_ref()
            .take(START_BYTES as u64)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        // The start may end within a character.
        if let Err(error) = str::from_utf8(&start)
            && error.error_len().is_some()
        {
            return Err(not_text().at(text::line_of(&start, error)));
        }
        let header = self.header(&start)?;
        let end = format!("\n{END_MARK}\n");
        let mut records = header
            .dialect()
            .buffer_capacity(START_BYTES)
            .from_reader(start.chain(text).chain(end.as_bytes()));
        let mut log = Log::default();
        let mut record = StringRecord::new();
        let mut count = 0;
        let mut next_line = 1;
        loop {
            let outcome = records.read_record(&mut record);
            count += 1;
            let line = records.position().line() as usize - 1;
            match outcome.map_err(csv::Error::into_kind) {
                Err(csv::ErrorKind::Io(error)) => return Err(unreadable(error)),
                Err(_) => return Err(not_text().at(line)),
                Ok(true) if record.as_slice() == END_MARK => break,
                Ok(true) if !record.as_slice().trim_end().ends_with(END_MARK) => {}
                Ok(_) => {
                    return Err(ParseErrorKind::unexpected("a closing quote", None).at(next_line));
                }
            }
            if count > header.preamble + 1 {
                log.add(&header, &record, line)
                    .map_err(|kind| kind.at(line))?;
            }
            next_line = line + 1;
        }
        let mut file = log.finish(&header, self.labels)?;
        let unused = header.unused();
        if !unused.is_empty() {
            file.warnings.push(SampleWarning::IgnoredColumns(unused));
        }
        self.cut(file)
    }

    fn header(&self, start: &[u8]) -> Result<Header, ParseError> {
        let mut header = Header::find(start, &self.columns)?;
        if header.id.is_empty() && self.windows.is_none() {
            return Err(missing(
                "no column is headed id, and none was named to group the events by".into(),
                &header.names,
            ));
        }
        if self.labels == Labels::Ignored {
            header.label.clear();
        }
        if !self.steps {
            header.output.clear();
        }
        Ok(header)
    }

    pub(crate) fn looks_like_log(&self, text: &str) -> bool {
        let start = &text.as_bytes()[..text.len().min(DETECTION_BYTES)];
        // Trying each delimiter takes as long as reading a small sample.
        let names_events = start
            .windows(4)
            .any(|word| word.eq_ignore_ascii_case(b"symb"));
        self.columns != Columns::default()
            || (names_events
                && self
                    .header(start)
                    .is_ok_and(|header| header.preamble == 0 && header.names.len() > 1))
    }
}

fn unreadable(error: io::Error) -> ParseError {
    ParseErrorKind::Invalid(error.to_string()).at(None)
}

fn not_text() -> ParseErrorKind {
    ParseErrorKind::Invalid(text::NOT_TEXT.into())
}
