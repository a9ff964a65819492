//! Following a foreign key: which row each row refers to.

use std::borrow::Cow;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::cell;
use super::column::{Column, NULL};
use super::error::TableError;
use super::table::{ForeignKey, Tables};

/// A value as a join compares it.
#[derive(PartialEq, Eq, Hash)]
enum KeyValue<'a> {
    Integer(i64),
    Real(u64),
    Text(Cow<'a, str>),
}

impl<'a> KeyValue<'a> {
    fn new(text: &'a str, is_numeric: bool, ignores_case: bool) -> Self {
        if is_numeric {
            if let Ok(integer) = text.trim_ascii().parse() {
                return Self::Integer(integer);
            }
            match cell::number(text) {
                Some(real) if real as i64 as f64 == real => return Self::Integer(real as i64),
                Some(real) => return Self::Real(real.to_bits()),
                None => {}
            }
        }
        Self::Text(if ignores_case {
            text.to_ascii_lowercase().into()
        } else {
            text.into()
        })
    }
}

/// The rows of both columns, in codes that are equal where the values join.
fn shared_codes(child: &Column, parent: &Column) -> [Vec<u32>; 2] {
    let is_numeric = child.declared.is_numeric
        || parent.declared.is_numeric
        || (child.has_only_numbers() && parent.has_only_numbers());
    let value = |text| KeyValue::new(text, is_numeric, parent.declared.ignores_case);
    let mut index = HashMap::with_capacity(parent.texts().len());
    let of_parent = (0..)
        .zip(parent.texts())
        .map(|(code, text)| *index.entry(value(text)).or_insert(code));
    let of_parent = Vec::from_iter(of_parent);
    let of_child = child
        .texts()
        .map(|text| index.get(&value(text)).copied().unwrap_or(NULL));
    let of_child = Vec::from_iter(of_child);
    [(child, of_child), (parent, of_parent)].map(|(column, shared)| follow(&column.codes, &shared))
}

/// `map` at each of `indexes`, where [`NULL`] stays so.
pub(super) fn follow(indexes: &[u32], map: &[u32]) -> Vec<u32> {
    let at = |&index: &u32| map.get(index as usize).copied().unwrap_or(NULL);
    indexes.iter().map(at).collect()
}

fn tuple(columns: &[impl AsRef<[u32]>], row: usize) -> Option<SmallVec<[u32; 4]>> {
    let codes = columns.iter().map(|codes| codes.as_ref()[row]);
    codes.map(|code| (code != NULL).then_some(code)).collect()
}

/// The row of each tuple of codes, or the first row that repeats one.
fn index_rows(columns: &[impl AsRef<[u32]>]) -> Result<HashMap<SmallVec<[u32; 4]>, u32>, usize> {
    let mut index = HashMap::new();
    for row in 0..columns.first().map_or(0, |codes| codes.as_ref().len()) {
        if tuple(columns, row).is_some_and(|codes| index.insert(codes, row as u32).is_some()) {
            return Err(row);
        }
    }
    Ok(index)
}

/// The first row that has the same values in `columns` as an earlier one.
pub(super) fn first_repeat(columns: &[&Column]) -> Option<usize> {
    if columns.iter().any(|column| column.is_unique()) {
        return None;
    }
    index_rows(&Vec::from_iter(columns.iter().map(|column| &column.codes))).err()
}

/// Says that the values of `row` do not identify it.
pub(super) fn repeat_cause(table: &str, columns: &[&Column], row: usize) -> String {
    let values = Vec::from_iter(columns.iter().filter_map(|column| column.text(row)));
    format!("{:?} is in more than one row of {table}", values.join(","))
}

/// A foreign key, followed for every row.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub key: ForeignKey,
    /// The positions of the two tables.
    pub child: usize,
    pub parent: usize,
    /// For each row of the child, the row of the parent, or [`NULL`].
    pub parent_rows: Vec<u32>,
    /// How many rows refer to a row, and how many have values that no row has.
    pub matched: usize,
    pub dangling: usize,
}

impl Link {
    pub fn new(tables: &Tables, key: &ForeignKey) -> Result<Self, TableError> {
        let broken = |cause: String| TableError::BrokenKey {
            key: key.to_string(),
            cause,
        };
        let find = |table, columns| {
            let at = tables.position(table)?;
            Ok((at, tables.tables[at].columns_named(columns)?))
        };
        let explain = |error: TableError| broken(error.to_string());
        let (child, columns) = find(&key.child, &key.columns).map_err(explain)?;
        let (parent, parent_columns) = find(&key.parent, &key.parent_columns).map_err(explain)?;
        if columns.len() != parent_columns.len() || columns.is_empty() {
            return Err(broken(
                "its two sides must have the same number of columns".into(),
            ));
        }
        let pairs = columns.iter().zip(&parent_columns);
        let (from, to): (Vec<_>, Vec<_>) = pairs
            .map(|(from, to)| shared_codes(from, to).into())
            .unzip();
        let index = index_rows(&to)
            .map_err(|row| broken(repeat_cause(&key.parent, &parent_columns, row)))?;
        let rows = 0..tables.tables[child].rows;
        let parent_row = |row| tuple(&from, row).and_then(|codes| index.get(&codes).copied());
        let parent_rows = Vec::from_iter(rows.clone().map(|row| parent_row(row).unwrap_or(NULL)));
        let has_values = |row| {
            columns
                .iter()
                .all(|column| column.text(row).is_some_and(|text| !cell::is_missing(text)))
        };
        Ok(Self {
            key: key.clone(),
            child,
            parent,
            matched: parent_rows.iter().filter(|&&row| row != NULL).count(),
            dangling: rows
                .filter(|&row| parent_rows[row] == NULL && has_values(row))
                .count(),
            parent_rows,
        })
    }

    /// As [`new`](Self::new), but the key is also broken if it has values and none finds a row.
    pub fn matching(tables: &Tables, key: &ForeignKey) -> Result<Self, TableError> {
        let link = Self::new(tables, key)?;
        if link.matched == 0 && link.dangling > 0 {
            let cause = "no value on its left side is on its right side".into();
            return Err(TableError::BrokenKey {
                key: key.to_string(),
                cause,
            });
        }
        Ok(link)
    }

    /// How many rows of the parent are referred to.
    pub fn parents_used(&self) -> usize {
        let rows = self.parent_rows.iter().filter(|&&row| row != NULL);
        fixedbitset::FixedBitSet::from_iter(rows.map(|&row| row as usize)).count_ones(..)
    }

    pub fn is_one_to_one(&self) -> bool {
        self.parents_used() == self.matched
    }
}
