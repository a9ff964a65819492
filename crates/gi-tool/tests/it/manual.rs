//! Runs the commands that the README and the manual show.
//!
//! In a `console` block, a line `$ gi ...` is run, and the lines under it are its output: standard
//! error, then standard output. `$ cat FILE` and `$ head -n N FILE` show a file. A line `...` stands
//! for the rest. Outside the guides, a command may also leave out its output. The commands of one
//! page share a folder that has a copy of `examples/`.

use std::fs;
use std::path::Path;

use crate::workspace::{Workspace, repository};

const PROMPTS: [&str; 2] = ["$ gi ", "$ cargo run --release --quiet -- "];
const GUIDES: [&str; 10] = [
    "README.md",
    "automata.md",
    "exploring.md",
    "expressions.md",
    "logs.md",
    "probabilities.md",
    "programs.md",
    "protocols.md",
    "relational-learning.md",
    "tables.md",
];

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

/// What the command on `line` prints, if it is one that the test runs.
fn output(workspace: &Workspace, line: &str) -> Option<String> {
    if let Some(file) = line.strip_prefix("$ cat ") {
        return Some(workspace.read(file));
    }
    if let Some(arguments) = line.strip_prefix("$ head -n ") {
        let (count, file) = arguments.split_once(' ').unwrap();
        let text = workspace.read(file);
        let lines = text.split_inclusive('\n');
        return Some(lines.take(count.parse().unwrap()).collect());
    }
    let arguments = PROMPTS
        .iter()
        .find_map(|prompt| line.strip_prefix(prompt))?;
    let (out, err) = workspace.run(arguments, 0);
    Some(err + &out)
}

/// Returns the number of commands that were run.
fn run_page(page: &Path) -> usize {
    let workspace = Workspace::with(&[]);
    copy_folder(&repository().join("examples"), &workspace.path("examples"));
    let text = fs::read_to_string(page).unwrap();
    let is_guide = GUIDES.iter().any(|name| page.ends_with(name));
    let mut count = 0;
    for block in text.split("```console").skip(1) {
        let mut lines = block
            .lines()
            .skip(1)
            .take_while(|line| *line != "```")
            .peekable();
        while let Some(line) = lines.next() {
            let mut shown: Vec<&str> =
                std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ "))).collect();
            let Some(output) = output(&workspace, line) else {
                continue;
            };
            let mut printed: Vec<&str> = output.lines().map(str::trim_end).collect();
            let is_cut = shown.pop_if(|line| *line == "...").is_some();
            if is_cut || (shown.is_empty() && !is_guide) {
                printed.truncate(shown.len());
            }
            assert_eq!(printed, shown, "{}: {line}", page.display());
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
