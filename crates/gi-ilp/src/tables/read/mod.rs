//! Reading tables from a SQLite file, a CSV file or a folder of those.

mod csv;
mod spelling;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gi_core::{Budget, Meter, text};

use super::error::TableError;
use super::table::{Table, Tables};

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";
/// What SQLite adds to a database's name for the files that hold a part of its contents.
const SQLITE_SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];
const CSV_EXTENSIONS: [&str; 2] = ["csv", "tsv"];
/// The extensions of the files that hold examples in Prolog.
const TASK_EXTENSIONS: [&str; 3] = ["pos", "f", "d"];
const POPPER_EXAMPLES: &str = "exs.pl";
/// How many rows are read between two looks at the budget.
const ROWS_PER_CHECK: usize = 4096;

impl Tables {
    /// Reads a SQLite file, which is opened read-only, or a CSV file, or all `.csv` and `.tsv` files
    /// of a folder. The table of a CSV file has the file's name without its extension.
    ///
    /// A view may repeat the target under another name, so a view is read only if `target`, as
    /// `TABLE.COLUMN`, is in it. A step of the budget is a row.
    pub fn read(path: impl AsRef<Path>, target: &str, budget: &Budget) -> Result<Self, TableError> {
        let path = path.as_ref();
        let meter = budget.start();
        let unreadable = |cause: io::Error| TableError::Read(path.to_owned(), cause.into());
        let tables = if path.is_dir() {
            let files = csv_files(path).map_err(unreadable)?;
            files
                .iter()
                .map(|file| read_csv(file, &meter))
                .collect::<Result<_, _>>()?
        } else if is_sqlite(path) {
            read_sqlite(path, target, &meter)?
        } else {
            vec![read_csv(path, &meter)?]
        };
        Self::new(tables, path)
    }

    /// Reads tables from their names and their texts in CSV.
    pub fn from_csv<'a>(
        texts: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, TableError> {
        let meter = Budget::unlimited().start();
        let tables = texts
            .into_iter()
            .map(|(name, text)| csv::read(name, name, text, &meter));
        Self::new(tables.collect::<Result<_, _>>()?, Path::new("the input"))
    }

    /// The files that hold the tables at `path`, which no output should replace.
    pub fn files(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        csv_files(path).unwrap_or_else(|_| {
            let side_files = SQLITE_SIDE_FILES.map(|suffix| {
                let mut name = path
                    .canonicalize()
                    .unwrap_or(path.to_owned())
                    .into_os_string();
                name.push(suffix);
                PathBuf::from(name)
            });
            let present = side_files.into_iter().filter(|file| file.exists());
            present.chain([path.to_owned()]).collect()
        })
    }

    /// Whether `path` is a SQLite file, or a CSV file by its name, or a folder that has those and
    /// no task in Prolog.
    pub fn are_at(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        match files_in(path) {
            Ok(files) => {
                files.iter().any(|file| is_csv(file))
                    && !files.iter().any(|file| {
                        has_extension(file, &TASK_EXTENSIONS) || file.ends_with(POPPER_EXAMPLES)
                    })
            }
            Err(_) => is_csv(path) || is_sqlite(path),
        }
    }

    fn new(tables: Vec<Table>, path: &Path) -> Result<Self, TableError> {
        let refuse = |cause| {
            Err(TableError::Source {
                path: path.to_owned(),
                cause,
            })
        };
        if tables.is_empty() {
            return refuse(
                "there are no tables; give a SQLite file, a CSV file or a folder of CSV files"
                    .into(),
            );
        }
        match repeated_name(tables.iter().map(|table| table.name.as_str())) {
            Some(name) => refuse(format!("two tables are named {name:?}")),
            None => Ok(Self { tables }),
        }
    }
}

/// A name that SQL could not tell from an earlier one.
fn repeated_name<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = hashbrown::HashSet::new();
    names.find(|name| !seen.insert(name.to_ascii_lowercase()))
}

/// Pays for the rows read so far, now and then.
fn count_row(rows: usize, meter: &Meter) -> Result<(), TableError> {
    if rows.is_multiple_of(ROWS_PER_CHECK) {
        meter.spend(ROWS_PER_CHECK as u64)?;
        meter.report("rows", meter.spent(), None);
    }
    Ok(())
}

/// A pipe is not looked at, because that would take its first bytes.
fn is_sqlite(path: &Path) -> bool {
    let mut header = [0; SQLITE_HEADER.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut header))
            .is_ok()
        && header == *SQLITE_HEADER
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|extension| own.eq_ignore_ascii_case(extension))
}

fn is_csv(path: &Path) -> bool {
    has_extension(path, &CSV_EXTENSIONS)
}

/// The files of a folder in the order of their names, without hidden ones and spreadsheets' locks.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_hidden = entry.file_name().to_string_lossy().starts_with(['.', '~']);
        if !is_hidden && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

fn csv_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(files_in(folder)?
        .into_iter()
        .filter(|file| is_csv(file))
        .collect())
}

fn read_csv(path: &Path, meter: &Meter) -> Result<Table, TableError> {
    let text = text::read_file(path).map_err(|cause| TableError::Read(path.to_owned(), cause))?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    csv::read(&name, &path.display().to_string(), &text, meter)
}

#[cfg(feature = "sqlite")]
use sqlite::read as read_sqlite;

#[cfg(not(feature = "sqlite"))]
fn read_sqlite(path: &Path, _: &str, _: &Meter) -> Result<Vec<Table>, TableError> {
    Err(TableError::Source {
        path: path.to_owned(),
        cause: "reading SQLite takes the cargo feature `sqlite`".into(),
    })
}
