//! The tables of a SQLite file, with the keys that its schema declares.

use std::fmt::Write;
use std::path::Path;

use gi_core::Meter;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::count_row;
use crate::syntax::Name;
use crate::tables::column::ColumnBuilder;
use crate::tables::error::TableError;
use crate::tables::rules::identifier;
use crate::tables::table::{ForeignKey, MAX_ROWS, Table};

/// A blob up to this long may be a key. Of a longer one only the start is kept.
const KEY_BLOB_BYTES: usize = 64;

/// Why reading ended. SQLite's errors get the file's name later.
enum Failure {
    Source(String),
    Other(TableError),
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Source(error.to_string())
    }
}

pub(super) fn read(path: &Path, target: &str, meter: &Meter) -> Result<Vec<Table>, TableError> {
    read_tables(path, target, meter).map_err(|failure| match failure {
        Failure::Source(cause) => TableError::Source {
            path: path.to_owned(),
            cause,
        },
        Failure::Other(error) => error,
    })
}

fn read_tables(path: &Path, target: &str, meter: &Meter) -> Result<Vec<Table>, Failure> {
    // With `./` before it, a name that starts with `file:` is no URI.
    let path = Path::new(".").join(path);
    let mut connection = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    // One transaction sees one state of a database that is being written.
    let database = connection.transaction()?;
    let mut listing = database.prepare(
        r"SELECT name, type = 'view' FROM pragma_table_list
          WHERE schema = 'main' AND type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
          ORDER BY name",
    )?;
    let mut tables = Vec::new();
    for entry in listing.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))? {
        let (name, is_view): (_, bool) = entry?;
        let has_target = target
            .to_lowercase()
            .starts_with(&format!("{}.", name.to_lowercase()));
        if !is_view || has_target {
            tables.push(read_table(&database, &name, is_view, meter)?);
        }
    }
    Ok(tables)
}

fn read_table(
    database: &Connection,
    name: &str,
    is_view: bool,
    meter: &Meter,
) -> Result<Table, Failure> {
    let mut table = Table {
        name: name.into(),
        key: primary_key(database, name)?,
        foreign_keys: foreign_keys(database, name)?,
        is_view,
        ..Table::default()
    };
    let mut columns = declared_columns(database, name)?;
    let mut selected = Vec::from_iter(
        columns
            .iter()
            .map(|builder| identifier(&builder.column.name)),
    );
    let needs_row_ids = table.key.is_empty() && !is_view;
    if needs_row_ids {
        selected.push("_rowid_".into());
    }
    let order = if needs_row_ids {
        " ORDER BY _rowid_"
    } else {
        ""
    };
    // Without `NOT INDEXED`, rows may come in the order of some index.
    let source = if is_view { "" } else { " NOT INDEXED" };
    let query = format!(
        "SELECT {} FROM {}{source}{order}",
        selected.join(", "),
        identifier(name)
    );
    let mut statement = database.prepare(&query)?;
    let mut rows = statement.query([])?;
    let mut buffer = String::new();
    while let Some(row) = rows.next()? {
        for (at, column) in columns.iter_mut().enumerate() {
            push(column, row.get_ref(at)?, &mut buffer);
        }
        if needs_row_ids {
            table.row_ids.push(row.get(columns.len())?);
        }
        table.rows += 1;
        if table.rows > MAX_ROWS {
            return Err(Failure::Source(format!(
                "the table {name:?} has more than the limit of {MAX_ROWS} rows"
            )));
        }
        count_row(table.rows, meter).map_err(Failure::Other)?;
    }
    table.columns = columns.into_iter().map(ColumnBuilder::finish).collect();
    Ok(table)
}

fn push(builder: &mut ColumnBuilder, value: ValueRef<'_>, buffer: &mut String) {
    let declared = &mut builder.column.declared;
    buffer.clear();
    // Writing to a string cannot fail.
    let _ = match value {
        ValueRef::Null => return builder.push(None),
        ValueRef::Text(bytes) => {
            let text = String::from_utf8_lossy(bytes);
            declared.has_text = declared.has_text || !crate::tables::cell::is_missing(&text);
            return builder.push(Some(&text));
        }
        ValueRef::Integer(integer) => write!(buffer, "{integer}"),
        ValueRef::Real(real) if real.is_infinite() => write!(buffer, "{}e999", real.signum()),
        ValueRef::Real(real) => write!(buffer, "{real:?}"),
        ValueRef::Blob(bytes) => {
            declared.has_blobs = true;
            buffer.push_str("0x");
            bytes
                .iter()
                .take(KEY_BLOB_BYTES)
                .try_for_each(|byte| write!(buffer, "{byte:02x}"))
        }
    };
    builder.push(Some(buffer));
}

/// SQLite's rules for the affinity of a declared type.
fn has_numeric_affinity(declared: &str) -> bool {
    let declared = declared.to_ascii_uppercase();
    let is_other = ["CHAR", "CLOB", "TEXT", "BLOB"]
        .iter()
        .any(|word| declared.contains(word));
    declared.contains("INT") || !(is_other || declared.is_empty() || declared == "ANY")
}

fn declared_columns(database: &Connection, table: &str) -> rusqlite::Result<Vec<ColumnBuilder>> {
    let mut statement =
        database.prepare("SELECT name, type, hidden > 0 FROM pragma_table_xinfo(?)")?;
    let columns = statement.query_map([table], |row| {
        let name: String = row.get(0)?;
        let mut builder = ColumnBuilder::new(name.as_str().into());
        let declared = &mut builder.column.declared;
        declared.is_numeric = has_numeric_affinity(&row.get::<_, String>(1)?);
        declared.is_generated = row.get(2)?;
        // A view has no such metadata.
        let collation = database
            .column_metadata(None, table, name.as_str())
            .ok()
            .and_then(|found| found.1);
        declared.ignores_case =
            collation.is_some_and(|name| name.to_bytes().eq_ignore_ascii_case(b"NOCASE"));
        Ok(builder)
    })?;
    columns.collect()
}

fn primary_key(database: &Connection, table: &str) -> rusqlite::Result<Vec<Name>> {
    let mut statement =
        database.prepare("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk")?;
    let names = statement.query_map([table], |row| row.get::<_, String>(0).map(Name::from))?;
    names.collect()
}

fn foreign_keys(database: &Connection, table: &str) -> rusqlite::Result<Vec<ForeignKey>> {
    let mut statement = database
        .prepare(r#"SELECT seq = 0, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq"#)?;
    let mut rows = statement.query([table])?;
    let mut keys = Vec::new();
    while let Some(row) = rows.next()? {
        let parent: String = row.get(1)?;
        let parent_column: Option<String> = row.get(3)?;
        if row.get(0)? {
            keys.push(ForeignKey {
                child: table.into(),
                columns: Vec::new(),
                // A key that names no columns refers to the primary key.
                parent_columns: match parent_column {
                    Some(_) => Vec::new(),
                    None => primary_key(database, &parent)?,
                },
                parent: parent.into(),
            });
        }
        if let Some(key) = keys.last_mut() {
            key.columns.push(row.get::<_, String>(2)?.into());
            key.parent_columns.extend(parent_column.map(Name::from));
        }
    }
    Ok(keys)
}
