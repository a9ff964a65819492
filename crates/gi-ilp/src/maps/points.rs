//! Which points of the plane to visit.

use std::ops::RangeInclusive;

use csv::{ReaderBuilder, StringRecord};
use hashbrown::HashSet;

use super::error::MapError;
use crate::generate::RandomModel;

/// What spreadsheets put between cells. The header shows which of them a table uses.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// A point of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// m, the literals of the concept.
    pub literals: usize,
    /// L, the constants of an example.
    pub constants: usize,
}

impl From<RandomModel> for Point {
    fn from(model: RandomModel) -> Self {
        Self {
            literals: model.literals(),
            constants: model.constants(),
        }
    }
}

/// Every point of a rectangle, a value of L at a time.
pub fn grid(
    literals: RangeInclusive<usize>,
    constants: RangeInclusive<usize>,
) -> impl Iterator<Item = Point> {
    constants.flat_map(move |constants| {
        literals.clone().map(move |literals| Point {
            literals,
            constants,
        })
    })
}

/// The distinct points of a CSV table with the columns `m` and `L`. Other columns, empty rows and
/// rows above the header are skipped.
pub fn parse_points(text: &str) -> Result<Vec<Point>, MapError> {
    for delimiter in DELIMITERS {
        let rows: Vec<_> = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes())
            .into_records()
            .collect::<Result<_, _>>()?;
        for (at, row) in rows.iter().enumerate() {
            let column = |name| {
                row.iter()
                    .position(|cell| bare(cell).eq_ignore_ascii_case(name))
            };
            if let (Some(m), Some(l)) = (column("m"), column("L")) {
                return points_of(text, &rows[at + 1..], m, l);
            }
        }
    }
    Err(MapError::NoHeader)
}

/// `m` and `l` are the positions of those columns.
fn points_of(
    text: &str,
    rows: &[StringRecord],
    m: usize,
    l: usize,
) -> Result<Vec<Point>, MapError> {
    let mut points = Vec::new();
    let mut seen = HashSet::new();
    for row in rows {
        if row.iter().all(|cell| bare(cell).is_empty()) {
            continue;
        }
        let number = |column| row.get(column).and_then(whole_number);
        let (Some(literals), Some(constants)) = (number(m), number(l)) else {
            return Err(MapError::NotAPoint(line_of(text, row)));
        };
        let point = Point {
            literals,
            constants,
        };
        if seen.insert(point) {
            points.push(point);
        }
    }
    if points.is_empty() {
        return Err(MapError::NoPoints);
    }
    Ok(points)
}

/// Quotes that follow a space are still in the cell.
fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// Spreadsheets may write 8 as `8.0`.
fn whole_number(cell: &str) -> Option<usize> {
    let number: f64 = bare(cell).parse().ok()?;
    let whole = number as usize;
    (whole as f64 == number).then_some(whole)
}

/// The reader places a row at the end of the one before it, ahead of any empty lines.
fn line_of(text: &str, row: &StringRecord) -> usize {
    row.position().map_or(1, |position| {
        let rest = text.bytes().skip(position.byte() as usize);
        let line_ends = rest.take_while(|byte| matches!(byte, b'\r' | b'\n'));
        position.line() as usize + line_ends.filter(|&byte| byte == b'\n').count()
    })
}
