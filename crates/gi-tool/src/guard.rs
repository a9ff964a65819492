//! The one guard for every output: no file that the run reads is written, under any name.
//!
//! Inputs and outputs may be announced in either order, so a clash is found as soon as both are known.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};

/// What all the names of one regular file share: its links, and the streams redirected to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

#[cfg(unix)]
impl FileId {
    /// `None` unless a regular file is at `path`.
    pub fn of(path: &Path) -> Option<Self> {
        Self::of_metadata(&fs::metadata(path).ok()?)
    }

    /// `None` unless the standard `stream` is redirected to a regular file.
    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Self::of_metadata(&file.metadata().ok()?)
    }

    fn of_metadata(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        metadata
            .is_file()
            .then(|| Self((metadata.dev(), metadata.ino())))
    }
}

#[cfg(not(unix))]
impl FileId {
    /// `None` unless a regular file is at `path`.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().filter(Metadata::is_file)?;
        fs::canonicalize(path).ok().map(Self)
    }

    /// Here a stream's file has no name to compare.
    pub fn of_stream<Stream>(_: Stream) -> Option<Self> {
        None
    }
}

struct Files {
    inputs: Vec<FileId>,
    /// Each with the name that the user gave it.
    outputs: Vec<(FileId, PathBuf)>,
}

fn files() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> = Mutex::new(Files {
        inputs: Vec::new(),
        outputs: Vec::new(),
    });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records that the run reads `file`. Fails if it also writes it.
pub fn reads(file: Option<FileId>) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let mut files = files();
    if let Some((_, name)) = files.outputs.iter().find(|output| output.0 == file) {
        return refuse(name);
    }
    files.inputs.push(file);
    Ok(())
}

/// Records that the run writes `file`, which messages call `name`. Fails if it also reads it.
pub fn writes(file: Option<FileId>, name: &Path) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let mut files = files();
    if files.inputs.contains(&file) {
        return refuse(name);
    }
    files.outputs.push((file, name.to_owned()));
    Ok(())
}

/// The error for an output that is an input.
pub fn refuse(name: &Path) -> Result<()> {
    bail!("cannot write {}: it is also an input", name.display())
}
