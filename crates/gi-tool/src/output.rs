//! Results go to standard output or a file; everything else goes to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
pub use gi_algos::any::count;
use tempfile::NamedTempFile;

use crate::input::is_dash;

/// Prints a summary line. Unlike `eprintln!`, it survives a closed pipe.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints a warning.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Writes a result to `path`, or to standard output. A file is replaced whole or not at all.
pub fn write(
    path: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match path.filter(|path| !is_dash(path)) {
        None => Ok(buffered(io::stdout().lock(), contents)?),
        Some(path) => {
            replace(path, contents).with_context(|| format!("cannot write {}", path.display()))
        }
    }
}

/// Writes `text` as [`write`] does.
pub fn write_text(path: Option<&Path>, text: impl Display) -> Result<()> {
    write(path, |out| write!(out, "{text}"))
}

/// Fails before a long run if its result could not be saved at `path`, or would replace an input.
pub fn check_destination(path: Option<&Path>, inputs: &[&Path]) -> Result<()> {
    let Some(path) = path.filter(|path| !is_dash(path)) else {
        return Ok(());
    };
    let target = resolve(path);
    if target.is_dir() {
        bail!("cannot write {}: it is a folder", path.display());
    }
    if target.is_file() && inputs.iter().any(|input| resolve(input) == target) {
        bail!("cannot write {}: it is also an input", path.display());
    }
    if !is_device(&target) {
        scratch_beside(&target).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn buffered(
    sink: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, sink);
    contents(&mut out)?;
    out.flush()
}

/// Follows links, so that the file is replaced and the link is kept.
fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Devices and pipes are written to, never replaced.
fn is_device(target: &Path) -> bool {
    target.exists() && !target.is_file()
}

fn scratch_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Opened by hand to get a new file's usual permissions, not a temporary file's private ones.
    tempfile::Builder::new()
        .prefix(".gi-")
        .make_in(folder, |path| fs::File::create_new(path))
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = resolve(path);
    if is_device(&target) {
        return buffered(fs::File::create(target)?, contents);
    }
    let scratch = {
        let mut unfinished = unfinished();
        scratch_beside(&target)
            .inspect(|scratch| _ = unfinished.insert(scratch.path().to_owned()))?
    };
    if let Ok(old) = fs::metadata(&target) {
        scratch.as_file().set_permissions(old.permissions())?;
    }
    buffered(scratch.as_file(), contents)?;
    let mut unfinished = unfinished();
    unfinished.remove(scratch.path());
    scratch.persist(target)?;
    Ok(())
}

/// The scratch files that are being written.
fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process from any thread, and leaves no half-written file behind.
pub fn abandon(code: i32, message: Option<&str>) -> ! {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| _ = fs::remove_file(path));
    message.into_iter().for_each(note);
    std::process::exit(code)
}

/// Writes a JSON report as [`write`] does.
pub fn write_json(path: Option<&Path>, report: &serde_json::Value) -> Result<()> {
    write_text(path, format_args!("{report:#}\n"))
}
