//! Reading a log that may never end, in bounded memory.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::lines;
use super::scan::{Item, Scanner};
use super::stream::SampleStream;
use crate::Place;
use crate::format::sample::events::Stamp;
use crate::format::sample::table::unreadable;
use crate::format::{ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader};

/// What comes next in a log; see [`SampleStream::follow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogEntry<'a> {
    /// One more event of a trace.
    #[non_exhaustive]
    Event {
        /// The trace's id. A log without ids is one trace, which goes by the line of its first event.
        trace: &'a str,
        /// The event.
        symbol: &'a str,
        /// Its line.
        line: usize,
        /// Its time, in a unit that only orders the events.
        time: Option<i128>,
    },
    /// A whole trace.
    #[non_exhaustive]
    Trace {
        /// Its id, or else its line.
        trace: &'a str,
        /// Its events.
        symbols: &'a [&'a str],
    },
}

type Listener<'a> = &'a mut dyn FnMut(LogEntry<'_>) -> Result<(), ParseError>;

impl SampleStream<'_> {
    /// Calls `visit` with each event, or each trace, as soon as its line has come, and keeps nothing.
    /// Events come in the order of the file, traces are not cut into windows, and labels are passed
    /// over. Tables of strings and formats with a header of counts are first read to their end.
    pub fn follow<E: From<ParseError>>(
        self,
        mut visit: impl FnMut(LogEntry<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut failure = None;
        let outcome = self.follow_with(&mut |entry| {
            visit(entry).map_err(|error| {
                failure = Some(error);
                ParseErrorKind::Invalid(String::new()).at(None)
            })
        });
        failure.map_or(outcome.map_err(E::from), Err)
    }

    fn follow_with(mut self, visit: Listener<'_>) -> Result<(), ParseError> {
        if self.start.trim().is_empty() {
            return Ok(());
        }
        let has_header = self.reader.finds_header(&self.start);
        self = self.or_table(has_header);
        if let Some(format) = self.format {
            let scanner = Scanner::new(&self.reader, format, &self.start)?;
            if scanner.has_events() {
                return follow_events(&scanner, &mut self.text, &self.reader, visit);
            }
        }
        self.reader.windows = None;
        let format = self.reader.read_rows(&self.start).map(|file| file.format);
        let has_plain_rows = matches!(
            format,
            Ok(SampleFormat::Chars | SampleFormat::Tokens | SampleFormat::Stamina)
        );
        if self.format.is_none() && has_plain_rows {
            self.follow_rows(visit)
        } else {
            visit_rows(&self.read()?, 0, visit)
        }
    }

    /// Reads the lines that have come as a file of their own, again and again.
    fn follow_rows(mut self, visit: Listener<'_>) -> Result<(), ParseError> {
        let mut pending = Vec::new();
        let mut lines_before = 0;
        loop {
            let chunk = self.text.fill_buf().map_err(unreadable)?;
            let length = chunk.len();
            let end = match memchr::memrchr(b'\n', chunk) {
                Some(end) => pending.len() + end + 1,
                None if length == 0 => pending.len(),
                None => 0,
            };
            pending.extend_from_slice(chunk);
            self.text.consume(length);
            lines::check_length(pending.len() - end, lines_before + 1)?;
            let text = lines::as_text(&pending[..end], lines_before + 1)?;
            if !text.trim().is_empty() {
                let file = self.reader.read(text).map_err(|error| ParseError {
                    line: error.line.map(|line| lines_before + line),
                    ..error
                })?;
                visit_rows(&file, lines_before, visit)?;
            }
            lines_before += lines::count(text.as_bytes());
            pending.drain(..end);
            if length == 0 {
                return Ok(());
            }
        }
    }
}

fn visit_rows(
    file: &SampleFile,
    lines_before: usize,
    visit: Listener<'_>,
) -> Result<(), ParseError> {
    let alphabet = file.sample.alphabet();
    file.sample.rows().enumerate().try_for_each(|(index, row)| {
        let (Place::Line(line) | Place::Row(line)) = row.place;
        let line = (lines_before + line).to_string();
        visit(LogEntry::Trace {
            trace: file.ids.as_ref().map_or(&line, |ids| &ids[index]),
            symbols: &Vec::from_iter(row.word.iter().map(|&symbol| &alphabet[symbol])),
        })
    })
}

fn follow_events(
    scanner: &Scanner<'_>,
    text: &mut dyn std::io::BufRead,
    reader: &SampleReader,
    visit: Listener<'_>,
) -> Result<(), ParseError> {
    let mut first_line = None;
    let mut sink = |item: Item<'_>| match item {
        Item::Event(event) => {
            event.check()?;
            let first_line = first_line.get_or_insert_with(|| event.line.to_string());
            visit(LogEntry::Event {
                trace: event.id.unwrap_or(first_line),
                symbol: &composed(event.symbol, reader),
                line: event.line,
                time: event
                    .time
                    .and_then(Stamp::parse)
                    .as_ref()
                    .map(Stamp::likeliest),
            })
        }
        Item::Trace(trace) => {
            let names = Vec::from_iter(
                trace
                    .steps
                    .iter()
                    .map(|step| composed(&step.symbol, reader)),
            );
            visit(LogEntry::Trace {
                trace: &trace.id.clone().unwrap_or_else(|| trace.line.to_string()),
                symbols: &Vec::from_iter(names.iter().map(AsRef::as_ref)),
            })
        }
    };
    scanner.scan(text, &mut sink).map(drop)
}

/// `name` with its accents composed, unless the model has it as it is.
fn composed<'a>(name: &'a str, reader: &SampleReader) -> Cow<'a, str> {
    if name.is_ascii() || reader.has_symbol(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}
