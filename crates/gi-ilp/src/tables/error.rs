//! What can go wrong with tables, their keys and their rules.

use std::path::PathBuf;

use gi_core::Stop;
use gi_core::text::TextError;

/// How many names a message lists.
const LISTED_NAMES: usize = 20;

/// Why tables could not be read, learned from or classified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// A file or folder could not be read.
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] TextError),
    /// The path holds no tables, or SQLite refused it.
    #[error("{}: {cause}", path.display())]
    Source {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A CSV file is ragged, or otherwise malformed.
    #[error("{file}: line {line}: {cause}")]
    Csv {
        /// The file, or the name of the table.
        file: String,
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// No table has this name.
    #[error("there is no table {name:?}; the tables are {}", listed(known))]
    NoTable {
        /// What was asked for.
        name: String,
        /// The tables that there are.
        known: Vec<String>,
    },
    /// A column is named without its table.
    #[error(
        "{name:?} must be written as TABLE.COLUMN; the tables are {}",
        listed(known)
    )]
    Unqualified {
        /// What was asked for.
        name: String,
        /// The tables that there are.
        known: Vec<String>,
    },
    /// The table has no column of this name.
    #[error(
        "the table {table:?} has no column {name:?}; its columns are {}",
        listed(known)
    )]
    NoColumn {
        /// The table.
        table: String,
        /// What was asked for.
        name: String,
        /// The columns that there are.
        known: Vec<String>,
    },
    /// A key does not identify rows, or refers to nothing.
    #[error("the key {key} is broken: {cause}")]
    BrokenKey {
        /// The key.
        key: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The values of a column can be read in two ways.
    #[error("{column}: {cause}")]
    Ambiguous {
        /// The column, as `TABLE.COLUMN`.
        column: String,
        /// A value, and its two readings.
        cause: String,
    },
    /// The target cannot be learned or scored.
    #[error("the target {target} {cause}")]
    Target {
        /// The target, as `TABLE.COLUMN`.
        target: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The budget ran out in work that has no partial result.
    #[error("stopped because {0}")]
    Stopped(Stop),
}

impl From<Stop> for TableError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

fn listed(names: &[String]) -> String {
    let shown = names.iter().take(LISTED_NAMES);
    let mut shown = Vec::from_iter(shown.map(|name| format!("{name:?}")));
    if names.len() > LISTED_NAMES {
        shown.push(format!("and {} more", names.len() - LISTED_NAMES));
    }
    shown.join(", ")
}
