//! Aleph's `.b`, `.f` and `.n` files.

use std::path::{Path, PathBuf};

use super::source::{with_suffix, with_text};
use crate::task::{TaskBuilder, TaskError, TaskPart};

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
