//! Learning, predicting, scoring, converting, comparing and generating.

use serde_json::json;

use crate::workspace::Workspace;

const EVEN_BS: &str = "\t1\na\t1\nbb\t1\nbba\t1\nbaab\t1\nbaaaba\t1\nb\t0\nab\t0\naba\t0\n";

#[test]
fn learning_prints_the_automaton_and_a_summary() {
    let (out, err) = Workspace::with(&[("s", EVEN_BS)]).run("learn s --algorithm rpni", 0);
    assert_eq!(out, ">* 0: a -> 0, b -> 1\n   1: a -> 1, b -> 0\n");
    assert_eq!(
        err,
        "s: chars format, 9 strings (6 positive, 3 negative), 2 symbols\nrpni: 2 states\n"
    );
}

#[test]
fn a_saved_model_predicts_by_symbol_name() {
    let workspace = Workspace::with(&[("s", EVEN_BS), ("t", "3 3\n-1 2 b b\n1 2 b z\n0 1 b\n")]);
    for model in ["m.json", "m.dot"] {
        let report = workspace.json(&format!("learn s -a rpni -o {model}"));
        assert_eq!(
            [&report["algorithm"], &report["states"], &report["stop"]],
            [&json!("rpni"), &json!(2), &json!("finished")]
        );
        let (out, err) = workspace.run(&format!("predict {model} t"), 0);
        assert_eq!(out, "1\n0\n0\n");
        assert!(err.contains("does not know 1 symbol: z"), "{err}");
    }
    let score = workspace.json("score m.json t");
    assert_eq!(
        [&score["accuracy"], &score["false_negatives"], &score["bcr"]],
        [&json!(0.5), &json!(1), &json!(0.0)]
    );
    assert_eq!(
        workspace.ok("convert m.dot --to json"),
        workspace.read("m.json")
    );
    assert!(workspace.ok("convert m.json --to svg").contains("<svg"));
}

#[test]
fn comparing_gives_a_shortest_difference() {
    let workspace = Workspace::with(&[("s", EVEN_BS)]);
    workspace.ok("learn s -a rpni -o even.json");
    workspace.ok("learn s -a pta -o tree.json");
    assert_eq!(workspace.ok("compare even.json even.json"), "equivalent\n");
    let expected = json!({"equivalent": false, "word": ["a", "a"], "accepted_by": "even.json"});
    assert_eq!(workspace.json("compare tree.json even.json"), expected);
}

#[test]
fn a_generated_problem_is_learned_back() {
    let workspace = Workspace::with(&[]);
    workspace.ok("generate abbadingo --states 16 --train 2000 --seed 7 -o p");
    workspace.ok("learn p/train.txt -o m.json");
    assert_eq!(workspace.ok("compare m.json p/target.json"), "equivalent\n");
    assert!(workspace.json("cv p/train.txt -a edsm --folds 3")["accuracy"].as_f64() > Some(0.99));
}

#[test]
fn positives_alone_never_give_the_universal_language() {
    let workspace = Workspace::with(&[
        ("s", "\t1\na\t1\naa\t1\naaa\t1\n"),
        (
            "all.dot",
            "digraph { i -> q; q [peripheries=2]; q -> q [label=a] }",
        ),
    ]);
    workspace.ok("learn s -o m.json");
    assert_eq!(workspace.ok("predict m.json s"), "1\n".repeat(4));
    assert_eq!(
        workspace.json("compare m.json all.dot")["equivalent"],
        false
    );
}
