//! Aleph, Popper and FOIL tasks. The input is a task's files, separated by `@@`. A theory that is
//! learned from one must score, once printed and read, as its report says.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use gi_ilp::{Algorithm, Budget, Task, Theory};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Includes name other files, and the fuzzer must read none but its own.
    if text.contains(['/', '\\']) {
        return;
    }
    let parts: Vec<&str> = text.split("@@").collect();
    let (task, files): (&str, &[&str]) = match parts[..] {
        [_] => ("foil/t.d", &["foil/t.d"]),
        ["", _, _, _] => (
            "popper",
            &[
                "popper/unused",
                "popper/bk.pl",
                "popper/exs.pl",
                "popper/bias.pl",
            ],
        ),
        [_, _, _] => ("aleph/t", &["aleph/t.b", "aleph/t.f", "aleph/t.n"]),
        _ => return,
    };
    for (path, part) in files.iter().map(|file| FOLDER.path().join(file)).zip(parts) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, part).unwrap();
    }
    if let Ok(task) = Task::read(FOLDER.path().join(task), &Budget::steps(10_000)) {
        assert_eq!(
            task.positive_count() + task.negative_count(),
            task.labels().len()
        );
        let algorithm = Algorithm::ALL[text.len() % Algorithm::ALL.len()];
        if let Ok(learned) = algorithm.learn(&task, 0, Budget::steps(20_000)) {
            let printed: Theory = learned.model.to_string().parse().unwrap();
            assert_eq!(
                printed.score(&task, &Budget::unlimited()).unwrap(),
                learned.report.training
            );
        }
    }
});
