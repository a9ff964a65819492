//! Rules from tables. SQLite is the oracle: it labels the planted rules, and runs the SQL.
#![cfg(feature = "sqlite")]

mod planted;
mod reading;
mod sql;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use gi_ilp::Budget;
use gi_ilp::tables::{RuleList, TableError, Tables};
use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

/// A SQLite file in a scratch folder.
struct Database {
    connection: Connection,
    folder: TempDir,
}

impl Database {
    fn new(script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let connection = Connection::open(folder.path().join("data.db")).unwrap();
        let settings =
            "PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY";
        connection
            .execute_batch(&format!("{settings}; BEGIN; {script}; COMMIT"))
            .unwrap();
        Self { connection, folder }
    }

    fn read(&self, target: &str) -> Result<Tables, TableError> {
        Tables::read(
            self.folder.path().join("data.db"),
            target,
            &Budget::unlimited(),
        )
    }

    /// The names of a query's columns, and then its rows, as texts.
    fn query(&self, sql: &str) -> Vec<Vec<String>> {
        let mut statement = self
            .connection
            .prepare(sql)
            .unwrap_or_else(|error| panic!("{error}\n{sql}"));
        let names = Vec::from_iter(statement.column_names().map(String::from));
        let text = |value| match value {
            Value::Integer(integer) => integer.to_string(),
            Value::Real(real) => real.to_string(),
            Value::Text(text) => text,
            Value::Null | Value::Blob(_) => String::new(),
        };
        let rows = statement.query_map([], |row| {
            (0..names.len()).map(|at| row.get(at).map(text)).collect()
        });
        let rows = Vec::from_iter(rows.unwrap().map(Result::unwrap));
        [vec![names], rows].concat()
    }

    /// Each row's key and class, sorted, as the SQL of `rules` gives them.
    fn run(&self, rules: &RuleList) -> Vec<Vec<String>> {
        let mut rows = self.query(&rules.to_sql()).split_off(1);
        rows.sort();
        rows
    }
}

/// Each row's key and class, sorted.
fn predict(rules: &RuleList, tables: &Tables) -> Vec<Vec<String>> {
    let predictions = rules.predict(tables, &Budget::unlimited()).unwrap();
    let rows = predictions.keys().zip(predictions.classes());
    let mut rows = Vec::from_iter(rows.map(|(key, class)| {
        key.into_iter()
            .map(String::from)
            .chain([class.into()])
            .collect::<Vec<_>>()
    }));
    rows.sort();
    rows
}

/// What SWI-Prolog prints, which must be no warning; `None` if it is absent.
fn swipl(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Option<String> {
    let mut command = Command::new("swipl");
    command
        .env("LANG", "C.UTF-8")
        .current_dir(folder)
        .args(["-t", "halt"]);
    let Ok(output) = command.args(arguments).output() else {
        assert!(
            std::env::var_os("GI_REQUIRE_TOOLS").is_none(),
            "swipl is absent"
        );
        eprintln!("skipped, since swipl is absent");
        return None;
    };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    Some(String::from_utf8(output.stdout).unwrap())
}
