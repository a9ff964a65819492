//! One suite for every learner, and what is particular to each.

use std::time::Duration;

use gi_ilp::experiments::{self, Category};
use gi_ilp::generate::RandomModel;
use gi_ilp::{
    Algorithm, Budget, Foil, LearnError, Learned, Learner, Shortfall, Stop, Task, Theory,
    TheoryReport,
};

use crate::clause;

fn task(background: &str, positives: &str, negatives: &str) -> Task {
    Task::parse(background, positives, negatives).unwrap()
}

fn each_learner(task: &Task, check: impl Fn(Learned<Theory, TheoryReport>)) {
    // The search for exact programs gives no partial theory, and has tests of its own.
    for algorithm in Algorithm::ALL
        .into_iter()
        .filter(|&own| own != Algorithm::Programs)
    {
        println!("{algorithm}");
        let learned = algorithm.learn(task, 0, Budget::unlimited()).unwrap();
        let reread: Theory = learned.model.to_string().parse().unwrap();
        assert_eq!(
            reread.score(task, &Budget::unlimited()).unwrap(),
            learned.report.training
        );
        check(learned);
    }
}

fn all_learn(task: &Task, expected: &str) {
    each_learner(task, |learned| {
        assert_eq!(learned.model.to_string().trim_end(), expected)
    });
}

#[test]
fn constants_inequalities_thresholds_and_negations_are_found() {
    all_learn(
        &task("col(a,red). col(b,blue).", "ripe(a).", "ripe(b)."),
        "ripe(A) :- col(A,red).",
    );
    let mut different = task("", "d(1,2). d(2,1).", "d(1,1). d(2,2).");
    for limit in 2..8 {
        different.bias_mut().max_variables = Some(limit);
        all_learn(&different, "d(A,B) :- A \\= B.");
    }
    all_learn(
        &task(
            "w(a,30). w(b,41). w(c,10). w(d,2).",
            "t(a). t(b).",
            "t(c). t(d).",
        ),
        "t(A) :- w(A,B), B >= 20.",
    );
    let mut orphans = task(
        "parent(a,b). parent(b,c). parent(d,c).",
        "t(a). t(d).",
        "t(b). t(c).",
    );
    orphans.bias_mut().negation = true;
    all_learn(&orphans, "t(A) :- \\+ parent(_,A).");
}

#[test]
fn a_comparison_is_guarded_where_a_value_is_missing() {
    let ages = task(
        "w(a,30). w(b,41). w(c,10). w(d,unknown).",
        "t(a). t(b).",
        "t(c). t(d).",
    );
    all_learn(&ages, "t(A) :- w(A,B), number(B), B >= 20.");
}

#[test]
fn a_shortfall_is_explained() {
    each_learner(&task("p(a). p(b).", "t(a).", "t(b)."), |learned| {
        assert_eq!(
            learned.report.shortfall.unwrap().to_string(),
            "no allowed literal separates t(a) from t(b)"
        );
        assert_eq!(learned.model.to_string(), ":- dynamic t/1.\n");
    });
    let mut two = task("p(a). q(b).", "t(a). t(b).", "t(c).");
    each_learner(&two, |learned| {
        assert_eq!(
            (learned.model.clauses().len(), learned.report.shortfall),
            (2, None)
        )
    });
    two.bias_mut().max_clauses = Some(1);
    each_learner(&two, |Learned { model, report, .. }| {
        assert_eq!(
            (
                model.clauses().len(),
                report.uncovered.len(),
                report.shortfall
            ),
            (1, 1, Some(Shortfall::ClauseLimit(1)))
        );
    });
    for (positives, negatives, why) in [
        ("", "h :- p(a).", Shortfall::NoPositives),
        ("h :- p(a).", "", Shortfall::NoNegatives),
    ] {
        each_learner(&task("", positives, negatives), |learned| {
            assert_eq!(learned.report.shortfall.as_ref(), Some(&why))
        });
    }
}

#[test]
fn a_time_limit_of_zero_gives_a_theory_and_the_reason() {
    for algorithm in Algorithm::ALL {
        let learned = algorithm
            .learn(
                &task("p(a).", "t(a).", "t(b)."),
                0,
                Budget::time(Duration::ZERO),
            )
            .unwrap();
        assert_eq!(
            (learned.stop, learned.report.shortfall),
            (Stop::TimeLimit, Some(Shortfall::Budget(Stop::TimeLimit)))
        );
    }
}

/// 128 things with five independent features. The rule is `(f0 and f1) or (f2 and f3)`.
fn features(flipped: &[usize]) -> Task {
    let mut facts = String::new();
    let mut examples = [String::new(), String::new()];
    for thing in 0..128usize {
        let has = |feature: usize| thing >> feature & 1 == 1;
        facts.extend(
            (0..5)
                .filter(|&feature| has(feature))
                .map(|feature| format!("f{feature}(x{thing}). ")),
        );
        let label = (has(0) && has(1) || has(2) && has(3)) != flipped.contains(&thing);
        examples[usize::from(label)] += &format!("t(x{thing}). ");
    }
    task(&facts, &examples[1], &examples[0])
}

#[test]
fn several_clauses_are_found_through_noise_and_under_a_bottom_clause() {
    let clean = features(&[]);
    let mut bounded = features(&[]);
    bounded.bias_mut().bottom_depth = Some(2);
    let errors = |theory: Theory| theory.score(&clean, &Budget::unlimited()).unwrap().errors();
    each_learner(&bounded, |learned| assert_eq!(errors(learned.model), 0));
    // FOIL specialises a clause until it is pure, and so fits some of the noise.
    for algorithm in [Algorithm::Beam, Algorithm::Genetic, Algorithm::Contrast] {
        assert_eq!(
            errors(
                algorithm
                    .learn(&features(&[3, 16, 44, 65]), 0, Budget::unlimited())
                    .unwrap()
                    .model
            ),
            0,
            "{algorithm}"
        );
    }
}

const CHAIN: &str = "e(a,b). e(b,c). e(c,d). e(d,e). e(e,f). e(b,g).";

#[test]
fn recursion_is_learned_from_all_the_positives_or_from_a_few() {
    let paths = [
        "ab", "ac", "ad", "ae", "af", "ag", "bc", "bd", "be", "bf", "bg", "cd", "ce", "cf", "de",
        "df", "ef",
    ];
    let atoms = |paths: &[&str]| {
        paths
            .iter()
            .map(|path| format!("t({},{}). ", &path[..1], &path[1..]))
            .collect::<String>()
    };
    let complete = task(CHAIN, &atoms(&paths), "").with_closed_world();
    for mut training in [
        complete.clone(),
        task(CHAIN, &atoms(&["ab", "af", "ce", "be"]), ""),
    ] {
        training.bias_mut().recursion = true;
        each_learner(&training, |learned| {
            assert_eq!(
                (
                    learned.model.clauses().len(),
                    learned
                        .model
                        .score(&complete, &Budget::unlimited())
                        .unwrap()
                        .errors()
                ),
                (2, 0)
            );
        });
    }
}

#[test]
fn three_positives_suffice_for_a_recursion_over_two_relations() {
    let family = "m(a,b). m(c,e). m(e,f). m(g,h). m(g,i). f(b,d). f(d,k). f(k,e). f(j,f). f(f,h). f(f,i). f(h,l).";
    let mut sparse = task(family, "t(e,f). t(k,i). t(c,h).", "");
    sparse.bias_mut().recursion = true;
    sparse.bias_mut().max_clauses = Some(3);
    let theory = Algorithm::default()
        .learn(&sparse, 0, Budget::unlimited())
        .unwrap()
        .model;
    assert_eq!(
        theory
            .score(
                &task(family, "t(a,l). t(j,f).", "t(l,a). t(g,f)."),
                &Budget::unlimited()
            )
            .unwrap()
            .errors(),
        0,
        "{theory}"
    );
}

#[test]
fn foil_grows_its_starting_clause() {
    let start = |text| {
        Foil::new().start(clause(text)).learn(&task(
            "p(a). q(a). p(b). r(a).",
            "t(a).",
            "t(b). t(c).",
        ))
    };
    assert_eq!(
        start("t(X) :- r(X).").unwrap().model.to_string(),
        "t(A) :- r(A).\n"
    );
    assert!(matches!(
        start("t(X) :- missing(X)."),
        Err(LearnError::Start(_))
    ));
}

#[test]
fn contrast_finds_the_target_where_foil_is_blind() {
    let problem = RandomModel::new(4, 21, 100, 17)
        .unwrap()
        .problem()
        .generate()
        .unwrap();
    let row = |algorithm| {
        experiments::competence(&problem, algorithm, None, Budget::unlimited()).unwrap()
    };
    assert!(row(Algorithm::Contrast).equivalent);
    let foil = row(Algorithm::Foil);
    assert_eq!(foil.category, Category::Hard);
    assert!(
        (7.0..14.0).contains(&foil.mean_literals()),
        "the transition is at 10.7"
    );
}

#[cfg(feature = "parallel")]
#[test]
fn results_do_not_depend_on_the_threads() {
    let task = RandomModel::new(4, 12, 100, 15)
        .unwrap()
        .problem()
        .examples_per_class(30)
        .generate()
        .unwrap()
        .train_task();
    for algorithm in Algorithm::ALL {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| algorithm.learn(&task, 1, Budget::steps(2_000_000)).unwrap())
        };
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn generalisations_are_the_connected_subsets() {
    for seed in 0..10 {
        let concept = RandomModel::new(5, 9, 1, 1).unwrap().concept(seed);
        let mut expected = vec![0; 10];
        for subset in 0..1u32 << 9 {
            let chosen: Vec<_> = (0..9)
                .filter(|at| subset >> at & 1 == 1)
                .map(|at| &concept.body()[at].args)
                .collect();
            let mut reached: Vec<_> = chosen.iter().take(1).copied().flatten().collect();
            for args in chosen.iter().cycle().take(45) {
                if args.iter().filter(|arg| reached.contains(arg)).count() == 1 {
                    reached.extend(*args);
                }
            }
            expected[chosen.len()] +=
                u128::from(chosen.iter().all(|args| reached.contains(&&args[0])));
        }
        assert_eq!(experiments::generalisations(&concept), Some(expected));
    }
}

#[test]
fn the_default_budget_grows_with_the_task() {
    let atoms = |count: usize| {
        (0..count)
            .map(|number| format!("t({number}). "))
            .collect::<String>()
    };
    let steps =
        |count| Algorithm::Contrast.default_steps(&Task::parse("", &atoms(count), "").unwrap());
    assert_eq!(
        (steps(10), steps(100_000)),
        (Some(700_000_000), Some(2_000_000_000))
    );
}
