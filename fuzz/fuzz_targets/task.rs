//! Tasks in every format. The input is a task's files, separated by `@@`. A theory that is learned
//! from one must score, once printed and read, as its report says.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use gi_ilp::{Algorithm, Budget, Task, Tasks, Theory};
use tempfile::TempDir;

/// Learning takes far longer than reading, so it follows for only one input in so many.
const READS_PER_LEARNING: usize = 8;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Includes name other files, and the fuzzer must read none but its own. A slash after a letter
    // or a digit, as in `p/2`, cannot lead out of the folder.
    let may_leave = |(at, _)| !text[..at].ends_with(char::is_alphanumeric);
    if text.match_indices('/').any(may_leave) || text.replace("\\+", "").contains('\\') {
        return;
    }
    let parts: Vec<&str> = text.split("@@").collect();
    let (task, files): (&str, &[&str]) = match parts[..] {
        [_] => ("foil/t.d", &["foil/t.d"]),
        ["", _] => ("single/t.pl", &["single/unused", "single/t.pl"]),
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
        [_, _, _, _] => (
            "folds/t",
            &["folds/t.b", "folds/t.f", "folds/t1.f", "folds/t2.f"],
        ),
        _ => return,
    };
    for (path, part) in files.iter().map(|file| FOLDER.path().join(file)).zip(parts) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, part).unwrap();
    }
    let path = FOLDER.path().join(task);
    let budget = Budget::steps(10_000);
    if text.len().is_multiple_of(2) {
        let _ = Tasks::read_for_scoring(&path, &budget);
    }
    let Ok(task) = Task::read(&path, &budget) else {
        return;
    };
    assert_eq!(
        task.positive_count() + task.negative_count(),
        task.labels().len()
    );
    let _ = task.read_folds(&path);
    let choice = text.len() % (READS_PER_LEARNING * Algorithm::ALL.len());
    if let Some(algorithm) = Algorithm::ALL.get(choice)
        && let Ok(learned) = algorithm.learn(&task, 0, Budget::steps(20_000))
    {
        let printed: Theory = learned.model.to_string().parse().unwrap();
        assert_eq!(
            printed.score(&task, &Budget::unlimited()).unwrap(),
            learned.report.training
        );
    }
});
