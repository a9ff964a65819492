//! Background rules, theories and folds.

use std::collections::BTreeSet;

use gi_ilp::strategies::seeded;
use gi_ilp::{Budget, Confusion, CrossValidation, Foil, Learner, Task, TaskError, Theory};
use proptest::collection::vec;
use proptest::prelude::*;

fn score(theory: &str, task: &Task) -> Result<Confusion, TaskError> {
    theory
        .parse::<Theory>()
        .unwrap()
        .score(task, &Budget::unlimited())
}

#[test]
fn background_rules_may_recurse_negate_and_compare() {
    let background = "e(a,b). e(b,c). e(c,d). size(a,1). size(b,5). size(c,9). size(d,9).
        path(X,Y) :- e(X,Y).  path(X,Z) :- path(X,Y), path(Y,Z).
        last(X) :- size(X,_), \\+ path(X,_).  large(N) :- gteq(N,5).
        good(X) :- path(X,Y), last(Y), size(X,N), large(N).";
    let task = Task::parse(background, "t(b). t(c).", "t(a). t(d).").unwrap();
    assert_eq!(
        (
            task.warnings(),
            score("t(X) :- good(X).", &task).unwrap().errors()
        ),
        (&[][..], 0)
    );
}

#[test]
fn rules_apply_to_each_example_that_has_its_own_facts() {
    let task = Task::parse(
        "hot(red). warm(X) :- col(X,C), hot(C).",
        "h :- col(a,red).",
        "h :- col(a,blue).",
    )
    .unwrap();
    assert_eq!(score("h :- warm(_).", &task).unwrap().errors(), 0);
}

#[test]
fn a_negative_that_only_both_clauses_derive_is_a_false_positive() {
    let task = Task::parse("e(a,b). e(b,c). e(c,d).", "t(a,b).", "t(a,d). t(d,a).").unwrap();
    let confusion = score("t(X,Y) :- e(X,Y). t(X,Z) :- e(X,Y), t(Y,Z).", &task).unwrap();
    assert_eq!(
        confusion,
        Confusion {
            true_positives: 1,
            false_positives: 1,
            false_negatives: 0,
            true_negatives: 1
        }
    );
}

#[test]
fn bad_examples_are_refused() {
    assert!(matches!(
        Task::parse("", "", ""),
        Err(TaskError::NoExamples)
    ));
    assert!(matches!(
        Task::parse("", "t(a).", "u(a)."),
        Err(TaskError::TwoTargets(..))
    ));
    assert!(matches!(
        Task::parse("", "t(a). t(X).", ""),
        Err(TaskError::NotGround { number: 2, .. })
    ));
    assert!(
        Task::parse("", "t(a).", "t(a).").unwrap().warnings()[0]
            .contains("both a positive and a negative")
    );
}

#[test]
fn folds_part_the_examples_and_keep_the_classes_even() {
    let atoms = |range: std::ops::Range<u32>| {
        range
            .map(|number| format!("t({number}). "))
            .collect::<String>()
    };
    let task = Task::parse("", &atoms(0..8), &atoms(8..20)).unwrap();
    let learn = |train: &Task, budget| Foil::new().budget(budget).learn(train);
    let folds = CrossValidation::new(4)
        .seed(1)
        .run(&task, learn)
        .unwrap()
        .folds;
    let held_out = Vec::from_iter(folds.iter().map(|fold| {
        (
            fold.held_out.true_positives + fold.held_out.false_negatives,
            fold.held_out.total(),
        )
    }));
    assert_eq!(held_out, [(2, 5); 4]);
}

#[test]
fn a_long_derivation_through_another_rule_is_evaluated() {
    let links: String = (0..20_000)
        .map(|at| format!("e({at},{}). ", at + 1))
        .collect();
    let rules = "l(X,Y) :- e(X,Y). even(0). even(Z) :- even(X), l(X,Y), l(Y,Z).";
    let task = Task::parse(&(links + rules), "t(20000).", "t(19999).").unwrap();
    let theory: Theory = "t(X) :- even(X).".parse().unwrap();
    assert_eq!(
        theory.classify(&task, &Budget::unlimited()).unwrap(),
        [true, false]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each rule composes two of four relations, which all start with some facts.
    #[test]
    fn rules_derive_what_repeating_them_does(facts in vec([0..4usize, 0..5usize, 0..5usize], 0..10), rules in vec([0..4usize, 0..4usize, 0..4usize], 1..6)) {
        let mut known: BTreeSet<[usize; 3]> = facts.into_iter().chain((0..4).map(|relation| [relation, relation, relation + 1])).collect();
        let mut text: String = known.iter().map(|[relation, a, b]| format!("r{relation}({a},{b}). ")).collect();
        text.extend(rules.iter().map(|[head, first, second]| format!("r{head}(X,Z) :- r{first}(X,Y), r{second}(Y,Z). ")));
        let pairs = || (0..5).flat_map(|a| (0..5).map(move |b| (a, b)));
        loop {
            let follows = |&(&[_, first, second], (a, c)): &(&[usize; 3], _)| (0..5).any(|b| known.contains(&[first, a, b]) && known.contains(&[second, b, c]));
            let derived = rules.iter().flat_map(|rule| pairs().map(move |pair| (rule, pair))).filter(follows);
            let new = Vec::from_iter(derived.map(|(rule, (a, c))| [rule[0], a, c]).filter(|fact| !known.contains(fact)));
            if new.is_empty() {
                break;
            }
            known.extend(new);
        }
        let task = Task::parse(&text, &String::from_iter(pairs().map(|(a, b)| format!("t({a},{b}). "))), "").unwrap();
        for relation in 0..4 {
            let theory: Theory = format!("t(X,Y) :- r{relation}(X,Y).").parse().unwrap();
            let expected = Vec::from_iter(pairs().map(|(a, b)| known.contains(&[relation, a, b])));
            prop_assert_eq!(theory.classify(&task, &Budget::unlimited()).unwrap(), expected);
        }
    }
}
