//! Reading the files that a command names.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use gi_core::text;

use crate::UsageError;
use crate::guard::{self, FileId};

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages name an input.
pub fn name(path: &Path) -> String {
    if is_dash(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The regular file that an input comes from, if any.
pub fn file_id(path: &Path) -> Option<FileId> {
    if is_dash(path) {
        FileId::of_stream(io::stdin())
    } else {
        FileId::of(path)
    }
}

/// Keeps every output off these files, which a library reads. Fails if one is an output already.
pub fn protect(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    paths
        .into_iter()
        .try_for_each(|path| guard::reads(file_id(path.as_ref())))
}

/// The text of a file, or of standard input. No output may then go there.
pub fn read_text(path: &Path) -> Result<String> {
    protect([path])?;
    if is_dash(path) {
        text::read(io::stdin().lock())
    } else {
        text::read_file(path)
    }
    .with_context(|| name(path))
}

/// Standard input can be read only once.
pub fn check_one_dash(paths: &[&Path]) -> Result<(), UsageError> {
    match paths.iter().filter(|path| is_dash(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(UsageError("only one input can be standard input".into())),
    }
}
