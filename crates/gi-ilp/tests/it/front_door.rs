//! Learners chosen at run time, their reports, and files.

use gi_ilp::generate::RandomModel;
use gi_ilp::{
    Algorithm, AnyLearner, Beam, Budget, Contrast, CrossValidation, Details, ExampleLayout, Foil,
    Genetic, Learner, MatchBatch, Stop, Task, TaskPart, Theory, TheoryLearner, ValidationReport,
};
use serde_json::{from_value, json, to_value};

fn fruit() -> Task {
    let colours = "col(a,red). col(b,red). col(c,blue). col(d,green).";
    Task::parse(colours, "ripe(a). ripe(b).", "ripe(c). ripe(d).").unwrap()
}

#[test]
fn a_name_and_a_stored_name_give_the_same_learner() {
    for algorithm in Algorithm::ALL {
        let named: AnyLearner = algorithm.name().parse().unwrap();
        let stored: AnyLearner = from_value(json!({"algorithm": algorithm.name()})).unwrap();
        assert_eq!(named.algorithm(), algorithm);
        assert_eq!(named.run(&fruit()).unwrap(), stored.run(&fruit()).unwrap());
    }
    assert_eq!(AnyLearner::default().algorithm(), Algorithm::Portfolio);
    assert!("golem".parse::<AnyLearner>().is_err());
}

#[test]
fn options_survive_storage_and_wrong_ones_are_refused() {
    for stored in [
        json!({"algorithm": "beam", "width": 5}),
        json!({"algorithm": "foil", "start": "ripe(X) :- col(X,red)."}),
        json!({"algorithm": "genetic", "population": 9, "generations": 3, "seed": 7}),
    ] {
        let learner: AnyLearner = from_value(stored.clone()).unwrap();
        assert_eq!(to_value(&learner).unwrap(), stored);
    }
    for wrong in [
        json!({"algorithm": "contrast", "width": 5}),
        json!({"algorithm": "foil", "start": "ripe("}),
    ] {
        assert!(from_value::<AnyLearner>(wrong).is_err());
    }
}

#[test]
fn a_stored_option_out_of_range_is_clamped() {
    let stored: AnyLearner = from_value(json!({"algorithm": "genetic", "population": 0})).unwrap();
    let least = Genetic::new().population(2);
    assert_eq!(
        stored.learn(&fruit()).unwrap(),
        least.learn(&fruit()).unwrap()
    );
}

#[test]
fn generic_code_gives_any_learner_a_budget() {
    let learners: [&dyn TheoryLearner; 5] = [
        &Foil::new(),
        &Beam::new(),
        &Genetic::new(),
        &Contrast::new(),
        &AnyLearner::default(),
    ];
    for learner in learners {
        let learned = learner.learn_within(&fruit(), Budget::steps(0)).unwrap();
        assert_eq!(learned.stop, Stop::StepLimit);
    }
}

#[test]
fn reports_serialise_with_their_rates() {
    let learner = AnyLearner::default();
    let report = to_value(learner.run(&fruit()).unwrap()).unwrap();
    assert_eq!(report["theory"], json!(["ripe(A) :- col(A,red)."]));
    assert_eq!(report["training"]["accuracy"], 1.0);

    let validated = learner
        .cross_validate(&fruit(), &CrossValidation::new(2))
        .unwrap();
    let report = to_value(ValidationReport::new(learner.algorithm(), validated)).unwrap();
    assert_eq!(report["examples"], 4);
    assert_eq!(report["folds"][1]["stop"], "finished");
}

#[test]
fn what_is_saved_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let generator = RandomModel::new(4, 9, 100, 16).unwrap().problem();
    let problem = generator.examples_per_class(3).generate().unwrap();
    problem.save(folder.path()).unwrap();
    assert_eq!(Task::open(folder.path()).unwrap().positive_count(), 3);

    let theory = Theory::open(folder.path().join("target.pl")).unwrap();
    let (task, part) = Task::read_for_scoring(folder.path(), &Budget::unlimited()).unwrap();
    assert_eq!(part, TaskPart::HeldOut);
    assert_eq!(
        theory.score(&task, &Budget::unlimited()).unwrap().errors(),
        0
    );

    let copy = folder.path().join("copy.pl");
    theory.save(&copy).unwrap();
    assert_eq!(Theory::open(&copy).unwrap(), theory);
    assert!(theory.save(folder.path()).is_err());
}

#[test]
fn facts_are_one_example_unless_all_could_be_heads() {
    let mut batch = MatchBatch::parse("h(X) :- e(X,_).").unwrap();
    assert_eq!(
        batch.add_examples("h(a). h(b)."),
        Ok(ExampleLayout::Clauses)
    );
    assert_eq!(
        batch.add_examples("e(a,b). e(a,c)."),
        Ok(ExampleLayout::Facts)
    );
    let answers = batch.answer(
        Details {
            count: true,
            witness: false,
        },
        &Budget::unlimited(),
    );
    let counts: Vec<_> = answers.rows().flatten().map(ToString::to_string).collect();
    assert_eq!(counts, ["0", "0", "2"]);
}
