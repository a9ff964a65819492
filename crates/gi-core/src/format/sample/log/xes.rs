//! XES (IEEE 1849), the XML of process mining: a `log` of `trace`s of `event`s, each with attributes.

use std::io::{self, BufRead, Read};

use quick_xml::events::{BytesStart, Event as Xml};
use quick_xml::{Reader, XmlVersion};

use super::lines;
use super::scan::{Item, Sink, Step, WholeTrace};
use crate::format::sample::events::Stamp;
use crate::format::sample::table::{GLUE, unreadable};
use crate::format::{ParseError, ParseErrorKind, SampleDoubt, SampleReader};
use crate::text::NOT_TEXT;

const NAME: &str = "concept:name";
const TIME: &str = "time:timestamp";
const LABELS: &[&str] = &["label", "pdc:isPos"];
/// What a table made of XES puts before the keys of a trace.
const TRACE_PREFIX: &str = "case:";

/// A stream that knows its line.
struct Numbered<'a> {
    text: &'a mut dyn BufRead,
    line: usize,
}

impl Read for Numbered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        self.line += lines::count(&buffer[..read]);
        Ok(read)
    }
}

impl BufRead for Numbered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.text.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        // The bytes are in the buffer still, so this reads nothing.
        if amount > 0
            && let Ok(buffer) = self.text.fill_buf()
        {
            self.line += lines::count(&buffer[..amount]);
        }
        self.text.consume(amount);
    }
}

/// A trace or an event, with those of its attributes that have a role.
#[derive(Default)]
struct Element {
    line: usize,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn at(line: usize) -> Self {
        Self {
            line,
            attributes: Vec::new(),
        }
    }

    fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|known| is_key(&known.0, key));
        found.map(|attribute| attribute.1.as_str())
    }

    /// The values of `keys` joined, unless it has none of them.
    fn joined(&self, keys: &[&str]) -> Option<String> {
        let values = Vec::from_iter(keys.iter().map(|key| self.get(key).unwrap_or_default()));
        let is_filled = values.iter().any(|value| !value.is_empty());
        is_filled.then(|| values.join(GLUE))
    }

    fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.joined(&[key]))
    }
}

fn is_key(key: &str, wanted: &str) -> bool {
    key.eq_ignore_ascii_case(wanted.strip_prefix(TRACE_PREFIX).unwrap_or(wanted))
}

/// Whether an attribute in `start` has this key.
pub fn has_key(start: &str, wanted: &str) -> bool {
    let keys = start.split("key=").skip(1);
    keys.filter_map(|rest| rest.split(['"', '\'']).nth(1))
        .any(|key| is_key(key, wanted))
}

/// The keys of each role.
struct Keys<'a> {
    id: Vec<&'a str>,
    symbol: Vec<&'a str>,
    label: Vec<&'a str>,
    output: Vec<&'a str>,
    time: Vec<&'a str>,
}

impl<'a> Keys<'a> {
    fn of(reader: &'a SampleReader) -> Self {
        let or = |named: &'a [String], usual: &[&'a str]| match named {
            [] => usual.to_vec(),
            _ => named.iter().map(String::as_str).collect(),
        };
        let columns = &reader.columns;
        Self {
            id: or(&columns.id, &[NAME]),
            symbol: or(&columns.symbol, &[NAME]),
            label: or(&columns.label, LABELS),
            output: or(&columns.output, &[]),
            time: or(&columns.time, if reader.file_order { &[] } else { &[TIME] }),
        }
    }

    fn has(&self, key: &str) -> bool {
        let roles = [
            &self.id,
            &self.symbol,
            &self.label,
            &self.output,
            &self.time,
        ];
        roles
            .into_iter()
            .flatten()
            .any(|wanted| is_key(key, wanted))
    }

    /// The key and the value of the attribute `tag`, if it has a role.
    fn attribute(&self, tag: &BytesStart<'_>) -> quick_xml::Result<Option<(String, String)>> {
        let text = |name| match tag.try_get_attribute(name)? {
            Some(found) => found.normalized_value(XmlVersion::Implicit1_0).map(Some),
            None => Ok(None),
        };
        let Some(key) = text("key")?.filter(|key| self.has(key)) else {
            return Ok(None);
        };
        let value = text("value")?.unwrap_or_default();
        Ok(Some((key.into_owned(), value.trim().to_owned())))
    }

    fn trace(&self, trace: &Element, mut events: Vec<Element>) -> Result<WholeTrace, ParseError> {
        // The file has an order of its own, so it stands unless all the times can be compared.
        let stamp = |event: &Element| Stamp::parse(&event.first(&self.time)?);
        let stamps: Option<Vec<Stamp>> = events.iter().map(stamp).collect();
        if let Some(stamps) = stamps
            && stamps.iter().all(|stamp| stamp.kind == stamps[0].kind)
        {
            let mut timed = Vec::from_iter(stamps.iter().map(Stamp::likeliest).zip(events));
            timed.sort_by_key(|event| event.0);
            events = timed.into_iter().map(|event| event.1).collect();
        }
        let required = |event: &Element, keys: &[&str]| {
            event.joined(keys).ok_or_else(|| {
                let cause = format!("the event has no attribute {:?}", keys.join(", "));
                ParseErrorKind::MissingColumn(cause).at(event.line)
            })
        };
        let step = |event: &Element| {
            let has_output = !self.output.is_empty();
            Ok(Step {
                line: event.line,
                symbol: required(event, &self.symbol)?,
                output: has_output
                    .then(|| required(event, &self.output))
                    .transpose()?,
                label: event.first(&self.label),
            })
        };
        Ok(WholeTrace {
            line: trace.line,
            id: trace.joined(&self.id),
            label: trace.first(&self.label),
            steps: events.iter().map(step).collect::<Result<_, ParseError>>()?,
        })
    }
}

/// The open elements, as far as they matter.
#[derive(Default)]
struct Position {
    depth: usize,
    has_log: bool,
    trace: Option<Element>,
    events: Vec<Element>,
    is_in_event: bool,
}

impl Position {
    fn enter(
        &mut self,
        tag: &BytesStart<'_>,
        keys: &Keys<'_>,
        line: usize,
    ) -> Result<(), ParseError> {
        let misplaced = |cause: &str| Err(ParseErrorKind::Invalid(cause.into()).at(line));
        let owner = match (self.depth, tag.local_name().as_ref()) {
            (0, "log") => {
                self.has_log = true;
                None
            }
            (0, _) => return Err(SampleDoubt::Xml.into()),
            (1, "trace") => {
                self.trace = Some(Element::at(line));
                None
            }
            (2, "event") if self.trace.is_some() => {
                self.events.push(Element::at(line));
                self.is_in_event = true;
                None
            }
            (_, "event") => return misplaced("the event is not directly in a trace"),
            (_, "trace") => return misplaced("the trace is not directly in the log"),
            (2, _) => self.trace.as_mut(),
            (3, _) if self.is_in_event => self.events.last_mut(),
            _ => None,
        };
        if let Some(owner) = owner {
            let attribute = keys.attribute(tag).map_err(|error| broken(error, line))?;
            owner.attributes.extend(attribute);
        }
        self.depth += 1;
        Ok(())
    }

    /// Returns the trace that ends here.
    fn leave(&mut self) -> Option<(Element, Vec<Element>)> {
        self.depth = self.depth.saturating_sub(1);
        self.is_in_event &= self.depth > 2;
        let trace = self.trace.take_if(|_| self.depth == 1)?;
        Some((trace, std::mem::take(&mut self.events)))
    }
}

fn broken(error: quick_xml::Error, line: usize) -> ParseError {
    match error {
        quick_xml::Error::Io(error) => unreadable(io::Error::other(error)),
        quick_xml::Error::Encoding(_) => ParseErrorKind::Invalid(NOT_TEXT.into()).at(line),
        other => ParseErrorKind::Invalid(format!("not XML: {other}")).at(line),
    }
}

/// Hands each trace of `text` to `sink`.
pub fn scan(
    text: &mut dyn BufRead,
    reader: &SampleReader,
    sink: Sink<'_>,
) -> Result<(), ParseError> {
    let keys = Keys::of(reader);
    let mut xml = Reader::from_reader(Numbered { text, line: 1 });
    xml.config_mut().expand_empty_elements = true;
    let mut position = Position::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let line = xml.get_ref().line;
        match xml
            .read_event_into(&mut buffer)
            .map_err(|error| broken(error, line))?
        {
            Xml::Start(tag) => position.enter(&tag, &keys, line)?,
            Xml::End(_) => {
                if let Some((trace, events)) = position.leave() {
                    sink(Item::Trace(keys.trace(&trace, events)?))?;
                }
            }
            Xml::Eof if position.has_log && position.depth == 0 => return Ok(()),
            Xml::Eof => {
                let expected = if position.has_log { "</log>" } else { "<log>" };
                return Err(ParseErrorKind::unexpected(expected, None).at(line));
            }
            _ => {}
        }
    }
}
