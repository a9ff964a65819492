//! Aleph's `.b`, `.f` and `.n` files, and the tasks of one file that its relatives read.

use std::path::{Path, PathBuf};

use super::source::{with_suffix, with_text};
use crate::store::{Entry, Functor};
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
        TaskPart::HeldOut => read_held_out(builder, &held_out),
    }
}

fn read_held_out(builder: &mut TaskBuilder, files: &[(PathBuf, bool)]) -> Result<(), TaskError> {
    builder.examples.clear();
    builder.denials.clear();
    files.iter().try_for_each(|(file, positive)| {
        with_text(file, |text| {
            builder.parse_examples(text, *positive).map(drop)
        })
    })
}

/// Reads a task that is one program. Its examples stand in sections, as in Aleph for SWI-Prolog; or
/// are `example/2` facts, as in GILPS; or else are the facts of a head mode, as in Progol.
pub(super) fn read_single(
    builder: &mut TaskBuilder,
    file: &Path,
    part: TaskPart,
) -> Result<(), TaskError> {
    let held_out = builder.consult_if_present(file)?;
    if builder.examples.is_empty() {
        take_weighted_examples(builder);
    }
    if builder.examples.is_empty() {
        for mode in builder.head_modes.clone() {
            let pred = builder
                .vocabulary
                .predicate(&mode.predicate, mode.args.len());
            for head in builder.facts.take(pred) {
                builder.add_example(pred, head, true);
            }
            if !builder.examples.is_empty() {
                break;
            }
        }
    }
    match part {
        TaskPart::Training => Ok(()),
        TaskPart::HeldOut => read_held_out(builder, &held_out),
    }
}

/// `example(Atom,Weight)` and `example(Atom,Weight,Fold)`. The weight's sign is the label.
fn take_weighted_examples(builder: &mut TaskBuilder) {
    for arity in [2, 3] {
        let pred = builder.vocabulary.predicate("example", arity);
        for row in builder.facts.take(pred) {
            let weight = builder.vocabulary.number(row[1]);
            match (builder.vocabulary.entry_of(row[0]).clone(), weight) {
                (Entry::Compound(Functor::Named(target), head), Some(weight)) => {
                    builder.add_example(target, head, weight > 0.0);
                }
                _ => builder.facts.table(pred, arity).extend(row),
            }
        }
    }
}
