//! Reading Prolog files into a task, with errors that name the file.

use std::path::{Path, PathBuf};

use gi_core::text;

use crate::task::{TaskBuilder, TaskError};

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
        let mut files = Vec::from_iter(path.exists().then(|| path.to_owned()));
        let mut seen = Vec::new();
        let mut held_out = Vec::new();
        while let Some(file) = files.pop() {
            let identity = file.canonicalize().unwrap_or_else(|_| file.clone());
            if seen.contains(&identity) {
                continue;
            }
            seen.push(identity);
            self.sources.push(file.clone());
            let requests = with_text(&file, |text| {
                self.read_program(text, &format!("{}: ", file.display()))
            })?;
            let beside = |name: &str| file.parent().unwrap_or(Path::new("")).join(name);
            for name in requests.includes.iter().rev() {
                let with_extension = beside(&format!("{name}.pl"));
                files.push(if with_extension.is_file() {
                    with_extension
                } else {
                    beside(name)
                });
            }
            held_out.extend(
                requests
                    .held_out
                    .iter()
                    .map(|(name, positive)| (beside(name), *positive)),
            );
        }
        self.sources
            .extend(held_out.iter().map(|(file, _)| file.clone()));
        Ok(held_out)
    }
}
