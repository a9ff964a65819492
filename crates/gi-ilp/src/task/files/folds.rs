//! Aleph's fold files.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::source::{with_suffix, with_text};
use crate::syntax::{Clause, Literal};
use crate::task::{Task, TaskError, Tasks};

/// The files of a fold's positive and negative examples. Folds are numbered from 1.
fn files_of_fold(stem: &Path, fold: usize) -> [(PathBuf, bool); 2] {
    [(".f", true), (".n", false)]
        .map(|(suffix, positive)| (with_suffix(stem, &format!("{fold}{suffix}")), positive))
}

impl Task {
    /// The files that [`read_folds`](Self::read_folds) reads.
    pub fn fold_files(stem: impl AsRef<Path>) -> Vec<PathBuf> {
        let folds = (1..).map(|fold| files_of_fold(stem.as_ref(), fold).map(|(file, _)| file));
        let folds = folds.take_while(|files| files.iter().any(|file| file.exists()));
        folds.flatten().filter(|file| file.exists()).collect()
    }

    /// Reads Aleph's fold files `STEM1.f`, `STEM1.n`, `STEM2.f` and so on, which list examples of
    /// this task, for [`CrossValidation::with_folds`](crate::CrossValidation::with_folds).
    pub fn read_folds(&self, stem: impl AsRef<Path>) -> Result<Vec<Vec<usize>>, TaskError> {
        read_folds(std::slice::from_ref(self), stem.as_ref())
    }
}

impl Tasks {
    /// As [`Task::read_folds`].
    pub fn read_folds(&self, stem: impl AsRef<Path>) -> Result<Vec<Vec<usize>>, TaskError> {
        read_folds(self, stem.as_ref())
    }
}

fn read_folds(tasks: &[Task], stem: &Path) -> Result<Vec<Vec<usize>>, TaskError> {
    let mut places: HashMap<(Literal, bool), Vec<usize>> = HashMap::new();
    let examples = tasks.iter().flat_map(|task| {
        task.labels()
            .enumerate()
            .map(|(at, label)| (task.atom(at), label))
    });
    for (index, (atom, positive)) in examples.enumerate() {
        if let Some(atom) = atom {
            places.entry((atom, positive)).or_default().push(index);
        }
    }
    if tasks
        .iter()
        .any(|task| task.has_interpretations() && task.target().1 == 0)
    {
        return Err(TaskError::Folds(
            "fold files name examples by their heads, and these are all alike".into(),
        ));
    }
    let mut folds = Vec::new();
    let mut fold_of = HashMap::new();
    loop {
        let files = files_of_fold(stem, folds.len() + 1);
        if !files.iter().any(|(file, _)| file.exists()) {
            if folds.is_empty() {
                return Err(TaskError::Folds(format!(
                    "there is no {}",
                    files[0].0.display()
                )));
            }
            return Ok(folds);
        }
        let mut fold = Vec::new();
        for (file, positive) in files.iter().filter(|(file, _)| file.exists()) {
            with_text(file, |text| {
                for Clause { head, .. } in Clause::parse_all(text)? {
                    let example = (head, *positive);
                    let unknown = || TaskError::UnknownExample(example.0.to_string());
                    let copies = places.get(&example).ok_or_else(unknown)?;
                    if *fold_of.entry(copies[0]).or_insert(folds.len()) != folds.len() {
                        return Err(TaskError::Folds(format!("`{}` is in two folds", example.0)));
                    }
                    fold.extend(copies);
                }
                Ok(())
            })?;
        }
        fold.sort_unstable();
        fold.dedup();
        folds.push(fold);
    }
}
