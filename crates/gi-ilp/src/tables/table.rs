//! Tables in memory, and finding them and their columns by name.

use std::fmt;

use super::column::Column;
use super::error::TableError;
use crate::syntax::Name;

/// The most rows that a table may have.
pub const MAX_ROWS: usize = 100_000_000;

/// Columns of one table that name a row of another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ForeignKey {
    /// The table that refers.
    pub child: Name,
    /// Its columns.
    pub columns: Vec<Name>,
    /// The table that is referred to.
    pub parent: Name,
    /// Its columns, which identify a row.
    pub parent_columns: Vec<Name>,
}

impl fmt::Display for ForeignKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let child = qualified(&self.child, &self.columns);
        write!(
            f,
            "{child}={}",
            qualified(&self.parent, &self.parent_columns)
        )
    }
}

/// `TABLE.COLUMN`, or `TABLE.FIRST,SECOND`.
pub(super) fn qualified(table: &str, columns: &[Name]) -> String {
    format!("{table}.{}", columns.join(","))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub name: Name,
    pub rows: usize,
    pub columns: Vec<Column>,
    /// The primary key that the schema declares, if any.
    pub key: Vec<Name>,
    pub foreign_keys: Vec<ForeignKey>,
    /// SQLite's numbers for the rows of a table without a primary key. Other rows count from 1.
    pub row_ids: Vec<i64>,
    pub is_view: bool,
}

/// The item of this name, or else one whose name differs only in case, as in SQL.
fn position<T>(items: &[T], name: &str, name_of: impl Fn(&T) -> &str) -> Option<usize> {
    let exact = items.iter().position(|item| name_of(item) == name);
    exact.or_else(|| {
        items
            .iter()
            .position(|item| name_of(item).eq_ignore_ascii_case(name))
    })
}

impl Table {
    pub fn column(&self, name: &str) -> Result<&Column, TableError> {
        match position(&self.columns, name, |column| &column.name) {
            Some(at) => Ok(&self.columns[at]),
            None => Err(TableError::NoColumn {
                table: self.name.to_string(),
                name: name.to_owned(),
                known: self
                    .columns
                    .iter()
                    .map(|column| column.name.to_string())
                    .collect(),
            }),
        }
    }

    pub fn columns_named(&self, names: &[Name]) -> Result<Vec<&Column>, TableError> {
        names.iter().map(|name| self.column(name)).collect()
    }
}

/// The tables of a database or of some CSV files, in memory.
///
/// A column takes four bytes a row, and holds each of its distinct values once.
#[derive(Clone, Debug)]
pub struct Tables {
    pub(super) tables: Vec<Table>,
}

impl Tables {
    /// The name of each table, and its number of rows.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.tables
            .iter()
            .map(|table| (table.name.as_str(), table.rows))
    }

    pub(super) fn position(&self, name: &str) -> Result<usize, TableError> {
        position(&self.tables, name, |table| &table.name).ok_or_else(|| TableError::NoTable {
            name: name.to_owned(),
            known: self
                .tables
                .iter()
                .map(|table| table.name.to_string())
                .collect(),
        })
    }

    pub(super) fn table(&self, name: &str) -> Result<&Table, TableError> {
        Ok(&self.tables[self.position(name)?])
    }

    /// What `TABLE.COLUMN` or `TABLE.FIRST,SECOND` names, in the tables' own spelling. Names may
    /// have dots and commas themselves, and the only table needs no naming.
    pub(super) fn resolve(&self, text: &str) -> Result<(&Table, Vec<Name>), TableError> {
        let splits = text
            .match_indices('.')
            .map(|(at, _)| (&text[..at], &text[at + 1..]));
        let only = match &self.tables[..] {
            [only] => Some((only.name.as_str(), text)),
            _ => None,
        };
        let mut failure = None;
        for (table, columns) in splits.chain(only) {
            let Ok(table) = self.table(table) else {
                continue;
            };
            let found = match table.column(columns) {
                Ok(column) => Ok(vec![column]),
                Err(_) => columns
                    .split(',')
                    .map(|name| table.column(name.trim()))
                    .collect(),
            };
            match found {
                Ok(found) => {
                    return Ok((
                        table,
                        found.iter().map(|column| column.name.clone()).collect(),
                    ));
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.unwrap_or_else(|| {
            let known = self
                .tables
                .iter()
                .map(|table| table.name.to_string())
                .collect();
            match text.split_once('.') {
                Some((name, _)) => TableError::NoTable {
                    name: name.to_owned(),
                    known,
                },
                None => TableError::Unqualified {
                    name: text.to_owned(),
                    known,
                },
            }
        }))
    }
}
