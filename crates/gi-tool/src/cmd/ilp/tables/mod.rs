//! `gi ilp learn`, `cv`, `score` and `predict` on a database or on CSV files.

mod apply;
mod learn;

use std::path::{Path, PathBuf};

use anyhow::Result;
use gi_ilp::tables::Tables;

pub use self::apply::{predict, score};
pub use self::learn::{cross_validate, learn};
use super::task;
use crate::output;
use crate::run::Run;

#[derive(Debug, clap::Args)]
#[group(id = "table-options")]
#[command(next_help_heading = "Tables (a SQLite file, a CSV file or a folder of CSV files)")]
pub struct Options {
    /// The column to predict
    #[arg(long, value_name = "TABLE.COLUMN")]
    target: Option<String>,
    /// A primary key, or with =PARENT.COLUMN a foreign key; commas part the columns of one key
    #[arg(long = "key", value_name = "TABLE.COLUMN", requires = "target")]
    keys: Vec<String>,
    /// A column that is no key, whatever its name or the schema says
    #[arg(long = "no-key", value_name = "TABLE.COLUMN", requires = "target")]
    not_keys: Vec<String>,
    /// A table or a column to leave out
    #[arg(long = "ignore", value_name = "TABLE[.COLUMN]", requires = "target")]
    ignored: Vec<String>,
    /// A column to test, though it looks like an id or free text
    #[arg(long = "use", value_name = "TABLE.COLUMN", requires = "target")]
    used: Vec<String>,
}

impl Options {
    /// Whether `data` is to be read as tables, and not as a task in Prolog.
    pub fn apply_to(&self, data: &Path) -> bool {
        self.target.is_some() || Tables::are_at(data)
    }
}

/// Reads the tables, unless `destination` would replace one of their files.
fn read(data: &Path, target: &str, destination: Option<&Path>, run: &Run) -> Result<Tables> {
    let files = Tables::files(data);
    output::check_destination(
        destination,
        &Vec::from_iter(files.iter().map(PathBuf::as_path)),
    )?;
    Ok(Tables::read(data, target, &task::reading_budget(run))?)
}

fn is_sql(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("sql"))
}
