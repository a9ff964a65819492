//! The default learner on tasks as people write them.

use gi_core::internal::random;
use gi_ilp::{
    Algorithm, AnyLearner, Budget, CrossValidation, LearningReport, Predictor, Restriction,
    Shortfall, Stop, Task,
};
use rand::{Rng, RngExt};

/// Enough for every task here, and quick without optimisation.
const STEPS: u64 = 4_000_000;

fn task(background: &str, positives: &str, negatives: &str) -> Task {
    Task::parse(background, positives, negatives).unwrap()
}

fn run(task: &Task) -> LearningReport {
    let learner = AnyLearner::default().budget(Budget::steps(STEPS));
    learner.run(task).unwrap()
}

fn learned(background: &str, positives: &str, negatives: &str) -> String {
    run(&task(background, positives, negatives))
        .theory
        .to_string()
}

/// `line` for each number below `count`.
fn each(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A task about `t(x0)`, `t(x1)` and so on.
fn labelled(background: &str, labels: &[bool]) -> Task {
    let atoms = |wanted| {
        let own = (0..labels.len()).filter(|&at| labels[at] == wanted);
        String::from_iter(own.map(|at| format!("t(x{at}). ")))
    };
    task(background, &atoms(true), &atoms(false))
}

const ANIMALS: &str = "milk(dog). gills(cod).";
const CLASSES: &str = "class(dog,mammal). class(cod,fish).";
const SWAPPED: &str = "class(dog,fish). class(cod,mammal).";

#[test]
fn classes_are_learned_with_or_without_modes_and_negatives() {
    let body = ":- modeb(1,milk(+a)). :- modeb(1,gills(+a)).";
    for declarations in [
        String::new(),
        "kind(mammal). kind(fish).".into(),
        ":- modeh(1,class(+a,#c)).".into(),
        format!(":- modeh(1,class(+a,#c)). {body}"),
        format!(":- modeh(1,class(+a,-c)). {body}"),
        format!(":- modeh(1,class(+a,mammal)). :- modeh(1,class(+a,fish)). {body}"),
    ] {
        for negatives in [SWAPPED, ""] {
            assert_eq!(
                learned(&format!("{declarations} {ANIMALS}"), CLASSES, negatives),
                "class(A,mammal) :- milk(A).\nclass(A,fish) :- gills(A).\n",
                "{declarations}"
            );
        }
    }
}

#[test]
fn every_learner_learns_classes_within_the_limit_on_clauses() {
    let mut animals = task(ANIMALS, CLASSES, SWAPPED);
    for algorithm in Algorithm::ALL {
        let report = AnyLearner::from(algorithm).run(&animals).unwrap();
        assert_eq!(report.training.errors(), 0, "{algorithm}");
    }
    animals.bias_mut().max_clauses = Some(1);
    let report = run(&animals);
    assert_eq!(report.clauses, 1);
    assert_eq!(report.shortfall, Some(Shortfall::ClauseLimit(1)));
}

#[test]
fn classes_may_be_numbers_or_be_known_to_the_background() {
    let facts = "milk(dog). milk(cat). gills(cod). gills(eel).";
    assert_eq!(
        learned(facts, "k(dog,1). k(cat,1). k(cod,2). k(eel,2).", ""),
        "k(A,1) :- milk(A).\nk(A,2) :- gills(A).\n"
    );
    assert_eq!(
        learned(
            &format!("{facts} on(land,earth). on(sea,earth)."),
            "k(dog,land). k(cat,land). k(cod,sea). k(eel,sea).",
            "k(dog,sea). k(cat,sea). k(cod,land). k(eel,land)."
        ),
        "k(A,land) :- milk(A).\nk(A,sea) :- gills(A).\n"
    );
    assert_eq!(
        learned(
            "",
            "k(land) :- milk(a). k(land) :- milk(b). k(sea) :- gills(c). k(sea) :- gills(d).",
            ""
        ),
        "k(land) :- milk(_).\nk(sea) :- gills(_).\n"
    );
}

#[test]
fn an_output_of_the_head_is_bound_before_it_is_read() {
    let modes = ":- modeb(1,p(+o,-o)). :- modeb(1,q(+o,-o)). :- modeb(1,r(+o,-o)).";
    let facts = "p(b,a). p(d,c). q(a,x). q(c,y). r(x,b). r(y,d).";
    for (head, expected) in [
        ("t(+o,+o)", "t(A,B) :- p(B,A).\n"),
        ("t(+o,-o)", "t(A,B) :- q(A,C), r(C,B).\n"),
    ] {
        let background = format!(":- modeh(1,{head}). {modes} {facts}");
        assert_eq!(
            learned(&background, "t(a,b). t(c,d).", "t(a,d). t(c,b)."),
            expected
        );
    }
}

#[test]
fn numbers_get_thresholds_although_they_also_name_objects() {
    assert_eq!(
        learned(
            "age(1,70). age(2,65). age(3,80). age(4,3). age(5,20). age(6,35).",
            "old(1). old(2). old(3).",
            "old(4). old(5). old(6)."
        ),
        "old(A) :- age(A,B), B >= 50.\n"
    );
}

#[test]
fn a_threshold_is_exact_between_quantiles_and_through_noise() {
    let sizes = each(200, |at| format!("size(x{at},{}). ", 10 * at));
    let labels = Vec::from_iter((0..200).map(|at| (at >= 87) != (at % 10 == 1)));
    assert_eq!(
        run(&labelled(&sizes, &labels)).theory.to_string(),
        "t(A) :- size(A,B), B >= 865.\n"
    );
}

#[test]
fn a_declared_number_of_negatives_is_the_only_limit_on_them() {
    let facts = each(28, |at| format!("p(x{at}). "));
    for examples in [30, 60] {
        let labels = Vec::from_iter((0..examples).map(|at| at < 20));
        let report = run(&labelled(&format!(":- set(noise,10). {facts}"), &labels));
        assert_eq!(
            report.program().to_string(),
            "% 20 positives, 8 negatives\nt(A) :- p(A).\n"
        );
        let strict = run(&labelled(&format!(":- set(noise,7). {facts}"), &labels));
        assert_eq!(strict.clauses, 0);
    }
}

#[test]
fn the_shortest_of_equal_clauses_wins() {
    let chains = each(6, |at| format!("alias(u{at},r{at}). port(r{at},p{at}). "));
    let pairs = |shift| each(6, |at| format!("in(p{at},r{}). ", (at + shift) % 6));
    assert_eq!(
        learned(&chains, &pairs(0), &pairs(1)),
        "in(A,B) :- port(B,A).\n"
    );
}

#[test]
fn examples_that_nothing_separates_end_the_search_early() {
    let square = "e(a,b). e(b,c). e(c,d). e(d,a). f(a,c). f(c,a). f(b,d). f(d,b).";
    let alike = "h :- p(a,b), p(b,a), q(a,b). h :- p(a,b), p(b,c), q(a,a).";
    for task in [
        task(square, "t(a). t(c).", "t(b). t(d)."),
        task("", alike, alike),
    ] {
        let report = AnyLearner::default().run(&task).unwrap();
        assert_eq!(report.stop, Stop::Finished);
        assert!(matches!(
            report.shortfall,
            Some(Shortfall::Inseparable { .. })
        ));
        assert!(report.steps < 20_000_000, "{}", report.steps);
    }
}

#[test]
fn restrictions_are_obeyed() {
    let mut task = task(
        "p(a). p(b). q(x). q(y). q(z).",
        "t(a,x). t(b,y).",
        "t(c,x). t(d,z).",
    );
    assert_eq!(run(&task).theory.to_string(), "t(A,_) :- p(A).\n");
    let restrictions = &mut task.bias_mut().restrictions;
    restrictions.push(Restriction::UsesArgument(1));
    assert_eq!(run(&task).theory.to_string(), "t(A,B) :- p(A), q(B).\n");
}

/// Things with three parts each, and whether some part is both red and round.
fn scenes(count: usize, rng: &mut impl Rng) -> (String, Vec<bool>) {
    let mut labels = vec![false; count];
    let facts = each(3 * count, |part| {
        let own = ["red", "round", "big", "soft"].map(|name| (name, rng.random_bool(0.45)));
        labels[part / 3] |= own[0].1 && own[1].1;
        let held = own.iter().filter(|(_, holds)| *holds);
        let held = String::from_iter(held.map(|(name, _)| format!("{name}(p{part}). ")));
        format!("part(x{},p{part}). {held}", part / 3)
    });
    (facts, labels)
}

#[test]
fn the_level_of_noise_is_found() {
    let mut rng = random::stream(1, 0);
    let (facts, labels) = scenes(200, &mut rng);
    let clean = labelled(&facts, &labels);
    for noise in [0.0, 0.05, 0.25] {
        let noisy = Vec::from_iter(labels.iter().map(|&label| label != rng.random_bool(noise)));
        let theory = run(&labelled(&facts, &noisy)).theory;
        let errors = theory.score(&clean, &Budget::unlimited()).unwrap().errors();
        assert_eq!(
            (errors, theory.clauses().len()),
            (0, 1),
            "{noise}: {theory}"
        );
    }
}

#[test]
fn random_labels_give_no_rule() {
    let mut rng = random::stream(2, 0);
    let (facts, _) = scenes(150, &mut rng);
    let labels = Vec::from_iter((0..150).map(|_| rng.random_bool(0.3)));
    assert_eq!(run(&labelled(&facts, &labels)).clauses, 0);
}

#[test]
fn several_targets_are_learned_scored_and_predicted_together() {
    let mut builder = Task::builder();
    let facts = "milk(dog). milk(cat). gills(cod). gills(eel).";
    builder.parse_background(facts).unwrap();
    let positives = "mammal(dog). fish(cod). odd(dog). mammal(cat). fish(eel).";
    let negatives = "mammal(cod). fish(dog). odd(cat). mammal(eel). fish(cat).";
    builder.parse_examples(positives, true).unwrap();
    builder.parse_examples(negatives, false).unwrap();
    let tasks = builder.build_all().unwrap();
    let learner = AnyLearner::default();

    let report = learner.run_all(&tasks, &Budget::unlimited()).unwrap();
    assert_eq!(
        report.program().to_string(),
        ":- dynamic odd/1.\n\
         % 2 positives, 0 negatives\nmammal(A) :- milk(A).\n\
         % 2 positives, 0 negatives\nfish(A) :- gills(A).\n"
    );
    assert_eq!(report.uncovered[0].index, 8);
    let score = report.theory.score_all(&tasks, &Budget::unlimited());
    assert_eq!(score.unwrap(), report.training);

    let predictor = Predictor::for_all(&report.theory, &tasks);
    let predicted = predictor.predict_new("fish(cat). mammal(cat).").unwrap();
    assert_eq!(predicted.to_string(), "1\tmammal(cat)\n0\tfish(cat)\n");
    assert!(predictor.predict_new("bird(cat).").is_err());

    let folds = CrossValidation::with_folds(vec![vec![0, 2, 4, 6], vec![1, 3, 5, 7]]);
    let total = learner.cross_validate_all(&tasks, &folds).unwrap().total();
    assert_eq!((total.total(), total.errors()), (8, 0));
}
