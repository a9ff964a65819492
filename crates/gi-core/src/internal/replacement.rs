//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const BUFFER_BYTES: usize = 1 << 16;

/// The next contents of a file. They go to a scratch file beside it, which is removed if this is
/// dropped before [`finish`](Self::finish). Devices and pipes have none: they are written to.
#[derive(Debug)]
pub struct Replacement {
    target: PathBuf,
    scratch: Option<NamedTempFile>,
}

impl Replacement {
    /// Fails if no file can be made beside `path`. Links are followed, and kept.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = resolve(path);
        if target.exists() && !target.is_file() {
            return Ok(Self {
                target,
                scratch: None,
            });
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        // Opened by hand to get a new file's usual permissions, not a temporary file's private ones.
        let scratch = tempfile::Builder::new()
            .prefix(".gi-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| {
                File::create_new(path)
            })?;
        if let Ok(old) = fs::metadata(&target) {
            scratch.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self {
            target,
            scratch: Some(scratch),
        })
    }

    /// The scratch file, for a process that must remove it when it is interrupted.
    pub fn scratch_path(&self) -> Option<&Path> {
        self.scratch.as_ref().map(NamedTempFile::path)
    }

    /// Writes the contents.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match &self.scratch {
            Some(scratch) => buffered(scratch.as_file(), contents),
            None => buffered(File::create(&self.target)?, contents),
        }
    }

    /// Puts them in the file's place.
    pub fn finish(self) -> io::Result<()> {
        if let Some(scratch) = self.scratch {
            scratch.persist(self.target)?;
        }
        Ok(())
    }
}

/// Replaces the file at `path` with `text`.
pub fn replace(path: &Path, text: impl std::fmt::Display) -> io::Result<()> {
    let replacement = Replacement::new(path)?;
    replacement.write(|out| write!(out, "{text}"))?;
    replacement.finish()
}

/// The file that `path` leads to through links, or `path` itself if there is none yet.
pub fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Writes `contents` to `sink` through a buffer.
pub fn buffered(
    sink: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    contents(&mut out)?;
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model");
        replace(&path, "old").unwrap();
        let replacement = Replacement::new(&path).unwrap();
        let failing = |out: &mut dyn Write| {
            out.write_all(b"new")
                .and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(replacement.write(failing).is_err());
        drop(replacement);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
