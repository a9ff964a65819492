//! Aleph's `.b`, `.f` and `.n` files, and its fold files.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::source::{with_suffix, with_text};
use crate::syntax::{Clause, Literal};
use crate::task::{Task, TaskBuilder, TaskError, TaskPart};

/// The stem that `path` is, is a file of, or is a folder with just one of.
pub(super) fn stem(path: &Path) -> Option<PathBuf> {
    let is_stem = |stem: &PathBuf| with_suffix(stem, ".f").is_file();
    let has_extension = |file: &Path, extensions: &[&str]| {
        file.extension()
            .is_some_and(|own| extensions.iter().any(|known| own == *known))
    };
    let own = has_extension(path, &["b", "f", "n"]).then(|| path.with_extension(""));
    [Some(path.to_owned()), own]
        .into_iter()
        .flatten()
        .find(is_stem)
        .or_else(|| {
            let files = path
                .read_dir()
                .ok()?
                .filter_map(|entry| Some(entry.ok()?.path()));
            let mut stems = files
                .filter(|file| has_extension(file, &["b"]))
                .map(|file| file.with_extension(""))
                .filter(is_stem);
            stems.next().filter(|_| stems.next().is_none())
        })
}

pub(super) fn read(
    builder: &mut TaskBuilder,
    stem: &Path,
    part: TaskPart,
) -> Result<(), TaskError> {
    let background = with_suffix(stem, ".b");
    if !background.exists() {
        builder.warn(format!(
            "there is no {}, so there is no background",
            background.display()
        ));
    }
    let held_out = builder.consult_if_present(&background)?;
    match part {
        TaskPart::Training => {
            builder.read_examples(&with_suffix(stem, ".f"), &with_suffix(stem, ".n"))
        }
        TaskPart::HeldOut => held_out.iter().try_for_each(|(file, positive)| {
            with_text(file, |text| {
                builder.parse_examples(text, *positive).map(drop)
            })
        }),
    }
}

impl Task {
    /// Reads Aleph's fold files `STEM1.f`, `STEM1.n`, `STEM2.f` and so on, which list examples of
    /// this task, for [`CrossValidation::with_folds`](crate::CrossValidation::with_folds).
    pub fn read_folds(&self, stem: impl AsRef<Path>) -> Result<Vec<Vec<usize>>, TaskError> {
        let mut places: HashMap<(Literal, bool), Vec<usize>> = HashMap::new();
        for (index, positive) in self.labels().enumerate() {
            self.atom(index)
                .into_iter()
                .for_each(|atom| places.entry((atom, positive)).or_default().push(index));
        }
        if self.has_interpretations() && self.target().1 == 0 {
            return Err(TaskError::Folds(
                "fold files name examples by their heads, and these are all alike".into(),
            ));
        }
        let mut folds = Vec::new();
        let mut fold_of = HashMap::new();
        loop {
            let files = [(".f", true), (".n", false)].map(|(suffix, positive)| {
                (
                    with_suffix(stem.as_ref(), &format!("{}{suffix}", folds.len() + 1)),
                    positive,
                )
            });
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
                            return Err(TaskError::Folds(format!(
                                "`{}` is in two folds",
                                example.0
                            )));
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
}
