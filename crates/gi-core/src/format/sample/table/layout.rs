//! Finding a table's delimiter and header, from its first records.

use std::cmp::Reverse;

use csv::ReaderBuilder;
use hashbrown::HashSet;

use super::headings::{self, ID, LABEL, STRING};
use crate::format::SampleReader;
use crate::format::sample::split::{SURVEYED_ROWS, is_word, most};
use crate::format::sample::vocabulary::{has_both, is_among, is_label, spelled};

const DELIMITERS: [u8; 4] = [b'\t', b',', b';', b'|'];
/// How many records, such as a title, may stand above the header.
const MAX_PREAMBLE: usize = 20;
/// Strings over fewer characters than this are unlikely to spell a heading.
const LETTERS_OF_HEADINGS: usize = 12;

pub fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    builder
}

/// The start of a table.
pub struct Layout {
    pub delimiter: u8,
    /// The number of records up to and with the header; 0 if there is none.
    pub skipped: usize,
    /// The cells of the header; empty if there is none.
    pub headings: Vec<String>,
    /// The first records after it, without blank ones and comments.
    pub body: Vec<Vec<String>>,
    /// The usual number of cells.
    pub width: usize,
}

impl Layout {
    /// The reading of `start` that is most like a table.
    pub fn find(start: &[u8], reader: &SampleReader) -> Self {
        let present = DELIMITERS
            .into_iter()
            .filter(|&delimiter| memchr::memchr(delimiter, start).is_some());
        let layouts = present.map(|delimiter| Self::under(delimiter, start, reader));
        let likeliest = layouts.min_by_key(|layout| {
            let is_wide = layout.width > 1;
            let has_labels = (0..layout.width).any(|column| layout.has_labels(column, reader));
            let known = layout
                .headings
                .iter()
                .filter(|cell| headings::is_known(cell));
            Reverse((
                is_wide && layout.skipped > 0,
                is_wide && has_labels,
                is_wide,
                known.count(),
                layout.headings.len(),
            ))
        });
        likeliest.unwrap_or_else(|| Self::under(b',', start, reader))
    }

    /// The layout of records whose cells have names, such as the keys of JSON.
    #[cfg(feature = "logs")]
    pub fn of_fields(headings: Vec<String>, body: impl Iterator<Item = Vec<String>>) -> Self {
        let width = headings.len();
        let padded = body.take(SURVEYED_ROWS).map(|mut cells| {
            cells.resize(width, String::new());
            cells
        });
        Self {
            delimiter: b',',
            skipped: 1,
            body: padded.collect(),
            headings,
            width,
        }
    }

    fn under(delimiter: u8, start: &[u8], reader: &SampleReader) -> Self {
        let cells = |record: csv::ByteRecord| {
            Vec::from_iter(
                record
                    .iter()
                    .map(|cell| unpadded(&String::from_utf8_lossy(cell)).to_owned()),
            )
        };
        let records = dialect(delimiter).from_reader(start).into_byte_records();
        let records = (1..).zip(records.map_while(Result::ok).map(cells));
        let (numbers, body): (Vec<usize>, Vec<Vec<String>>) = records
            .filter(|(_, cells)| {
                filled(cells) > 0 && !(cells.len() == 1 && cells[0].starts_with("# "))
            })
            .take(SURVEYED_ROWS)
            .unzip();
        let mut widths = Vec::from_iter(body.iter().map(Vec::len));
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(1);
        let mut layout = Self {
            delimiter,
            skipped: 0,
            headings: Vec::new(),
            body,
            width,
        };
        if let Some(at) = layout.header(reader) {
            layout.skipped = numbers[at];
            layout.headings = layout.body.drain(..=at).next_back().unwrap_or_default();
            if layout.body.first().is_some_and(|cells| is_rule(cells)) {
                layout.skipped = numbers[at + 1];
                layout.body.remove(0);
            }
            layout.body.retain(|cells| *cells != layout.headings);
            // R gives the column of row numbers no heading, not even an empty one.
            if layout.headings.len() + 1 == width && layout.counts_from(1, 0) {
                layout.headings.insert(0, String::new());
            }
            layout.width = layout.headings.len();
        }
        layout
    }

    /// The position of the header in the body, which still has it.
    fn header(&self, reader: &SampleReader) -> Option<usize> {
        // A title has fewer cells than the table, or only one that is filled.
        let is_full =
            |cells: &Vec<String>| cells.len() >= self.width && filled(cells) >= self.width.min(2);
        let first = self.body.iter().position(is_full);
        let is_header = |&at: &usize| {
            let cells = &self.body[at];
            let is_named = |name: &String| {
                name.parse::<usize>().is_err() && headings::position(cells, name).is_some()
            };
            let known = cells.iter().filter(|cell| headings::is_known(cell)).count();
            let is_first =
                Some(at) == first || (at == 0 && cells.len() == self.width && cells[0].is_empty());
            (reader.columns.names().any(is_named) && cells.len() >= self.width.min(2))
                || (known > 1 && self.are_headings(at))
                || (is_first && known == 1 && self.are_headings(at))
                || (is_first && self.heads_labels(at, reader))
                || (at == 0 && (self.is_bare_frame() || self.heads_values()))
        };
        (0..self.body.len().min(MAX_PREAMBLE + 1)).find(is_header)
    }

    /// Whether the table is a data frame without names: `,0,1` above rows that are numbered from 0.
    fn is_bare_frame(&self) -> bool {
        let is_count = |(count, cell): (usize, &str)| cell.parse() == Ok(count);
        let cells = &self.body[0];
        self.body.len() > 2
            && cells[0].is_empty()
            && cells[1..]
                .iter()
                .map(String::as_str)
                .enumerate()
                .all(is_count)
            && self.below(0, 0).enumerate().all(is_count)
    }

    /// Whether the table is one column, with a word above values that are more than words.
    fn heads_values(&self) -> bool {
        let is_wordy = |cell: &str| {
            cell.chars()
                .all(|c| c.is_alphabetic() || c == '_' || c == ' ')
        };
        let first = &self.body[0][0];
        self.width == 1
            && self.body.len() > 2
            && is_word(first)
            && is_wordy(first)
            && (is_among(first, &["name", "value"]) || !self.below(0, 0).any(is_wordy))
    }

    /// The filled cells under a cell, but for those of repeated headers.
    fn below(&self, at: usize, column: usize) -> impl Iterator<Item = &str> + Clone {
        let rows = self.body[at + 1..]
            .iter()
            .filter(move |cells| **cells != self.body[at]);
        rows.filter_map(move |cells| cells.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Whether no cell of this record could be data: a label, or a value that comes again.
    fn are_headings(&self, at: usize) -> bool {
        let is_id = |cell: &str| is_among(&headings::plain(cell), ID);
        let heads_log = self.body[at].iter().any(|cell| is_id(cell));
        self.body[at].iter().enumerate().all(|(column, cell)| {
            let mut below = self.below(at, column);
            if is_label(cell) && most(below.clone(), is_label) {
                // `valid` or `y` heads a column that says the same in other words.
                return is_among(cell, LABEL)
                    && below.clone().any(|other| spelled(other) == spelled(cell))
                    && !below.any(|other| other.eq_ignore_ascii_case(cell));
            }
            // A list of words may have `word` in it, and a log an event called `action`.
            let may_recur =
                is_among(cell, STRING) || (heads_log && headings::is_known(cell) && !is_id(cell));
            may_recur || !below.any(|other| other == cell)
        })
    }

    /// Whether this record has words above a column of labels, and is no row with a mistyped label.
    fn heads_labels(&self, at: usize, reader: &SampleReader) -> bool {
        let cells = &self.body[at];
        let is_over_labels = |column: usize| {
            let mut below = self.below(at, column).peekable();
            below.peek().is_some() && below.all(is_label)
        };
        let is_foreign = |column: usize| {
            let letters: HashSet<char> = self.below(at, column).flat_map(str::chars).collect();
            letters.len() >= LETTERS_OF_HEADINGS
                || !cells[column].chars().all(|c| letters.contains(&c))
        };
        let columns = || (0..cells.len()).filter(|&column| !cells[column].is_empty());
        let is_positive = |cell: &String| reader.is_positive(cell);
        self.width > 1
            && !cells.iter().any(is_positive)
            && columns().any(|column| is_word(&cells[column]) && is_over_labels(column))
            && columns().any(|column| !is_over_labels(column) && is_foreign(column))
            && self.are_headings(at)
    }

    /// The filled cells of a column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let rows = self
            .body
            .iter()
            .filter(|cells| cells.len() > 1 || self.width == 1);
        rows.filter_map(move |cells| cells.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Whether a column is mostly labels, or has the one that was named as positive.
    pub fn has_labels(&self, column: usize, reader: &SampleReader) -> bool {
        most(self.cells(column), |cell| spelled(cell).is_some())
            || self.cells(column).any(|cell| reader.is_positive(cell))
    }

    /// Whether it has two columns, of which one has labels of both kinds or the one named as positive.
    pub fn has_strings_and_labels(&self, reader: &SampleReader) -> bool {
        let is_labels = |column: usize| {
            let mut cells = self.cells(column);
            (cells.clone().all(is_label) && has_both(cells.clone()))
                || cells.any(|cell| reader.is_positive(cell))
        };
        self.width == 2 && (0..2).any(is_labels)
    }

    /// Whether a column only numbers the rows, as the index of a data frame does.
    pub fn is_index(&self, column: usize) -> bool {
        match self.headings.get(column) {
            Some(heading) => {
                heading.is_empty()
                    || heading.starts_with("Unnamed: ")
                    || is_among(heading, &["index", "idx", "#", "no", "nr", "row"])
            }
            None => self.width > 2 && (self.counts_from(0, column) || self.counts_from(1, column)),
        }
    }

    fn counts_from(&self, first: usize, column: usize) -> bool {
        (first..)
            .zip(self.cells(column))
            .all(|(count, cell)| cell.parse() == Ok(count))
    }
}

/// A cell without the blanks around it. In `1, "ab"` the quotes go too, which the blank hid from the parser.
#[inline]
pub fn unpadded(cell: &str) -> &str {
    let text = cell.trim();
    let quoted = || text.strip_prefix('"')?.strip_suffix('"');
    cell.starts_with(' ').then(quoted).flatten().unwrap_or(text)
}

/// Whether a record is the line that Markdown and database shells draw under a header.
fn is_rule(cells: &[String]) -> bool {
    let text = cells.concat();
    text.contains("---") && text.chars().all(|c| matches!(c, '-' | '+' | ':'))
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}
