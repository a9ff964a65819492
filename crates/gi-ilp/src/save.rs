//! Writing files, each whole or not at all.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use gi_core::internal::replacement::replace;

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
    replace(path, text).map_err(|cause| SaveError::File(path.to_owned(), cause))
}
