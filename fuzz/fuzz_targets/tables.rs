//! Two CSV tables, separated by `@@`, or else a list of rules. Rules that are learned for the
//! column `y` must score, once printed and read, as their report says.
#![no_main]

use gi_ilp::tables::{Problem, RuleLearner, RuleList, Tables};
use gi_ilp::{Budget, Learner};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((first, second)) = text.split_once("@@") else {
        if let Ok(rules) = text.parse::<RuleList>() {
            assert!(rules.to_sql().starts_with("SELECT"));
            rules.to_string().parse::<RuleList>().unwrap();
        }
        return;
    };
    let Ok(tables) = Tables::from_csv([("t", first), ("u", second)]) else {
        return;
    };
    if let Ok(problem) = Problem::new(&tables, "t.y") {
        let learner = RuleLearner::new().budget(Budget::steps(100_000));
        let learned = learner.learn(&problem).unwrap();
        let printed: RuleList = learned.model.to_string().parse().unwrap();
        let scores = printed.score(&tables, &Budget::unlimited()).unwrap();
        assert_eq!(scores, learned.report);
    }
});
