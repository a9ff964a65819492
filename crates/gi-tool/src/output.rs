//! Results go to standard output or a file; everything else goes to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
pub use gi_algos::any::count;
use gi_core::internal::replacement::{Replacement, buffered, resolve};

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
    Replacement::new(path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}

/// Keeps the scratch file on the list of those that [`abandon`] removes, for as long as it is one.
fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let replacement = {
        let mut unfinished = unfinished();
        let replacement = Replacement::new(path)?;
        unfinished.extend(replacement.scratch_path().map(Path::to_owned));
        replacement
    };
    replacement.write(contents)?;
    let mut unfinished = unfinished();
    unfinished.retain(|path| Some(path.as_path()) != replacement.scratch_path());
    replacement.finish()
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
