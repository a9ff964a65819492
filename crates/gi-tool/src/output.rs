//! Results go to standard output or a file; everything else goes to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
pub use gi_algos::any::count;
use gi_core::internal::replacement::{Replacement, buffered};

use crate::UsageError;
use crate::guard::{self, FileId};
use crate::input::{self, is_dash};

const STANDARD_OUTPUT: &str = "standard output";

/// Prints a summary line. Unlike `eprintln!`, it survives a closed pipe.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints a warning.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Writes a result to `path`, or to standard output. A file is replaced whole or not at all, and
/// never if the run has read it.
pub fn write(
    path: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match announce(path)? {
        Sink::Stdout => Ok(buffered(io::stdout().lock(), contents)?),
        Sink::Stderr => Ok(buffered(io::stderr(), contents)?),
        Sink::File(path) => replace(path, contents).with_context(|| cannot_write(path)),
    }
}

enum Sink<'a> {
    Stdout,
    Stderr,
    File(&'a Path),
}

/// Tells the guard of an output. A file that a standard stream is redirected to is written through
/// that stream, so that `-o /dev/stdout >> log` appends.
fn announce(path: Option<&Path>) -> Result<Sink<'_>> {
    let stdout = FileId::of_stream(io::stdout());
    let Some(path) = path.filter(|path| !is_dash(path)) else {
        guard::writes(stdout, Path::new(STANDARD_OUTPUT))?;
        return Ok(Sink::Stdout);
    };
    let file = FileId::of(path);
    guard::writes(file.clone(), path)?;
    Ok(match file {
        Some(_) if file == stdout => Sink::Stdout,
        Some(_) if file == FileId::of_stream(io::stderr()) => Sink::Stderr,
        _ => Sink::File(path),
    })
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes `text` as [`write`] does.
pub fn write_text(path: Option<&Path>, text: impl Display) -> Result<()> {
    write(path, |out| write!(out, "{text}"))
}

/// Fails before a long run if its result could not be saved at `path`, or would replace one of the
/// `inputs` or a file that is read later.
pub fn check_destination(path: Option<&Path>, inputs: &[&Path]) -> Result<()> {
    input::protect(inputs)?;
    match announce(path)? {
        Sink::File(path) => check_writable(path),
        Sink::Stdout | Sink::Stderr => Ok(()),
    }
}

fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        bail!("{}: it is a folder", cannot_write(path));
    }
    Replacement::new(path).with_context(|| cannot_write(path))?;
    Ok(())
}

/// As [`check_destination`], for the file of `option`, which the run reads and then saves with [`update`].
pub fn check_update(
    option: &str,
    path: &Path,
    other_inputs: &[&Path],
    other_output: Option<&Path>,
) -> Result<()> {
    let is_same = |other| std::path::absolute(other).ok() == std::path::absolute(path).ok();
    if is_dash(path) || other_output.is_some_and(is_same) {
        return Err(UsageError(format!("{option} needs a file of its own")).into());
    }
    let file = FileId::of(path);
    if file.is_some()
        && other_inputs
            .iter()
            .any(|input| input::file_id(input) == file)
    {
        return guard::refuse(path);
    }
    input::protect([path])?;
    check_writable(path)
}

/// Replaces an input with `text`, which must hold all that it held.
pub fn update(path: &Path, text: impl Display) -> Result<()> {
    replace(path, |out| write!(out, "{text}")).with_context(|| cannot_write(path))?;
    input::protect([path])
}

/// Writes `files`, each a name and a text, into `folder`. The user named none of them, so unless
/// `may_replace`, nothing is written if one is there already with another text.
pub fn write_folder(
    folder: &Path,
    files: &[(&str, impl Display)],
    may_replace: bool,
) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    for (name, text) in files {
        let path = folder.join(name);
        check_destination(Some(&path), &[])?;
        let is_same = || fs::read(&path).is_ok_and(|old| old == text.to_string().as_bytes());
        if !may_replace && path.is_file() && !is_same() {
            bail!(
                "{}: it exists; choose another folder, or add --force to replace it",
                cannot_write(&path)
            );
        }
    }
    files
        .iter()
        .try_for_each(|(name, text)| write_text(Some(&folder.join(name)), text))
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
