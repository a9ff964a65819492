//! One pass over a log of any format.

use std::io::BufRead;

use super::mask::Masker;
use super::raw::RawLines;
use super::{json, xes};
use crate::format::sample::events::{Event, Log};
use crate::format::sample::table::{self, Layout, Roles, Visit, headings};
use crate::format::sample::wrapping;
use crate::format::{
    Columns, ParseError, ParseErrorKind, SampleDoubt, SampleFile, SampleFormat, SampleReader,
    SampleWarning,
};

/// The headings of free text, which is the event if nothing else is.
const MESSAGE: &[&str] = &["message", "msg", "content"];

/// A trace that its file gives in one piece.
pub struct WholeTrace {
    pub line: usize,
    pub id: Option<String>,
    pub label: Option<String>,
    pub steps: Vec<Step>,
}

/// An event of a [`WholeTrace`].
pub struct Step {
    pub line: usize,
    pub symbol: String,
    pub output: Option<String>,
    pub label: Option<String>,
}

pub enum Item<'a> {
    Event(Event<'a>),
    Trace(WholeTrace),
}

pub type Sink<'a> = &'a mut dyn FnMut(Item<'_>) -> Result<(), ParseError>;

/// Where the records of a table come from.
enum Source {
    Csv,
    Json,
    Raw(RawLines),
}

/// A log whose first lines have been looked at.
pub struct Scanner<'r> {
    reader: &'r SampleReader,
    format: SampleFormat,
    /// XES has none.
    table: Option<Table>,
}

struct Table {
    source: Source,
    layout: Layout,
    roles: Roles,
}

impl Table {
    fn new(reader: &SampleReader, format: SampleFormat, start: &str) -> Result<Self, ParseError> {
        let (source, mut layout) = match format {
            SampleFormat::Jsonl => (Source::Json, json::layout(start)?),
            SampleFormat::Raw => {
                let lines = RawLines::new(&reader.messages)?;
                let layout = lines.layout(start);
                (Source::Raw(lines), layout)
            }
            _ => (
                Source::Csv,
                Layout::find(table::whole_lines(start.as_bytes()), reader),
            ),
        };
        let mut reader = reader.clone();
        let columns = &mut reader.columns;
        let find = |usual| headings::likeliest(&layout.headings, usual, |_| true);
        let is_log =
            format == SampleFormat::Raw || reader.windows.is_some() || find(headings::ID).is_some();
        let has_events = !(columns.symbol.is_empty() && columns.string.is_empty())
            || find(headings::SYMBOL).is_some();
        if format != SampleFormat::Csv && !has_events && (is_log || !columns.id.is_empty()) {
            let message = find(MESSAGE).map(|column| layout.headings[column].clone());
            if message.is_none() && format == SampleFormat::Raw {
                let cause = "the pattern needs a group (?<event>...), and most logs an (?<id>...)";
                return Err(ParseErrorKind::Pattern(cause.into()).at(None));
            }
            columns.symbol.extend(message);
        }
        if format == SampleFormat::Jsonl {
            // Only the anomalies may have a label, and none of them be among the first lines.
            for name in &columns.label {
                if headings::position(&layout.headings, name).is_none() {
                    layout.headings.push(name.clone());
                }
            }
        }
        let is_document = format == SampleFormat::Jsonl && layout.body.len() == 1 && !is_log;
        let roles = match Roles::assign(&layout, &reader) {
            Err(_) if is_document && !reader.columns.are_named() => Err(SampleDoubt::Json.into()),
            roles => roles,
        }?;
        Ok(Self {
            source,
            layout,
            roles,
        })
    }

    /// Returns how many lines were passed over.
    fn for_each(&self, text: &mut dyn BufRead, visit: Visit<'_>) -> Result<usize, ParseError> {
        let has_role = |column| !self.roles.is_free(column);
        match &self.source {
            Source::Csv => table::for_each(text, &self.layout, visit).map(|()| 0),
            Source::Json => {
                json::for_each(text, &self.layout.headings, has_role, visit).map(|()| 0)
            }
            Source::Raw(lines) => lines.for_each(text, visit),
        }
    }

    /// The column that has a list of events on each line of JSON, if there is one.
    fn lists(&self) -> Option<usize> {
        let (Source::Json, &[column]) = (&self.source, self.content()) else {
            return None;
        };
        let first = self.layout.cells(column).next()?;
        first.starts_with('[').then_some(column)
    }

    fn content(&self) -> &[usize] {
        match self.roles.symbol[..] {
            [] => &self.roles.string,
            _ => &self.roles.symbol,
        }
    }

    fn has_messages(&self) -> bool {
        let is_message = |&column: &usize| {
            MESSAGE.contains(&headings::plain(&self.layout.headings[column]).as_str())
        };
        match self.source {
            Source::Csv => false,
            Source::Json => self.roles.symbol.iter().any(is_message),
            Source::Raw(_) => true,
        }
    }

    fn scan(&self, text: &mut dyn BufRead, sink: Sink<'_>) -> Result<usize, ParseError> {
        let Some(lists) = self.lists() else {
            let mut visit = table::as_events(&self.roles, |event| sink(Item::Event(event)));
            return self.for_each(text, &mut visit);
        };
        self.for_each(text, &mut |record, line| {
            let cell = |columns: &[usize]| {
                let cell =
                    table::cell(record, columns, table::GLUE, &mut String::new())?.to_owned();
                Some(cell).filter(|cell| !cell.is_empty())
            };
            let list = record.get(lists).filter(|list| !list.is_empty());
            let symbols = list.and_then(json::items).ok_or_else(|| {
                ParseErrorKind::unexpected("a list of strings or numbers", list).at(line)
            })?;
            let steps = symbols.into_iter().map(|symbol| Step {
                line,
                symbol: symbol.into_owned(),
                output: None,
                label: None,
            });
            sink(Item::Trace(WholeTrace {
                line,
                id: cell(&self.roles.id),
                label: cell(&self.roles.label),
                steps: steps.collect(),
            }))
        })
    }
}

impl<'r> Scanner<'r> {
    pub fn new(
        reader: &'r SampleReader,
        format: SampleFormat,
        start: &str,
    ) -> Result<Self, ParseError> {
        wrapping::check(start, reader)?;
        let table = (format != SampleFormat::Xes).then(|| Table::new(reader, format, start));
        Ok(Self {
            reader,
            format,
            table: table.transpose()?,
        })
    }

    /// The table, if each of its rows is a string that has yet to be cut into symbols.
    fn strings(&self) -> Option<&Table> {
        let has_strings = |table: &&Table| table.roles.symbol.is_empty() && table.lists().is_none();
        self.table.as_ref().filter(has_strings)
    }

    /// The headings of the strings, labels and ids, unless the rows are events.
    pub fn string_columns(&self) -> Option<Columns> {
        let Table { layout, roles, .. } = self.table.as_ref()?;
        let names = |columns: &[usize]| {
            let name = |&column: &usize| {
                let heading = layout.headings.get(column).cloned();
                heading.unwrap_or_else(|| (column + 1).to_string())
            };
            columns.iter().map(name).collect()
        };
        roles.symbol.is_empty().then(|| Columns {
            string: names(&roles.string),
            label: names(&roles.label),
            id: names(&roles.id),
            ..Columns::default()
        })
    }

    pub fn has_events(&self) -> bool {
        self.strings().is_none()
    }

    /// Hands each event or trace to `sink`, masked, and returns how many lines were passed over.
    pub fn scan(&self, text: &mut dyn BufRead, sink: Sink<'_>) -> Result<usize, ParseError> {
        let has_messages = self.table.as_ref().is_some_and(Table::has_messages);
        let mut masker = Masker::new(&self.reader.messages, has_messages)?;
        let mut masked = |item: Item<'_>| match item {
            Item::Event(event) => sink(Item::Event(Event {
                symbol: masker.mask(event.symbol),
                ..event
            })),
            Item::Trace(mut trace) => {
                for step in &mut trace.steps {
                    step.symbol = masker.mask(&step.symbol).to_owned();
                }
                sink(Item::Trace(trace))
            }
        };
        match &self.table {
            Some(table) => table.scan(text, &mut masked),
            None => xes::scan(text, self.reader, &mut masked).map(|()| 0),
        }
    }

    pub fn read(&self, text: &mut dyn BufRead) -> Result<SampleFile, ParseError> {
        let reader = self.reader;
        if let Some(table) = self.strings() {
            let records = |visit: Visit<'_>| table.for_each(text, visit).map(drop);
            let mut file = reader.read_strings(records, &table.roles)?;
            file.format = self.format;
            return Ok(file);
        }
        let mut log = Log::new(reader);
        let skipped = self.scan(text, &mut |item| match item {
            Item::Event(event) => log.add(&event),
            Item::Trace(trace) => add_trace(&mut log, trace),
        })?;
        let mut file = log.finish(self.format, reader)?;
        if let Some(table) = self.table.as_ref().filter(|table| table.lists().is_none()) {
            table.roles.check_grouping(&file)?;
        }
        if skipped > 0 && file.sample.is_empty() {
            return Err(ParseErrorKind::Pattern("no line matches the pattern".into()).at(None));
        }
        if self.format != SampleFormat::Csv
            && !reader.columns.label.is_empty()
            && !file.has_labels
            && reader.reads_labels()
        {
            let cause = format!(
                "nothing has a label under {:?}",
                reader.columns.label.join(", ")
            );
            return Err(ParseErrorKind::MissingColumn(cause).at(None));
        }
        file.warnings
            .extend((skipped > 0).then_some(SampleWarning::SkippedLines(skipped)));
        Ok(file)
    }
}

fn add_trace(log: &mut Log, trace: WholeTrace) -> Result<(), ParseError> {
    let id = trace.id.unwrap_or_else(|| trace.line.to_string());
    log.open_trace(id, trace.line, trace.label.as_deref());
    trace.steps.iter().try_for_each(|step| {
        log.add(&Event {
            line: step.line,
            id: None,
            symbol: &step.symbol,
            output: step.output.as_deref(),
            time: None,
            label: step.label.as_deref().filter(|_| trace.label.is_none()),
        })
    })
}
