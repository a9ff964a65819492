//! Grouping the events of a log into traces.

use csv::StringRecord;

use super::formula::unguarded;
use super::header::Header;
use crate::format::sample::label::spelled_label;
use crate::format::{Labels, ParseError, ParseErrorKind, SampleFile, SampleFormat};
use crate::interner::Interner;
use crate::{LimitError, Sample, Symbol};

const MAX_EVENTS: usize = 1 << 31;

/// The text of a role's columns in `record`. It is empty if all of them are.
#[inline]
fn cell<'a>(record: &'a StringRecord, columns: &[usize], joined: &'a mut String) -> &'a str {
    let text = |&column: &usize| record.get(column).unwrap_or_default().trim();
    if let [only] = columns {
        return text(only);
    }
    joined.clear();
    if columns.iter().any(|column| !text(column).is_empty()) {
        columns
            .iter()
            .for_each(|column| joined.extend([text(column), "__"]));
    }
    joined.strip_suffix("__").unwrap_or_default()
}

/// A symbol for each event, in the order of the file.
#[derive(Default)]
struct Column {
    names: Interner,
    symbols: Vec<Symbol>,
}

struct TraceSummary {
    length: u32,
    first_line: u32,
    /// Its label, and the line that first gave it.
    label: Option<(Symbol, u32)>,
}

#[derive(Default)]
pub struct Log {
    /// A trace's number is its provisional symbol here.
    ids: Column,
    events: Column,
    outputs: Column,
    label_names: Interner,
    traces: Vec<TraceSummary>,
    joined: String,
}

impl Log {
    #[inline]
    pub fn add(
        &mut self,
        header: &Header,
        record: &StringRecord,
        line: usize,
    ) -> Result<(), ParseErrorKind> {
        let first_event_column = header.symbol[0];
        let event = record.get(first_event_column).unwrap_or_default().trim();
        let is_blank = || record.iter().all(|cell| cell.trim().is_empty());
        // Logs that were put end to end repeat their header.
        let is_header = || record.iter().map(str::trim).eq(&header.names);
        if (event.is_empty() && is_blank())
            || (event == header.names[first_event_column] && is_header())
        {
            return Ok(());
        }
        if record.len() > header.names.len()
            && record
                .iter()
                .skip(header.names.len())
                .any(|cell| !cell.trim().is_empty())
        {
            let found = record.len();
            let declared = header.names.len();
            return Err(ParseErrorKind::Invalid(format!(
                "the row has {found} cells, but the header has {declared}"
            )));
        }
        LimitError::check(
            "the log",
            self.events.symbols.len() + 1,
            MAX_EVENTS,
            "events",
        )?;
        let roles = [
            (&mut self.ids, &header.id, "an id"),
            (&mut self.events, &header.symbol, "an event"),
            (&mut self.outputs, &header.output, "an output"),
        ];
        for (column, positions, expected) in roles.into_iter().filter(|role| !role.1.is_empty()) {
            match cell(record, positions, &mut self.joined) {
                "" => return Err(ParseErrorKind::unexpected(expected, None)),
                name => column.symbols.push(column.names.intern(unguarded(name))),
            }
        }
        let number = self.ids.symbols.last().map_or(0, |id| id.index());
        let line = u32::try_from(line).unwrap_or(0);
        if number == self.traces.len() {
            self.traces.push(TraceSummary {
                length: 0,
                first_line: line,
                label: None,
            });
        }
        let trace = &mut self.traces[number];
        trace.length += 1;
        let name = cell(record, &header.label, &mut self.joined);
        if !name.is_empty() {
            let label = self.label_names.intern(name);
            let (first, first_line) = *trace.label.get_or_insert((label, line));
            if first != label {
                return Err(ParseErrorKind::MixedLabels {
                    first_line: first_line as usize,
                });
            }
        }
        Ok(())
    }

    pub fn finish(self, header: &Header, labels: Labels) -> Result<SampleFile, ParseError> {
        let Self {
            ids,
            events,
            outputs,
            label_names,
            traces,
            ..
        } = self;
        let (label_names, label_numbers) = label_names.finish();
        let class =
            |trace: &TraceSummary| Some(&label_names[label_numbers[trace.label?.0.index()]]);
        let first_named = traces
            .iter()
            .find(|trace| class(trace).is_some_and(|name| spelled_label(name).is_none()));
        let has_labels = !label_names.is_empty();
        let has_classes = has_labels && (first_named.is_some() || labels == Labels::Classes);
        let label = |trace: &TraceSummary| match class(trace).map(spelled_label) {
            Some(Some(Some(positive))) => Some(positive || has_classes),
            Some(None) => Some(true),
            Some(Some(None)) | None => (!has_labels).then_some(true),
        };
        let group = |column: Column| {
            let (alphabet, renumbering) = column.names.finish();
            let starts = traces.iter().scan(0, |end, trace| {
                Some(std::mem::replace(end, *end + trace.length))
            });
            let mut next = Vec::from_iter(starts);
            let mut grouped = vec![Symbol::default(); column.symbols.len()];
            for (event, symbol) in column.symbols.into_iter().enumerate() {
                let slot = &mut next[ids.symbols.get(event).map_or(0, |id| id.index())];
                grouped[*slot as usize] = renumbering[symbol.index()];
                *slot += 1;
            }
            Sample::from_parts(
                alphabet,
                grouped,
                traces
                    .iter()
                    .map(|trace| (trace.length, label(trace), trace.first_line)),
            )
        };
        let mut file = SampleFile::new(group(events), SampleFormat::Csv, has_labels);
        file.outputs = (!header.output.is_empty()).then(|| group(outputs));
        let own_class = |trace| label(trace).and(class(trace)).map(str::to_owned);
        file.classes = has_classes.then(|| traces.iter().map(own_class).collect());
        file.ids = (!header.id.is_empty()).then(|| ids.names.into_names());
        let allows_classes = match labels {
            Labels::Boolean => false,
            Labels::Classes => true,
            _ => file.has_clear_classes(),
        };
        match first_named {
            Some(trace) if !allows_classes => Err(ParseErrorKind::unexpected(
                "a label (1, 0, +, -, true, false or ?)",
                class(trace),
            )
            .at(trace.label.map(|label| label.1 as usize))),
            _ => Ok(file),
        }
    }
}
