//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const BUFFER_BYTES: usize = 1 << 16;
/// How many links may lead to a file, as on Linux.
const MAX_LINKS: usize = 40;

/// The next contents of a file. They go to a scratch file beside it, which is removed if this is
/// dropped before [`finish`](Self::finish). Devices, pipes and open descriptors have none: they
/// are appended to.
#[derive(Debug)]
pub struct Replacement {
    target: PathBuf,
    scratch: Option<NamedTempFile>,
}

impl Replacement {
    /// Fails if `path` is read-only, or no file can be made beside it. Links are followed, and kept,
    /// even if they lead to no file yet.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = resolve(path)?;
        let old = fs::metadata(&target).ok();
        if is_descriptor(&target) || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self {
                target,
                scratch: None,
            });
        }
        if let Some(old) = &old {
            // Renaming asks only the folder's permission, so the file's own is checked here.
            if old.permissions().readonly() {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "it is read-only",
                ));
            }
            File::options().append(true).open(&target)?;
        }
        // Opened by hand to get a new file's usual permissions, not a temporary file's private ones.
        let scratch = tempfile::Builder::new()
            .prefix(".gi-")
            .make_in(folder(&target), |path| File::create_new(path))?;
        if let Some(old) = old {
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

    /// Writes the contents, and waits until they are on the disk.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match &self.scratch {
            Some(scratch) => {
                buffered(scratch.as_file(), contents)?;
                scratch.as_file().sync_all()
            }
            None => buffered(File::options().append(true).open(&self.target)?, contents),
        }
    }

    /// Puts them in the file's place.
    pub fn finish(self) -> io::Result<()> {
        if let Some(scratch) = self.scratch {
            scratch.persist(&self.target)?;
            // This makes the new name last. Not every system can sync a folder.
            let _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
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

/// Where the links from `path` end, whether or not a file is there.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links form a loop"))
}

fn folder(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Whether `path` is like `/dev/fd/3`. Whoever opened that file decided what becomes of its contents.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder(path)).is_ok_and(|folder| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    })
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
