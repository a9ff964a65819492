//! Runs the commands that the README and the manual show.
//!
//! In a `console` block, a line `$ gi ...` is run, and the lines under it, if any, are its output:
//! standard error, then standard output. A line `...` stands for the rest. The commands of one page
//! share a folder that has a copy of `examples/`.

use std::fs;
use std::path::Path;

use crate::workspace::{Workspace, repository};

const PROMPTS: [&str; 2] = ["$ gi ", "$ cargo run --release --quiet -- "];

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Returns the number of commands that were run.
fn run_page(page: &Path) -> usize {
    let workspace = Workspace::with(&[]);
    copy_folder(&repository().join("examples"), &workspace.path("examples"));
    let text = fs::read_to_string(page).unwrap();
    let mut count = 0;
    for block in text.split("```console").skip(1) {
        let mut lines = block
            .lines()
            .skip(1)
            .take_while(|line| *line != "```")
            .peekable();
        while let Some(line) = lines.next() {
            let shown: Vec<&str> =
                std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ "))).collect();
            let Some(arguments) = PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))
            else {
                continue;
            };
            let (out, err) = workspace.run(arguments, 0);
            let kept = shown
                .iter()
                .position(|line| *line == "...")
                .or(shown.is_empty().then_some(0))
                .unwrap_or(usize::MAX);
            let printed: Vec<&str> = err
                .lines()
                .chain(out.lines())
                .map(str::trim_end)
                .take(kept)
                .collect();
            assert_eq!(
                printed,
                shown[..kept.min(shown.len())],
                "{}: {line}",
                page.display()
            );
            count += 1;
        }
    }
    count
}

#[test]
fn the_readme_is_true() {
    assert!(run_page(&repository().join("README.md")) > 0);
}

#[test]
fn the_manual_is_true() {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    assert!(
        pages
            .filter(|page| page.is_file())
            .map(|page| run_page(&page))
            .sum::<usize>()
            > 0
    );
}
