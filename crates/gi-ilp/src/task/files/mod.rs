//! Tasks on disk.

mod aleph;
mod foil;
mod folds;
mod popper;
mod source;

use std::path::{Path, PathBuf};

use gi_core::Budget;

pub(crate) use self::source::with_text;
use self::source::{in_file, with_suffix};
use super::{Task, TaskBuilder, TaskError, TaskPart, Tasks};

impl Task {
    /// Reads the training part of the task at `path`, in any of the forms that [`read`](Self::read) lists.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TaskError> {
        Self::read(path, &Budget::unlimited())
    }

    /// Reads the part that a theory is scored on: the held-out one if there is one, or else the training one.
    pub fn read_for_scoring(
        path: impl AsRef<Path>,
        budget: &Budget,
    ) -> Result<(Self, TaskPart), TaskError> {
        match Self::read_held_out(&path, budget)? {
            Some(task) => Ok((task, TaskPart::HeldOut)),
            None => Ok((Self::read(path, budget)?, TaskPart::Training)),
        }
    }

    /// Reads the training part of a task. The budget is for evaluating its background rules.
    ///
    /// | `path` | Files |
    /// |---|---|
    /// | A folder of examples | `train.pos` and `train.neg`, an example a clause, and optionally `bk.pl` |
    /// | A Popper folder | `exs.pl`, `bk.pl` and `bias.pl` |
    /// | An Aleph stem, one of its files, or a folder with one stem | `STEM.b`, `STEM.f` and `STEM.n` |
    /// | One Prolog file | `NAME.pl`, with modes, background and examples, as Aleph for SWI-Prolog, GILPS or Progol has them |
    /// | A FOIL file | `NAME.d`; its first relation without a `*` is the target |
    pub fn read(path: impl AsRef<Path>, budget: &Budget) -> Result<Self, TaskError> {
        read_part(
            path.as_ref(),
            TaskPart::Training,
            budget,
            TaskBuilder::build,
        )?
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
        read_part(path.as_ref(), TaskPart::HeldOut, budget, TaskBuilder::build)
    }
}

impl Tasks {
    /// As [`Task::read`], for examples of any number of predicates.
    pub fn read(path: impl AsRef<Path>, budget: &Budget) -> Result<Self, TaskError> {
        read_part(
            path.as_ref(),
            TaskPart::Training,
            budget,
            TaskBuilder::build_all,
        )?
        .ok_or_else(|| in_file(path.as_ref(), TaskError::NoExamples))
    }

    /// As [`Task::read_for_scoring`], for examples of any number of predicates.
    pub fn read_for_scoring(
        path: impl AsRef<Path>,
        budget: &Budget,
    ) -> Result<(Self, TaskPart), TaskError> {
        match read_part(
            path.as_ref(),
            TaskPart::HeldOut,
            budget,
            TaskBuilder::build_all,
        )? {
            Some(tasks) => Ok((tasks, TaskPart::HeldOut)),
            None => Ok((Self::read(path, budget)?, TaskPart::Training)),
        }
    }
}

fn read_part<T>(
    path: &Path,
    part: TaskPart,
    budget: &Budget,
    build: fn(TaskBuilder) -> Result<T, TaskError>,
) -> Result<Option<T>, TaskError> {
    let mut builder = Task::builder();
    builder.budget(budget.clone());
    builder.sources = Task::files(path);
    if ["train.pos", "test.pos"]
        .iter()
        .any(|file| path.join(file).is_file())
    {
        let stem = path.join(if part == TaskPart::Training {
            "train"
        } else {
            "test"
        });
        builder.consult_if_present(&path.join("bk.pl"))?;
        if part == TaskPart::Training || with_suffix(&stem, ".pos").exists() {
            builder.read_examples(&with_suffix(&stem, ".pos"), &with_suffix(&stem, ".neg"))?;
        }
    } else if path.join("exs.pl").is_file() {
        if part == TaskPart::Training {
            popper::read(&mut builder, path)?;
        }
    } else if let Some(stem) = aleph::stem(path) {
        aleph::read(&mut builder, &stem, part)?;
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("d"))
    {
        with_text(path, |text| foil::read(&mut builder, text, part))?;
    } else if path.is_file()
        && path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("pl"))
    {
        aleph::read_single(&mut builder, path, part)?;
    } else {
        return Err(in_file(path, TaskError::NotATask));
    }
    if builder.examples.is_empty() {
        Ok(None)
    } else {
        build(builder)
            .map(Some)
            .map_err(|error| in_file(path, error))
    }
}
