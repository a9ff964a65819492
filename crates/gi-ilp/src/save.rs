//! Writing files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Why something could not be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// This folder could not be made.
    #[error("cannot create {}", .0.display())]
    Folder(PathBuf, #[source] io::Error),
    /// This file could not be written.
    #[error("cannot write {}", .0.display())]
    File(PathBuf, #[source] io::Error),
}

pub(crate) fn create_folder(path: &Path) -> Result<(), SaveError> {
    fs::create_dir_all(path).map_err(|cause| SaveError::Folder(path.to_owned(), cause))
}

pub(crate) fn write_file(path: &Path, text: impl Display) -> Result<(), SaveError> {
    let written = File::create(path).and_then(|file| {
        let mut out = BufWriter::new(file);
        write!(out, "{text}")?;
        out.flush()
    });
    written.map_err(|cause| SaveError::File(path.to_owned(), cause))
}
