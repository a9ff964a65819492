//! `search`, `exact` and `generate stamina`.

use serde_json::json;

use crate::workspace::Workspace;

#[test]
fn a_wrong_label_is_reported_with_its_line() {
    let rows: String =
        (0..10).map(|n| format!("{}\t{}\n", "a".repeat(n), u8::from(n % 2 == 0 || n == 5))).collect();
    let workspace = Workspace::with(&[("s", &rows)]);
    for allowance in ["--max-errors 1", "--noise 10%"] {
        let report = workspace.json(&format!("learn s {allowance}"));
        assert_eq!([&report["algorithm"], &report["states"]], [&json!("search"), &json!(2)]);
        assert_eq!(report["mislabelled"], json!([{"place": "line 6", "string": "aaaaa"}]));
    }
    assert_eq!(workspace.json("learn s")["mislabelled"], json!([]));
    assert!(workspace.run("learn s -a rpni --noise 0.1", 2).1.contains("options of search"));
}

#[test]
fn exact_tells_a_proof_from_a_best_guess() {
    let workspace = Workspace::with(&[("s", "+\n+ a a a\n- a\n- a a\n")]);
    let proved = workspace.json("learn s -a exact --enumerate 9");
    assert_eq!(
        [&proved["proved_minimal"], &proved["lower_bound"], &proved["states"]],
        [&json!(true), &json!(3), &json!(3)]
    );
    assert_eq!(proved["all_minimal"], json!([proved["model"]]));
    let cut = workspace.json("learn s -a exact --time-limit 0");
    assert_eq!(
        [&cut["proved_minimal"], &cut["lower_bound"], &cut["stop"]],
        [&json!(false), &json!(2), &json!("time-limit")]
    );
}

#[test]
fn generated_walks_are_learned_by_default() {
    let workspace = Workspace::with(&[]);
    workspace.ok("generate stamina --states 15 --symbols 30 --train 3000 --test 300 --format stamina -o p");
    workspace.ok("learn p/train.txt -o m.json");
    assert!(workspace.json("score m.json p/test.txt")["bcr"].as_f64() > Some(0.97));
}
