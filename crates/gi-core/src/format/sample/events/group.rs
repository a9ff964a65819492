//! Grouping events into traces.

use super::order::Times;
use crate::format::sample::label::LabelColumn;
use crate::format::{ParseError, ParseErrorKind, SampleFile, SampleFormat, SampleReader};
use crate::interner::Interner;
use crate::{LimitError, Sample, Symbol};

const MAX_EVENTS: usize = 1 << 31;

/// One record of a log. Its id, output and time are each given for all records of a log, or for none.
pub struct Event<'a> {
    pub line: usize,
    /// Its trace. Without ids, the log is one trace.
    pub id: Option<&'a str>,
    pub symbol: &'a str,
    pub output: Option<&'a str>,
    pub time: Option<&'a str>,
    /// The label of its trace. One event of the trace is enough to give it.
    pub label: Option<&'a str>,
}

/// A symbol for each event, in the order of arrival.
#[derive(Default)]
struct Column {
    names: Interner,
    symbols: Vec<Symbol>,
}

impl Column {
    #[inline]
    fn push(&mut self, name: Option<&str>, expected: &'static str) -> Result<(), ParseErrorKind> {
        match name {
            Some("") => return Err(ParseErrorKind::unexpected(expected, None)),
            Some(name) => self.symbols.push(self.names.intern(name)),
            None => {}
        }
        Ok(())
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
}

impl Log {
    #[inline]
    pub fn add(&mut self, event: &Event<'_>) -> Result<(), ParseError> {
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
        self.ids.push(event.id, "an id")?;
        self.events.push(Some(event.symbol), "an event")?;
        self.outputs.push(event.output, "an output")?;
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
        match self.labels.rows[number] {
            None => {
                self.labels.rows[number] = Some(label);
                trace.label_line = line;
            }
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
            labels,
            traces,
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
        let has_ids = !ids.symbols.is_empty();
        drop(ids.symbols);
        times.sort(&mut order, lengths)?;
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
        let mut file = labels.apply(arrange(events), format, reader)?;
        file.outputs = (!outputs.symbols.is_empty()).then(|| arrange(outputs));
        file.ids = has_ids.then(|| ids.names.into_names());
        Ok(file)
    }
}
