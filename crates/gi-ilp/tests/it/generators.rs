use std::collections::BTreeSet;

use gi_ilp::generate::{GenerateError, RandomModel};
use gi_ilp::{Budget, PlainMatcher, Query, experiments};

#[test]
fn classes_are_balanced_and_relations_keep_their_size_in_every_region() {
    for (n, m, tuples, constants) in [
        (4, 7, 100, 14),
        (4, 8, 100, 22),
        (4, 20, 100, 35),
        (3, 2, 400, 300),
        (6, 9, 12, 6),
    ] {
        let model = RandomModel::new(n, m, tuples, constants).unwrap();
        let mut problem = model
            .problem()
            .examples_per_class(4)
            .seed(3)
            .generate()
            .unwrap();
        assert_eq!(problem.target, model.concept(3));
        let target = Query::new(&mut problem.vocabulary, &problem.target);
        let mut plain = PlainMatcher::new(&problem.vocabulary);
        for split in [&problem.train, &problem.test] {
            for (examples, positive) in [(&split.positives, true), (&split.negatives, false)] {
                assert_eq!(examples.len(), 4);
                for example in examples {
                    assert_eq!(plain.decide(&target, example).is_yes(), positive);
                    let facts = example.to_interpretation(&problem.vocabulary);
                    let size = |index| {
                        facts
                            .facts()
                            .iter()
                            .filter(|fact| *fact.predicate == format!("p{index}"))
                            .count()
                    };
                    assert!((0..m).all(|index| size(index) == tuples));
                }
            }
        }
    }
}

#[test]
fn concepts_connect_all_their_variables() {
    for (n, m) in [(2, 1), (4, 3), (4, 30), (12, 11), (300, 299)] {
        let concept = RandomModel::new(n, m, 1, 1).unwrap().concept(n as u64);
        let mut reached = BTreeSet::from([&concept.body()[0].args[0]]);
        for literal in concept.body().iter().cycle().take(n * m) {
            assert_ne!(literal.args[0], literal.args[1]);
            if literal.args.iter().any(|arg| reached.contains(arg)) {
                reached.extend(&literal.args);
            }
        }
        assert_eq!((reached.len(), concept.body().len()), (n, m));
    }
}

#[test]
fn impossible_parameters_are_refused() {
    assert_eq!(
        RandomModel::new(1, 5, 1, 5),
        Err(GenerateError::TooFewVariables)
    );
    assert!(matches!(
        RandomModel::new(4, 2, 1, 5),
        Err(GenerateError::Disconnected { .. })
    ));
    assert!(matches!(
        RandomModel::new(4, 5, 100, 9),
        Err(GenerateError::Tuples { .. })
    ));
    assert_eq!(
        RandomModel::new(4, usize::MAX, 100, 20),
        Err(GenerateError::TooLarge)
    );
    for (tuples, constants) in [(16, 4), (14, 4)] {
        let outcome = RandomModel::new(3, 2, tuples, constants)
            .unwrap()
            .problem()
            .generate();
        assert!(matches!(outcome, Err(GenerateError::NoNegatives { .. })));
    }
}

#[test]
fn the_closed_forms_predict_the_measurements() {
    let model = RandomModel::new(4, 6, 100, 20).unwrap();
    assert!((model.expected_models() - 39.0625).abs() < 1e-9);
    let mut vocabulary = gi_ilp::Vocabulary::new();
    let mut models = 0;
    for seed in 0..200 {
        let query = Query::new(&mut vocabulary, &model.concept(seed));
        let example = gi_ilp::Database::new(&mut vocabulary, &model.example(seed));
        models += gi_ilp::Matcher::new(&vocabulary)
            .count(&query, &example)
            .lower_bound();
    }
    assert!((35 * 200..43 * 200).contains(&models));

    let coverage = |m| {
        experiments::transition(
            RandomModel::new(4, m, 100, 20).unwrap(),
            200,
            0,
            &Budget::unlimited(),
        )
        .unwrap()
        .coverage
    };
    assert_eq!(model.critical_literals().floor(), 8.0);
    assert!(coverage(8) > 0.5 && coverage(9) < 0.5);
}
