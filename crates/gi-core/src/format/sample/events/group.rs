//! Grouping events into traces.

use super::order::Times;
use super::windows::label_windows;
use crate::format::sample::label::LabelColumn;
use crate::format::{ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader};
use crate::interner::Interner;
use crate::{LimitError, Sample, Symbol, Windows};

const MAX_EVENTS: usize = 1 << 31;

/// One record of a log. Its id, output and time are each given for all records of a log, or for none.
pub struct Event<'a> {
    pub line: usize,
    /// Its trace. Without ids, the log is one trace.
    pub id: Option<&'a str>,
    pub symbol: &'a str,
    pub output: Option<&'a str>,
    pub time: Option<&'a str>,
    /// The label of its trace, or of its windows. One event is enough to give it.
    pub label: Option<&'a str>,
}

impl Event<'_> {
    /// Fails if a part that it has is empty.
    #[inline]
    pub fn check(&self) -> Result<(), ParseError> {
        let expected = match self {
            Self { id: Some(""), .. } => "an id",
            Self { symbol: "", .. } => "an event",
            Self {
                output: Some(""), ..
            } => "an output",
            _ => return Ok(()),
        };
        Err(ParseErrorKind::unexpected(expected, None).at(self.line))
    }
}

/// A symbol for each event, in the order of arrival.
#[derive(Default)]
struct Column {
    names: Interner,
    symbols: Vec<Symbol>,
}

impl Column {
    #[inline]
    fn push(&mut self, name: Option<&str>) {
        if let Some(name) = name {
            self.symbols.push(self.names.intern(name));
        }
    }
}

struct TraceSummary {
    length: u32,
    first_line: u32,
    /// The line that first gave its label.
    label_line: u32,
}

/// Takes events one at a time, and keeps only numbers for them.
#[derive(Default)]
pub struct Log {
    /// A trace's number is its provisional symbol here.
    ids: Column,
    events: Column,
    outputs: Column,
    times: Times,
    labels: LabelColumn,
    traces: Vec<TraceSummary>,
    /// The ids of the traces that were opened one after the other. They need not differ.
    opened: Vec<String>,
    windows: Option<Windows>,
    /// With windows, the label of each event up to the last that has one.
    event_labels: Vec<Option<Symbol>>,
}

impl Log {
    pub fn new(reader: &SampleReader) -> Self {
        Self {
            windows: reader.windows,
            ..Self::default()
        }
    }

    /// Starts a trace, to which the next events belong. They have no id.
    #[cfg(feature = "logs")]
    pub fn open_trace(&mut self, id: String, line: usize, label: Option<&str>) {
        self.opened.push(id);
        self.labels.push(label, line);
        let line = u32::try_from(line).unwrap_or(0);
        self.traces.push(TraceSummary {
            length: 0,
            first_line: line,
            label_line: line,
        });
    }

    #[inline]
    pub fn add(&mut self, event: &Event<'_>) -> Result<(), ParseError> {
        event.check()?;
        self.try_add(event).map_err(|kind| kind.at(event.line))
    }

    #[inline]
    fn try_add(&mut self, event: &Event<'_>) -> Result<(), ParseErrorKind> {
        LimitError::check(
            "the log",
            self.events.symbols.len() + 1,
            MAX_EVENTS,
            "events",
        )?;
        self.ids.push(event.id);
        if let Some(last) = self.opened.len().checked_sub(1) {
            self.ids.symbols.push(Symbol::from_index(last));
        }
        self.events.push(Some(event.symbol));
        self.outputs.push(event.output);
        let line = u32::try_from(event.line).unwrap_or(0);
        if let Some(time) = event.time {
            self.times.push(time, line)?;
        }
        let number = self.ids.symbols.last().map_or(0, |id| id.index());
        if number == self.traces.len() {
            self.labels.rows.push(None);
            self.traces.push(TraceSummary {
                length: 0,
                first_line: line,
                label_line: 0,
            });
        }
        let trace = &mut self.traces[number];
        trace.length += 1;
        let Some(label) = event.label else {
            return Ok(());
        };
        let label = self.labels.number(label, event.line);
        if self.windows.is_some() {
            self.event_labels
                .resize(self.events.symbols.len() - 1, None);
            self.event_labels.push(Some(label));
        }
        match self.labels.rows[number] {
            None => {
                self.labels.rows[number] = Some(label);
                trace.label_line = line;
            }
            Some(_) if self.windows.is_some() => {}
            Some(first) if first == label || self.labels.agree(first, label) => {}
            Some(_) => {
                return Err(ParseErrorKind::MixedLabels {
                    first_line: trace.label_line as usize,
                });
            }
        }
        Ok(())
    }

    /// The traces in the order of their first records, each in order of time or else of arrival.
    pub fn finish(
        self,
        format: SampleFormat,
        reader: &SampleReader,
    ) -> Result<SampleFile, ParseError> {
        let Self {
            ids,
            events,
            outputs,
            times,
            mut labels,
            traces,
            opened,
            windows,
            event_labels,
        } = self;
        let lengths = traces.iter().map(|trace| trace.length);
        let mut next = Vec::from_iter(
            lengths
                .clone()
                .scan(0, |end, length| Some(std::mem::replace(end, *end + length))),
        );
        // The events' numbers, trace by trace.
        let mut order = vec![0u32; events.symbols.len()];
        for event in 0..order.len() {
            let slot = &mut next[ids.symbols.get(event).map_or(0, |id| id.index())];
            order[*slot as usize] = event as u32;
            *slot += 1;
        }
        let has_ids = !(ids.symbols.is_empty() && opened.is_empty());
        drop(ids.symbols);
        times.sort(&mut order, lengths.clone())?;
        let arrange = |column: Column| {
            let (alphabet, renumbering) = column.names.finish();
            let symbols = order
                .iter()
                .map(|&event| renumbering[column.symbols[event as usize].index()]);
            let rows = traces
                .iter()
                .map(|trace| (trace.length, Some(true), trace.first_line));
            Sample::from_parts(alphabet, symbols.collect(), rows)
        };
        let mut file = SampleFile::new(arrange(events), format, false);
        file.outputs = (!outputs.symbols.is_empty()).then(|| arrange(outputs));
        file.ids = has_ids.then(|| {
            if opened.is_empty() {
                ids.names.into_names()
            } else {
                opened
            }
        });
        if let Some(windows) = windows.filter(|_| !event_labels.is_empty()) {
            let too_large = |limit| ParseErrorKind::TooLarge(limit).at(None);
            file = file.into_windows(windows).map_err(too_large)?;
            let label = |&event: &u32| event_labels.get(event as usize).copied().flatten();
            let event_labels = Vec::from_iter(order.iter().map(label));
            labels.rows = label_windows(&mut labels, &event_labels, lengths, windows, reader);
        }
        Ok(SampleFile {
            outputs: file.outputs,
            ids: file.ids,
            window_starts: file.window_starts,
            is_log: true,
            ..labels.apply(file.sample, format, reader)?
        })
    }
}
