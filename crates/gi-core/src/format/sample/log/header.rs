//! Finding an event log's header, its delimiter and the role of each column.

use csv::ReaderBuilder;

use crate::format::{Columns, ParseError, ParseErrorKind};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many records, such as a title, may stand above the header.
const MAX_PREAMBLE: usize = 20;
/// How many columns a message lists, and how much of each name.
const SHOWN_COLUMNS: usize = 12;
const SHOWN_CHARS: usize = 40;

/// How a log is laid out. A role lists the positions of its columns.
pub struct Header {
    delimiter: u8,

    /// The number of records above the header.
    pub preamble: usize,
    pub names: Vec<String>,
    pub id: Vec<usize>,
    pub symbol: Vec<usize>,
    pub label: Vec<usize>,
    pub output: Vec<usize>,
}

fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    builder
}

/// The columns that are `named`, or else those that are headed with `role`.
fn positions(names: &[String], role: &str, named: &[String]) -> Result<Vec<usize>, String> {
    let same = |a: &str, b: &str| a.trim().to_lowercase() == b.trim().to_lowercase();
    if named.is_empty() {
        let has_role = |name: &str| same(name.split_once(':').map_or(name, |parts| parts.0), role);
        return Ok((0..names.len())
            .filter(|&column| has_role(&names[column]))
            .collect());
    }
    let find = |wanted: &String| {
        let loosely = |name: &String| {
            same(name, wanted)
                || name
                    .split_once(':')
                    .is_some_and(|parts| same(parts.1, wanted))
        };
        let found = names
            .iter()
            .position(|name| name == wanted)
            .or_else(|| names.iter().position(loosely));
        found.ok_or_else(|| format!("no column is headed {wanted:?}"))
    };
    named.iter().map(find).collect()
}

impl Header {
    /// The first record of `start` that has the column of the events, under any delimiter.
    pub fn find(start: &[u8], columns: &Columns) -> Result<Self, ParseError> {
        let mut candidates = Vec::new();
        for delimiter in DELIMITERS {
            let records = dialect(delimiter).from_reader(start).into_byte_records();
            for (preamble, record) in records
                .map_while(Result::ok)
                .take(MAX_PREAMBLE + 1)
                .enumerate()
            {
                let names = record
                    .iter()
                    .map(|name| String::from_utf8_lossy(name).trim().to_owned());
                candidates.push((delimiter, preamble, Vec::from_iter(names)));
            }
        }
        let has_events = |names: &[String]| {
            positions(names, "symb", &columns.symbol).is_ok_and(|found| !found.is_empty())
        };
        let likeliest = candidates.into_iter().min_by_key(|(_, preamble, names)| {
            let width = names.iter().filter(|name| !name.is_empty()).count();
            (
                !has_events(names),
                width < 2,
                *preamble,
                std::cmp::Reverse(width),
            )
        });
        let (delimiter, preamble, names) = likeliest.ok_or_else(|| {
            ParseErrorKind::unexpected("a header that names the columns", None).at(None)
        })?;
        let role =
            |role, named| positions(&names, role, named).map_err(|cause| missing(cause, &names));
        let symbol = role("symb", &columns.symbol)?;
        if symbol.is_empty() {
            return Err(missing(
                "no column is headed symb, and none was named for the events".into(),
                &names,
            ));
        }
        let mut roles = [
            role("id", &columns.id)?,
            role("type", &columns.label)?,
            role("eval", &columns.output)?,
        ];
        // A column `type` or `id` that was named for another role has only that role.
        let named = [&columns.id, &columns.label, &columns.output].map(|names| !names.is_empty());
        let taken: Vec<usize> = (0..3)
            .filter(|&at| named[at])
            .flat_map(|at| roles[at].clone())
            .chain(symbol.clone())
            .collect();
        (0..3)
            .filter(|&at| !named[at])
            .for_each(|at| roles[at].retain(|column| !taken.contains(column)));
        let [id, label, output] = roles;
        Ok(Self {
            delimiter,
            preamble,
            names,
            id,
            symbol,
            label,
            output,
        })
    }

    pub fn dialect(&self) -> ReaderBuilder {
        dialect(self.delimiter)
    }

    /// The columns that have no role.
    pub fn unused(&self) -> Vec<String> {
        let has_role = |column| {
            [&self.id, &self.symbol, &self.label, &self.output]
                .iter()
                .any(|role| role.contains(&column))
        };
        let unused = self
            .names
            .iter()
            .enumerate()
            .filter(|&(column, name)| !has_role(column) && !name.is_empty());
        unused.map(|(_, name)| name.clone()).collect()
    }
}

pub fn missing(cause: String, names: &[String]) -> ParseError {
    let shown: Vec<String> = names
        .iter()
        .take(SHOWN_COLUMNS)
        .map(|name| format!("{:?}", name.chars().take(SHOWN_CHARS).collect::<String>()))
        .collect();
    ParseErrorKind::MissingColumn(format!("{cause}; the columns are {}", shown.join(", "))).at(None)
}
