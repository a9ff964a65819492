//! Exact programs: recursive, inventive, and in the language that the bias declares.
#![cfg(feature = "files")]

mod lists;

use gi_ilp::{
    Algorithm, Budget, Learned, Learner, Portfolio, Programs, Shortfall, Stop, Task, Theory,
    TheoryReport,
};

use crate::popper_bias::folder;

fn learn(task: &Task) -> Learned<Theory, TheoryReport> {
    Portfolio::new().learn(task).unwrap()
}

fn labelled(positive: bool, atom: String) -> String {
    format!("{}({atom}).\n", if positive { "pos" } else { "neg" })
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |left| (0..count).map(move |right| (left, right)))
}

#[test]
fn a_complete_table_gives_the_recursive_function() {
    let mut background = String::from("zero(0).");
    background.extend((0..30).map(|number| format!(" next({number},{}).", number + 1)));
    let examples = pairs(7).map(|(left, right)| {
        let example = |extra| {
            labelled(
                extra == 0,
                format!("f({left},{right},{})", left + 1 + 2 * right + extra),
            )
        };
        example(0) + &example(1)
    });
    let bias = "body_pred(next,2). body_pred(zero,1). enable_recursion. direction(f,(in,in,out)).";
    let task = folder(&background, &examples.collect::<String>(), bias).unwrap();
    let learned = learn(&task);
    assert_eq!(learned.model.clauses().len(), 2, "{}", learned.model);
    let larger = folder(&background, "pos(f(8,10,29)). neg(f(8,10,27)).", bias).unwrap();
    assert_eq!(
        learned
            .model
            .classify(&larger, &Budget::unlimited())
            .unwrap(),
        [true, false]
    );
}

#[test]
fn a_predicate_is_invented_only_where_the_bias_allows() {
    // Person `n` has the mother `2n` and the father `2n + 1`.
    let parents = (1..16).map(|child| {
        format!(
            "mother({},{child}). father({},{child}).\n",
            2 * child,
            2 * child + 1
        )
    });
    let background: String = parents.collect();
    let examples = pairs(16).map(|(old, young)| {
        labelled(
            young > 0 && old / 4 == young,
            format!("grand({old},{young})"),
        )
    });
    let examples: String = examples.collect();
    let bias = "body_pred(mother,2). body_pred(father,2).";
    let plain = learn(&folder(&background, &examples, bias).unwrap());
    assert_eq!(plain.model.clauses().len(), 4);
    let inventive = learn(&folder(&background, &examples, &format!("{bias} enable_pi.")).unwrap());
    assert_eq!(inventive.report.training.errors(), 0);
    let text = inventive.model.to_string();
    assert!(
        text.ends_with("inv1(A,B) :- mother(A,B).\ninv1(A,B) :- father(A,B).\n"),
        "{text}"
    );
}

#[test]
fn every_learner_keeps_to_a_declared_language() {
    let background = "size(a,1). size(b,2). size(c,8). size(d,9). red(a). red(c).";
    let bias = "body_pred(size,2). body_pred(red,1). max_body(3).";
    // A threshold would separate the first examples, and an inequality the second.
    for examples in [
        "pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).",
        "pos(f(a,c)). pos(f(b,d)). neg(f(a,a)). neg(f(b,b)).",
    ] {
        let task = folder(background, examples, bias).unwrap();
        for algorithm in Algorithm::ALL {
            let learned = algorithm.learn(&task, 0, Budget::steps(300_000)).unwrap();
            let mut literals = learned
                .model
                .clauses()
                .iter()
                .flat_map(|clause| clause.body());
            assert!(literals.all(|literal| matches!(&*literal.predicate, "size" | "red")));
            assert!(learned.report.training.errors() > 0, "{algorithm}");
        }
    }
}

#[test]
fn predicates_that_rules_declare_are_learned_with() {
    let bias = "constant(red,colour). constant(blue,colour). body_pred(col,2). body_pred(P,1) :- constant(P,_).";
    let background = "col(a,red). col(b,blue). red(red). blue(blue).";
    let task = folder(background, "pos(f(a)). neg(f(b)).", bias).unwrap();
    assert!(task.warnings().is_empty());
    assert_eq!(
        learn(&task).model.to_string(),
        "f(A) :- col(A,B), red(B).\n"
    );
}

#[test]
fn a_symmetric_relation_is_learned_or_said_to_lack_a_base_case() {
    let is_friend =
        |(left, right): (usize, usize)| left != right && (left * right + left + right) % 5 == 0;
    let examples = |exception| {
        let example = |pair: (usize, usize)| {
            labelled(
                is_friend(pair) || pair == exception,
                format!("friend(p{},p{})", pair.0, pair.1),
            )
        };
        pairs(14).map(example).collect::<String>()
    };
    let met = pairs(14).filter(|&pair| is_friend(pair) && pair.0 < pair.1);
    let met: String = met
        .map(|(left, right)| format!("met(p{left},p{right}).\n"))
        .collect();
    let task = folder(
        &met,
        &examples((0, 5)),
        "body_pred(met,2). enable_recursion.",
    )
    .unwrap();
    assert_eq!(learn(&task).report.training.errors(), 0);

    let task = folder(
        "tall(q).",
        &examples((12, 13)),
        "body_pred(tall,1). enable_recursion.",
    )
    .unwrap();
    let clause = "friend(A,B) :- friend(B,A).".into();
    assert_eq!(
        learn(&task).report.shortfall,
        Some(Shortfall::NoBaseCase(clause))
    );
}

fn chain(edges: usize) -> Task {
    let background: String = (0..edges)
        .map(|at| format!("edge({at},{}).\n", at + 1))
        .collect();
    let ends = (0..200).map(|at| (at * 37 % edges, at * at % edges));
    let examples: String = ends
        .map(|(from, to)| labelled(from < to, format!("path({from},{to})")))
        .collect();
    folder(
        &background,
        &examples,
        "body_pred(edge,2). enable_recursion.",
    )
    .unwrap()
}

#[test]
fn the_budget_holds_on_a_long_chain() {
    const STEPS: u64 = 3_000_000;
    let task = chain(300);
    for algorithm in [Algorithm::Portfolio, Algorithm::Programs, Algorithm::Foil] {
        let report = algorithm
            .learn(&task, 0, Budget::steps(STEPS))
            .unwrap()
            .report;
        assert!(
            report.steps < STEPS + STEPS / 10,
            "{algorithm}: {}",
            report.steps
        );
    }
    let learned = learn(&task);
    assert_eq!(
        (
            learned.report.training.errors(),
            learned.model.clauses().len()
        ),
        (0, 2)
    );
}

#[test]
fn the_report_says_why_there_is_no_program() {
    let task = Task::parse("p(a). p(b).", "t(a).", "t(b).").unwrap();
    let learned = Programs::new().learn(&task).unwrap();
    assert_eq!(
        (learned.stop, learned.report.shortfall),
        (Stop::Finished, Some(Shortfall::NoExactProgram))
    );
    assert_eq!(learned.report.uncovered, [0]);
    let cut = Programs::new()
        .budget(Budget::steps(100))
        .learn(&chain(20))
        .unwrap();
    assert_eq!(
        cut.report.shortfall,
        Some(Shortfall::Budget(Stop::StepLimit))
    );
}

#[cfg(feature = "parallel")]
#[test]
fn programs_do_not_depend_on_the_threads() {
    let edges = pairs(30).filter(|(from, to)| (from * 7 + to * to) % 11 == 0);
    let edges: Vec<_> = edges.collect();
    let mut background: String = edges
        .iter()
        .map(|(from, to)| format!("edge({from},{to}).\n"))
        .collect();
    background.extend((0..30).step_by(4).map(|node| format!("red({node}).\n")));
    let reaches_red = |node| edges.iter().any(|&(from, to)| from == node && to % 4 == 0);
    let examples: String = (0..30)
        .map(|node| labelled(reaches_red(node) != (node == 3), format!("f({node})")))
        .collect();
    let task = folder(
        &background,
        &examples,
        "body_pred(edge,2). body_pred(red,1).",
    )
    .unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Programs::new()
                .budget(Budget::steps(3_000_000))
                .learn(&task)
                .unwrap()
        })
    };
    assert_eq!(on(1), on(3));
}
