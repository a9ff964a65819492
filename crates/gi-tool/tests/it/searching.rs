//! `search`, `exact` and `generate stamina`.

use serde_json::json;

use crate::workspace::Workspace;

#[test]
fn a_wrong_label_is_reported_with_its_line() {
    let rows: String = (0..10)
        .map(|n| format!("{}\t{}\n", "a".repeat(n), u8::from(n % 2 == 0 || n == 5)))
        .collect();
    let workspace = Workspace::with(&[("s", &rows)]);
    for allowance in ["--max-errors 1", "--noise 10%"] {
        let report = workspace.json(&format!("learn s {allowance}"));
        assert_eq!(
            [&report["algorithm"], &report["states"]],
            [&json!("search"), &json!(2)]
        );
        assert_eq!(
            report["mislabelled"],
            json!([{"place": "line 6", "string": "aaaaa"}])
        );
    }
    assert_eq!(workspace.json("learn s")["mislabelled"], json!([]));
    assert!(
        workspace
            .run("learn s -a rpni --noise 0.1", 2)
            .1
            .contains("options of search")
    );
}

#[test]
fn exact_tells_a_proof_from_a_best_guess() {
    let workspace = Workspace::with(&[("s", "+\n+ a a a\n- a\n- a a\n")]);
    let proved = workspace.json("learn s -a exact --enumerate 9");
    assert_eq!(
        [
            &proved["proved_minimal"],
            &proved["lower_bound"],
            &proved["states"]
        ],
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
    workspace.ok(
        "generate stamina --states 15 --symbols 30 --train 3000 --test 300 --format stamina -o p",
    );
    workspace.ok("learn p/train.txt -o m.json");
    assert!(workspace.json("score m.json p/test.txt")["bcr"].as_f64() > Some(0.97));
}

/// 400 strings of 20 digits that share few prefixes, each with its label.
fn long_rows(label: impl Fn(&str) -> String) -> String {
    let digits =
        (1..=400u64).map(|row| format!("{:020}", row.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    digits
        .map(|word| format!("{word}\t{}\n", label(&word)))
        .collect()
}

#[test]
fn patterns_print_their_rules_and_a_network_gives_the_same_language() {
    let workspace = Workspace::with(&[(
        "s",
        &long_rows(|word| u8::from(word.contains("77")).to_string()),
    )]);
    let messages = workspace.run("learn s -a patterns -o rules.json", 0).1;
    assert!(messages.contains("accept if it has <7 7>"), "{messages}");
    assert_eq!(
        workspace.json("learn s -a patterns")["rules"][0]["conditions"],
        json!(["has <7 7>"])
    );
    workspace.run("learn s -a recurrent -o network.json", 0);
    assert_eq!(
        workspace.run("compare rules.json network.json", 0).0,
        "equivalent\n"
    );
    let report = workspace.json("learn s");
    assert_eq!(
        [&report["states"], &report["support"]],
        [&json!(3), &json!("explained")]
    );
}

#[test]
fn classes_get_the_search_and_its_allowance_for_noise() {
    let class =
        |word: &str| ["low", "mid", "high"][usize::from(word.as_bytes()[19] - b'0') / 4].to_owned();
    let rows = long_rows(class) + "12345678901234567899\tlow\n";
    let report = Workspace::with(&[("s", &rows)]).json("learn s --max-errors 1");
    assert_eq!(
        [&report["states"], &report["mislabelled"][0]["place"]],
        [&json!(3), &json!("line 401")]
    );
}

#[test]
fn a_model_that_explains_nothing_is_called_a_guess() {
    let coin = |word: &str| (word.parse::<u64>().unwrap().count_ones() % 2).to_string();
    let messages = Workspace::with(&[("s", &long_rows(coin))])
        .run("learn s -o m.json --time-limit 0", 0)
        .1;
    assert!(
        messages.contains("no better than a guess") && !messages.contains("--noise"),
        "{messages}"
    );
}
