//! A sample of which only the first bytes have been read.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::lines::MAX_LINE_BYTES;
use super::scan::Scanner;
use crate::format::sample::table::{START_BYTES, unreadable};
use crate::format::{Columns, ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader};
use crate::text::{self, TextError};

/// A sample whose format is known as far as its first bytes tell; see [`SampleReader::open`].
#[allow(missing_debug_implementations, reason = "a reader need not have one")]
pub struct SampleStream<'a> {
    /// With the saved settings that fit.
    pub(super) reader: SampleReader,
    /// `None` unless it is a table or a log.
    pub(super) format: Option<SampleFormat>,
    /// The first lines, which `text` has too.
    pub(super) start: String,
    pub(super) text: Box<dyn BufRead + 'a>,
}

impl SampleReader {
    /// Opens a sample of any format. Its bytes are UTF-8, or UTF-16 with a byte-order mark, and may be
    /// compressed with gzip.
    ///
    /// ```
    /// use gi_core::format::{Messages, SampleReader};
    ///
    /// let log = "sshd[7]: Accepted from 10.0.0.1\nsshd[8]: Accepted from 10.0.0.2\nsshd[7]: Closed\n";
    /// let pattern = Some(r"\[(?<id>\d+)\]: (?<event>.*)".into());
    /// let reader = SampleReader::new().messages(Messages { pattern, ..Messages::default() });
    /// let file = reader.open(log.as_bytes())?.read()?;
    /// assert_eq!(Vec::from_iter(file.sample.alphabet().names()), ["Accepted from *", "Closed"]);
    /// assert_eq!(file.ids.unwrap(), ["7", "8"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open<'a>(&self, bytes: impl Read + 'a) -> io::Result<SampleStream<'a>> {
        self.open_with(Box::new(bytes), START_BYTES)
    }

    /// As [`open`](Self::open), for bytes that are still being written: it waits for one line only.
    pub fn open_live<'a>(&self, bytes: impl Read + 'a) -> io::Result<SampleStream<'a>> {
        self.open_with(Box::new(bytes), 0)
    }

    fn open_with<'a>(
        &self,
        bytes: Box<dyn Read + 'a>,
        least: usize,
    ) -> io::Result<SampleStream<'a>> {
        let mut rest = BufReader::with_capacity(START_BYTES, text::decode(text::unpack(bytes)?));
        let mut start = Vec::new();
        // Where the last line that is whole and not blank ends.
        let mut whole = 0;
        while (whole == 0 || start.len() < least) && start.len() <= MAX_LINE_BYTES {
            let chunk = rest.fill_buf()?;
            let length = chunk.len();
            let end = memchr::memrchr(b'\n', chunk).map(|end| start.len() + end + 1);
            start.extend_from_slice(chunk);
            rest.consume(length);
            if length == 0 {
                whole = start.len();
                break;
            }
            let is_filled = |&end: &usize| {
                whole > 0
                    || start[..end]
                        .iter()
                        .rfind(|byte| !byte.is_ascii_whitespace())
                        .is_some()
            };
            whole = end.filter(is_filled).unwrap_or(whole);
        }
        let shown = if whole == 0 { &start } else { &start[..whole] };
        let shown = String::from_utf8_lossy(shown).into_owned();
        let reader = self.adopt(&shown);
        // Only the events of a log that streams by are masked.
        let has_masks = !reader.messages.masks.is_empty() && reader.format.is_none();
        let is_table = reader.wants_table() || (has_masks && reader.finds_header(&shown));
        let table = is_table.then_some(SampleFormat::Csv);
        Ok(SampleStream {
            format: reader.log_format(&shown).or(table),
            reader,
            start: shown,
            text: Box::new(Cursor::new(start).chain(rest)),
        })
    }
}

impl SampleStream<'_> {
    /// Says that it is a table unless it shows otherwise, as the name `.csv` does.
    #[must_use]
    pub fn or_table(mut self, is_table: bool) -> Self {
        if is_table && self.reader.format.is_none() {
            self.format.get_or_insert(SampleFormat::Csv);
        }
        self
    }

    /// Whether it is read as it streams by, so that memory follows its events and not its size.
    pub fn is_streamed(&self) -> bool {
        self.format.is_some()
    }

    /// Its reader, with the [saved settings](SampleReader::like) that fit the file.
    pub fn reader(&self) -> &SampleReader {
        &self.reader
    }

    /// The columns of the strings, labels and ids, if it is a table with a whole string on each row.
    pub fn string_columns(&self) -> Result<Option<Columns>, ParseError> {
        match self.format {
            Some(format) => Ok(Scanner::new(&self.reader, format, &self.start)?.string_columns()),
            None => Ok(None),
        }
    }

    /// All its text.
    pub fn text(&mut self) -> Result<String, TextError> {
        text::read_decoded(&mut self.text, Vec::new())
    }

    /// Reads the sample. An event of a log takes 12 bytes, and 20 more for its time.
    pub fn read(mut self) -> Result<SampleFile, ParseError> {
        let file = match self.format {
            None => {
                let text = self.text().map_err(|error| match error {
                    TextError::Io(error) => unreadable(error),
                    other => ParseErrorKind::Invalid(other.to_string()).at(None),
                })?;
                self.reader.read_rows(&text)?
            }
            Some(SampleFormat::Csv) if self.reader.messages.masks.is_empty() => {
                self.reader.read_decoded(&mut self.text)?
            }
            Some(format) => {
                Scanner::new(&self.reader, format, &self.start)?.read(&mut self.text)?
            }
        };
        self.reader.finish(file)
    }
}

impl SampleReader {
    /// Whether `text` must be read through [`open`](Self::open).
    pub(in crate::format::sample) fn needs_stream(&self, text: &str) -> bool {
        let start = &text.as_bytes()[..text.len().min(START_BYTES)];
        let start = String::from_utf8_lossy(start);
        self.saved.is_some() || !self.messages.masks.is_empty() || self.log_format(&start).is_some()
    }
}
