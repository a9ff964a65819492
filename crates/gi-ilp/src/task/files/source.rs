//! Reading Prolog files into a task, with errors that name the file.

use std::path::{Path, PathBuf};

use gi_core::text;
use hashbrown::HashSet;

use crate::task::directives::Request;
use crate::task::{TaskBuilder, TaskError};

const MAX_INCLUDE_DEPTH: usize = 32;

#[derive(Default)]
struct Consulted {
    files: HashSet<PathBuf>,
    depth: usize,
    held_out: Vec<(PathBuf, bool)>,
}

pub(super) fn in_file(path: &Path, cause: TaskError) -> TaskError {
    TaskError::InFile {
        path: path.to_owned(),
        cause: Box::new(cause),
    }
}

pub(crate) fn with_text<T>(
    path: &Path,
    read: impl FnOnce(&str) -> Result<T, TaskError>,
) -> Result<T, TaskError> {
    text::read_file(path)
        .map_err(TaskError::from)
        .and_then(|text| read(&text))
        .map_err(|error| in_file(path, error))
}

/// Unlike `Path::with_extension`, it keeps a dot that the stem has.
pub(super) fn with_suffix(stem: &Path, suffix: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl TaskBuilder {
    /// The file of negatives may be missing.
    pub(super) fn read_examples(
        &mut self,
        positives: &Path,
        negatives: &Path,
    ) -> Result<(), TaskError> {
        with_text(positives, |text| self.parse_examples(text, true).map(drop))?;
        if negatives.exists() {
            with_text(negatives, |text| self.parse_examples(text, false).map(drop))?;
        }
        Ok(())
    }

    /// Reads a background file and those that it includes, each once. Returns the files of held-out
    /// examples that they name.
    pub(super) fn consult_if_present(
        &mut self,
        path: &Path,
    ) -> Result<Vec<(PathBuf, bool)>, TaskError> {
        let mut consulted = Consulted::default();
        if path.exists() {
            self.consult(path, &mut consulted)?;
        }
        let held_out = consulted.held_out.iter().map(|(file, _)| file.clone());
        self.sources.extend(held_out);
        Ok(consulted.held_out)
    }

    fn consult(&mut self, file: &Path, consulted: &mut Consulted) -> Result<(), TaskError> {
        let identity = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if !consulted.files.insert(identity) {
            return Ok(());
        }
        self.sources.push(file.to_owned());
        let beside = |name: &str| file.parent().unwrap_or(Path::new("")).join(name);
        let mut obey = |builder: &mut Self, request| match request {
            Request::HeldOut(name, positive) => {
                consulted.held_out.push((beside(&name), positive));
                Ok(())
            }
            Request::Include(_) if consulted.depth == MAX_INCLUDE_DEPTH => {
                Err(TaskError::IncludesTooDeep(MAX_INCLUDE_DEPTH))
            }
            Request::Include(name) => {
                let with_extension =
                    Some(beside(&format!("{name}.pl"))).filter(|file| file.is_file());
                consulted.depth += 1;
                builder.consult(&with_extension.unwrap_or_else(|| beside(&name)), consulted)?;
                consulted.depth -= 1;
                Ok(())
            }
        };
        with_text(file, |text| {
            self.read_program(text, &format!("{}: ", file.display()), &mut obey)
        })
    }
}
