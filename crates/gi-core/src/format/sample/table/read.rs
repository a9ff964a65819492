//! Reading a table, of strings or of events.

use std::io::Read;

use csv::StringRecord;

use super::formula::unguarded;
use super::headings::{self, STRING};
use super::layout::Layout;
use super::records::{self, Visit, cell, unreadable};
use super::roles::Roles;
use crate::format::lines::lines;
use crate::format::sample::events::{Event, Log};
use crate::format::sample::split::{self, most};
use crate::format::sample::strings::{self, StringRow};
use crate::format::sample::vocabulary::{has_both, is_among, is_label};
use crate::format::sample::{detect, doubt, wrapping};
use crate::format::{
    ParseError, ParseErrorKind, SampleDoubt, SampleFile, SampleFormat, SampleReader, SampleWarning,
};
use crate::text;

/// How much of a table shows its layout.
pub const START_BYTES: usize = 1 << 16;
/// What joins the columns of one role.
pub const GLUE: &str = "__";

impl SampleReader {
    /// Reads a table, such as a file named `.csv`. An event log is read as it streams by, so that
    /// memory follows the number of events and not the size of the file: 12 bytes an event, 20 more
    /// for its time, and the distinct ids. Its bytes are UTF-8, or UTF-16 with a byte-order mark.
    /// Traces come in the order of their first rows.
    pub fn read_log(&self, bytes: impl Read) -> Result<SampleFile, ParseError> {
        #[cfg(feature = "logs")]
        return self.open(bytes).map_err(unreadable)?.or_table(true).read();
        #[cfg(not(feature = "logs"))]
        self.finish(self.read_decoded(&mut text::decode(bytes))?)
    }

    pub(in crate::format::sample) fn read_decoded(
        &self,
        rest: &mut dyn Read,
    ) -> Result<SampleFile, ParseError> {
        let mut start = Vec::new();
        let mut limited = rest.take(START_BYTES as u64);
        limited.read_to_end(&mut start).map_err(unreadable)?;
        let invalid = |error: text::TextError| match error {
            text::TextError::Encoding { line } => {
                ParseErrorKind::Invalid(text::NOT_TEXT.into()).at(line)
            }
            other => ParseErrorKind::Invalid(other.to_string()).at(None),
        };
        // The start may end within a character.
        if let Err(error) = str::from_utf8(&start)
            && error.error_len().is_some()
        {
            return Err(invalid(text::not_text(&start, error)));
        }
        let opening = String::from_utf8_lossy(&start);
        wrapping::check(&opening, self)?;
        let layout = Layout::find(whole_lines(&start), self);
        if layout.skipped == 0 && !self.whole_lines {
            doubt::check_markup(&opening)?;
        }
        let has_columns = if self.whole_lines {
            layout.has_strings_and_labels(self)
        } else {
            layout.width > 1 && !doubt::are_traces(&detect::survey(&opening))
        };
        if has_columns
            || layout.skipped > 0
            || self.wants_table()
            || opening.starts_with('"')
            || opening.contains("\n\"")
        {
            return self.read_table(&mut start.chain(rest), &layout);
        }
        // One column, or a trace a row, without a header or quotes is a plain file, whatever its name.
        self.read_rows(&text::read(start.chain(rest)).map_err(invalid)?)
    }

    /// Reads `text` if it is a table: by the user's word, by its header, or by a column of labels.
    pub(in crate::format::sample) fn read_if_table(
        &self,
        text: &str,
    ) -> Result<Option<SampleFile>, ParseError> {
        let start = whole_lines(text.as_bytes());
        if !self.wants_table() {
            // Most files are one of these, and trying each delimiter takes as long as reading a small one.
            let is_terse = |label: &str| {
                is_label(label) && !label.eq_ignore_ascii_case("y") && !headings::is_known(label)
            };
            let has_delimiter = memchr::memchr3(b',', b';', b'|', start)
                .or(memchr::memchr(b'\t', start))
                .is_some();
            if !(has_delimiter || self.has_lone_heading(text))
                || detect::are_labelled_strings(&detect::survey(text), is_terse)
            {
                return Ok(None);
            }
        }
        let layout = Layout::find(start, self);
        if !self.wants_table() && !self.is_table(&layout, text)? {
            return Ok(None);
        }
        let mut normalized = text::decode(text.as_bytes());
        self.read_table(&mut normalized, &layout).map(Some)
    }

    /// Whether `text` is a table even to a reader of whole lines: by its header, or by its labels.
    pub(in crate::format::sample) fn is_plainly_table(&self, text: &str) -> bool {
        let layout = Layout::find(whole_lines(text.as_bytes()), self);
        match layout.skipped {
            0 => layout.has_strings_and_labels(self) && self.is_table(&layout, text) != Ok(false),
            _ => layout.width > 1 || self.has_lone_heading(text),
        }
    }

    /// Whether the first line is a heading such as `string`, which the strings below could not spell.
    fn has_lone_heading(&self, text: &str) -> bool {
        let mut rows = lines(text).map(|(_, line)| line.trim());
        let heading = rows.next().filter(|first| {
            self.format.is_none() && is_among(first, STRING) && !self.has_symbol(first)
        });
        heading.is_some_and(|heading| {
            rows.clone().next().is_some()
                && most(heading.chars(), |letter| {
                    !rows.clone().any(|row| row.contains(letter))
                })
        })
    }

    fn is_table(&self, layout: &Layout, text: &str) -> Result<bool, ParseError> {
        if layout.width < 2 {
            return Ok(layout.skipped > 0 && self.has_lone_heading(text));
        }
        if doubt::check_markup(text).is_err() {
            return Ok(false);
        }
        if layout.skipped > 0 || self.format.is_some() {
            return Ok(layout.skipped > 0);
        }
        let filled = |column: &usize| layout.cells(*column).next().is_some();
        let last = (0..layout.width).rfind(filled).unwrap_or(0);
        let is_regular = 10
            * layout
                .body
                .iter()
                .filter(|cells| cells.len() != layout.width)
                .count()
            <= layout.body.len() + 9;
        let labelled = [last, 0]
            .into_iter()
            .find(|&column| layout.has_labels(column, self));
        let Some(labelled) = labelled.filter(|_| last > 0 && is_regular) else {
            return Ok(false);
        };
        if layout.delimiter == b'\t' {
            // Otherwise it is the format chars or tokens, in which quotes are symbols.
            let is_quoted = text.trim_end().ends_with('"');
            return Ok(labelled == 0 || last > 1 || is_quoted);
        }
        // `1,250` and `0,5` are numbers too, and a model may know the delimiter as a symbol.
        let is_number = |cell: &str| {
            cell.bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
        };
        let are_numbers = layout.delimiter == b','
            && (0..=last).all(|column| most(layout.cells(column), is_number));
        let is_quoted = text.contains('"');
        if (are_numbers && (labelled == 0 || last > 1))
            || (self.knows(char::from(layout.delimiter)) && !is_quoted)
        {
            return if has_both(layout.cells(labelled)) && self.known().is_none() {
                Err(SampleDoubt::Columns.into())
            } else {
                Ok(false)
            };
        }
        Ok(true)
    }

    fn read_table(&self, text: &mut dyn Read, layout: &Layout) -> Result<SampleFile, ParseError> {
        let roles = Roles::assign(layout, self)?;
        let mut file = if roles.symbol.is_empty() {
            self.read_strings(|visit| records::for_each(text, layout, visit), &roles)?
        } else {
            self.read_events(text, layout, &roles)?
        };
        let is_unused =
            |&(column, name): &(usize, &String)| roles.is_free(column) && !name.is_empty();
        let unused = Vec::from_iter(
            layout
                .headings
                .iter()
                .enumerate()
                .filter(is_unused)
                .map(|(_, name)| name.clone()),
        );
        if !unused.is_empty() {
            file.warnings.push(SampleWarning::IgnoredColumns(unused));
        }
        Ok(file)
    }

    fn read_events(
        &self,
        text: &mut dyn Read,
        layout: &Layout,
        roles: &Roles,
    ) -> Result<SampleFile, ParseError> {
        let mut log = Log::new(self);
        records::for_each(text, layout, as_events(roles, |event| log.add(&event)))?;
        let file = log.finish(SampleFormat::Csv, self)?;
        roles.check_grouping(&file)?;
        Ok(file)
    }

    /// Reads the records that `records` visits, each of which has a string.
    pub(in crate::format::sample) fn read_strings(
        &self,
        records: impl FnOnce(Visit<'_>) -> Result<(), ParseError>,
        roles: &Roles,
    ) -> Result<SampleFile, ParseError> {
        // All strings are needed to tell their symbols. Each row is its line, and where its string and its label end.
        let mut cells = String::new();
        let mut ends = Vec::new();
        let mut ids = Vec::new();
        let mut joined = String::new();
        records(&mut |record, line| {
            cells += cell(record, &roles.string, " ", &mut joined).map_or("", unguarded);
            let string_end = cells.len();
            cells += cell(record, &roles.label, GLUE, &mut joined).unwrap_or_default();
            ends.push((line, string_end, cells.len()));
            ids.extend(cell(record, &roles.id, GLUE, &mut joined).map(str::to_owned));
            Ok(())
        })?;
        let rows = ends.iter().scan(0, |start, &(line, string_end, end)| {
            Some(StringRow {
                line,
                string: &cells[std::mem::replace(start, end)..string_end],
                label: Some(&cells[string_end..end]).filter(|label| !label.is_empty()),
            })
        });
        let has_labels = rows.clone().any(|row| row.label.is_some());
        let telling = rows
            .clone()
            .filter(|row| !has_labels || row.label.is_some());
        let split = split::choose(telling.map(|row| row.string), self)?;
        let mut file = strings::read(rows, split, SampleFormat::Csv, self)?;
        file.ids = (!roles.id.is_empty()).then_some(ids);
        Ok(file)
    }
}

/// Makes a visitor of records from one of events.
pub fn as_events(
    roles: &Roles,
    mut visit: impl FnMut(Event<'_>) -> Result<(), ParseError>,
) -> impl FnMut(&StringRecord, usize) -> Result<(), ParseError> {
    let [mut id, mut symbol, mut output, mut time, mut label] = [const { String::new() }; 5];
    move |record, line| {
        visit(Event {
            line,
            id: cell(record, &roles.id, GLUE, &mut id).map(unguarded),
            symbol: cell(record, &roles.symbol, GLUE, &mut symbol).map_or("", unguarded),
            output: cell(record, &roles.output, GLUE, &mut output).map(unguarded),
            time: cell(record, &roles.time, " ", &mut time),
            label: cell(record, &roles.label, GLUE, &mut label).filter(|label| !label.is_empty()),
        })
    }
}

/// The start of `text`, without a line that is cut short.
pub fn whole_lines(text: &[u8]) -> &[u8] {
    match text.get(..START_BYTES) {
        Some(start) => &start[..memchr::memrchr2(b'\n', b'\r', start).unwrap_or(START_BYTES)],
        None => text,
    }
}
