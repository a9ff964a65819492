//! A SQLite file, or two CSV tables separated by `@@`, or else a list of rules or of points. Rules
//! that are learned for the column `t.y` must score, once printed and read, as their report says.
#![no_main]

use std::sync::LazyLock;

use gi_ilp::maps::parse_points;
use gi_ilp::tables::{Problem, RuleLearner, RuleList, TableError, Tables};
use gi_ilp::{Budget, Learner};
use tempfile::TempDir;

const TARGET: &str = "t.y";

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(tables) = read(bytes)
        && let Ok(problem) = Problem::new(&tables, TARGET)
    {
        let learner = RuleLearner::new().budget(Budget::steps(100_000));
        let learned = match learner.learn(&problem) {
            Err(TableError::Ambiguous { .. }) => return,
            outcome => outcome.unwrap(),
        };
        let printed: RuleList = learned.model.to_string().parse().unwrap();
        let scores = printed.score(&tables, &Budget::unlimited()).unwrap();
        assert_eq!(scores, learned.report);
    }
});

fn read(bytes: &[u8]) -> Option<Tables> {
    if bytes.starts_with(b"SQLite format 3") {
        let path = FOLDER.path().join("t.db");
        std::fs::write(&path, bytes).unwrap();
        return Tables::read(path, TARGET, &Budget::steps(10_000)).ok();
    }
    let text = str::from_utf8(bytes).ok()?;
    if let Some((first, second)) = text.split_once("@@") {
        return Tables::from_csv([("t", first), ("u", second)]).ok();
    }
    let _ = parse_points(text);
    if let Ok(rules) = text.parse::<RuleList>() {
        assert!(rules.to_sql().starts_with("SELECT"));
        rules.to_string().parse::<RuleList>().unwrap();
        let texts = [("t", "id,x,y\n1,2,a\n2,,b\n"), ("u", "t_id,z\n1,c\n1,d\n")];
        let _ = rules.score(&Tables::from_csv(texts).unwrap(), &Budget::steps(10_000));
    }
    None
}
