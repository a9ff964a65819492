//! Tasks on disk.

mod aleph;
mod foil;
mod popper;

use std::path::{Path, PathBuf};

use gi_core::{Budget, text};

use super::{Task, TaskBuilder, TaskError};

/// Which examples of a task to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Training,
    HeldOut,
}

impl Task {
    /// Reads the training part of a task. The budget is for evaluating its background rules.
    ///
    /// | `path` | Files |
    /// |---|---|
    /// | A folder of examples | `train.pos` and `train.neg`, an example a clause, and optionally `bk.pl` |
    /// | A Popper folder | `exs.pl`, `bk.pl` and `bias.pl` |
    /// | An Aleph stem, one of its files, or a folder with one stem | `STEM.b`, `STEM.f` and `STEM.n` |
    /// | A FOIL file | `NAME.d`; its first relation without a `*` is the target |
    pub fn read(path: impl AsRef<Path>, budget: &Budget) -> Result<Self, TaskError> {
        read_part(path.as_ref(), Part::Training, budget)?
            .ok_or_else(|| in_file(path.as_ref(), TaskError::NoExamples))
    }

    /// The files that exist and that the task at `path` would be read from, includes aside. A program
    /// can check its output against them.
    pub fn files(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        let in_folder = [
            "train.pos",
            "train.neg",
            "test.pos",
            "test.neg",
            "bk.pl",
            "exs.pl",
            "bias.pl",
        ]
        .map(|name| path.join(name));
        let of_stem = aleph::stem(path)
            .into_iter()
            .flat_map(|stem| [".b", ".f", ".n"].map(|suffix| with_suffix(&stem, suffix)));
        in_folder
            .into_iter()
            .chain(of_stem)
            .chain([path.to_owned()])
            .filter(|file| file.is_file())
            .collect()
    }

    /// Reads the held-out part, if the task has one: `test.pos` and `test.neg` in a folder, the
    /// files of Aleph's `test_pos` and `test_neg` settings, or the test cases of a FOIL file.
    pub fn read_held_out(
        path: impl AsRef<Path>,
        budget: &Budget,
    ) -> Result<Option<Self>, TaskError> {
        read_part(path.as_ref(), Part::HeldOut, budget)
    }
}

fn read_part(path: &Path, part: Part, budget: &Budget) -> Result<Option<Task>, TaskError> {
    let mut builder = Task::builder();
    builder.budget(budget.clone());
    if ["train.pos", "test.pos"]
        .iter()
        .any(|file| path.join(file).is_file())
    {
        let stem = path.join(if part == Part::Training {
            "train"
        } else {
            "test"
        });
        builder.consult_if_present(&path.join("bk.pl"))?;
        if part == Part::Training || with_suffix(&stem, ".pos").exists() {
            builder.read_examples(&with_suffix(&stem, ".pos"), &with_suffix(&stem, ".neg"))?;
        }
    } else if path.join("exs.pl").is_file() {
        if part == Part::Training {
            popper::read(&mut builder, path)?;
        }
    } else if let Some(stem) = aleph::stem(path) {
        aleph::read(&mut builder, &stem, part)?;
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("d"))
    {
        with_text(path, |text| foil::read(&mut builder, text, part))?;
    } else {
        return Err(in_file(path, TaskError::NotATask));
    }
    if builder.examples.is_empty() {
        Ok(None)
    } else {
        builder
            .build()
            .map(Some)
            .map_err(|error| in_file(path, error))
    }
}

fn in_file(path: &Path, cause: TaskError) -> TaskError {
    TaskError::InFile {
        path: path.to_owned(),
        cause: Box::new(cause),
    }
}

fn with_text<T>(
    path: &Path,
    read: impl FnOnce(&str) -> Result<T, TaskError>,
) -> Result<T, TaskError> {
    text::read_file(path)
        .map_err(TaskError::from)
        .and_then(|text| read(&text))
        .map_err(|error| in_file(path, error))
}

/// Unlike `Path::with_extension`, it keeps a dot that the stem has.
fn with_suffix(stem: &Path, suffix: &str) -> PathBuf {
    let mut name = stem.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl TaskBuilder {
    /// The file of negatives may be missing.
    fn read_examples(&mut self, positives: &Path, negatives: &Path) -> Result<(), TaskError> {
        with_text(positives, |text| self.parse_examples(text, true).map(drop))?;
        if negatives.exists() {
            with_text(negatives, |text| self.parse_examples(text, false).map(drop))?;
        }
        Ok(())
    }

    /// Reads a background file and those that it includes, each once. Returns the files of held-out
    /// examples that they name.
    fn consult_if_present(&mut self, path: &Path) -> Result<Vec<(PathBuf, bool)>, TaskError> {
        let (mut files, mut seen, mut held_out) = (
            Vec::from_iter(path.exists().then(|| path.to_owned())),
            Vec::new(),
            Vec::new(),
        );
        while let Some(file) = files.pop() {
            let identity = file.canonicalize().unwrap_or_else(|_| file.clone());
            if seen.contains(&identity) {
                continue;
            }
            seen.push(identity);
            let requests = with_text(&file, |text| {
                self.read_program(text, &format!("{}: ", file.display()))
            })?;
            let beside = |name: &str| file.parent().unwrap_or(Path::new("")).join(name);
            for name in requests.includes.iter().rev() {
                files.push(
                    Some(beside(&format!("{name}.pl")))
                        .filter(|file| file.is_file())
                        .unwrap_or_else(|| beside(name)),
                );
            }
            held_out.extend(
                requests
                    .held_out
                    .iter()
                    .map(|(name, positive)| (beside(name), *positive)),
            );
        }
        Ok(held_out)
    }
}
