//! Reading samples, through the commands.

use crate::workspace::Workspace;

#[test]
fn every_command_takes_named_columns_and_a_positive_label() {
    let rows = (0..12).map(|n| format!("x{n};{};{}\n", "a".repeat(n), ["even", "Odd"][n % 2]));
    let table = format!("key;body;parity\n{}", String::from_iter(rows));
    let workspace = Workspace::with(&[("t.csv", &table)]);
    let sample = "t.csv --string-column body --label-column parity";
    let odd = format!("{sample} --positive odd");
    assert_eq!(
        workspace.json(&format!("learn {odd} -a rpni -o m.json"))["states"],
        2
    );
    assert_eq!(
        workspace.json(&format!("score m.json {odd}"))["accuracy"],
        1.0
    );
    assert_eq!(
        workspace.ok(&format!("predict m.json {odd}")),
        "0\n1\n".repeat(6)
    );
    for reading in [&odd, sample] {
        let scores = workspace.json(&format!("cv {reading} --folds 12"));
        assert!(scores["accuracy"].as_f64() > Some(0.8), "{scores}");
    }
    assert!(workspace.error("learn t.csv").contains("--string-column"));
    for learner in ["rpni", "alergia", "k-tails"] {
        assert!(
            workspace
                .error(&format!("learn {sample} -a {learner}"))
                .contains("--positive")
        );
    }
}

#[test]
fn anomalies_are_not_trained_on() {
    let workspace = Workspace::with(&[
        ("all", "in out\tnormal\nin boom\tAnomaly\n"),
        ("normal", "in out\n"),
    ]);
    for learner in ["alergia", "k-tails"] {
        let learn = |name| workspace.ok(&format!("learn {name} -a {learner}"));
        assert_eq!(learn("all"), learn("normal"));
    }
}

#[test]
fn a_named_time_column_orders_the_log() {
    let workspace = Workspace::with(&[("log.csv", "id,symb,at\n1,close,10:02\n1,open,10:00\n")]);
    let learn = |options| workspace.ok(&format!("learn log.csv -a k-tails --to regex {options}"));
    assert_eq!(learn("--time-column at"), "^open close$\n");
    assert_eq!(learn("--file-order"), "^close open$\n");
}

#[test]
fn a_saved_state_decides_how_the_next_batch_is_read() {
    let workspace = Workspace::with(&[("first", "open close\t1\n"), ("second", "open\t0\n")]);
    workspace.ok("learn first -a rpni2 --state s.json");
    workspace.ok("learn second -a rpni2 --state s.json");
    assert!(workspace.read("s.json").contains(r#"[false,["open"]]"#));
}

#[test]
fn a_saved_state_without_negatives_is_warned_of() {
    let workspace = Workspace::with(&[("positive", "ab\t1\n"), ("negative", "a\t0\n")]);
    let warns = |name| {
        let (_, messages) = workspace.run(&format!("learn {name} -a rpni2 --state s.json"), 0);
        messages.contains("no negative string")
    };
    assert_eq!(
        ["positive", "negative", "positive"].map(warns),
        [true, false, false]
    );
}

#[test]
fn slashes_make_steps_only_on_evidence() {
    for (text, are_steps) in [
        ("coin/ok push/tea\npush/none coin/ok\n", true),
        ("GET/a GET/b\nGET/b POST/a\n", false),
        ("auth/in db/query\nauth/in db/query db/query\n", false),
        ("coin/ok push/tea\t1\npush/none coin/ok\t0\n", false),
    ] {
        let report = Workspace::with(&[("s", text)]).json("learn s");
        assert_eq!(report["algorithm"] == "mealy", are_steps, "{text}");
    }
}

#[test]
fn any_number_of_classes_is_cross_validated() {
    let rows = (0..15).map(|n| format!("{},{}\n", "a".repeat(n), ["red", "green", "blue"][n % 3]));
    let table = format!("string,class\n{}", String::from_iter(rows));
    let scores = Workspace::with(&[("t.csv", &table)]).json("cv t.csv -a moore --folds 15");
    assert!(scores["accuracy"].as_f64() > Some(0.7), "{scores}");
}

#[test]
fn weights_that_are_no_probabilities_are_dropped_only_on_request() {
    let workspace = Workspace::with(&[("a.att", "0 1 a 2.5\n1\n"), ("b.att", "0 1 a 7.5\n1\n")]);
    assert!(
        workspace
            .error("compare a.att b.att")
            .contains("--ignore-weights")
    );
    assert_eq!(
        workspace.ok("compare a.att b.att --ignore-weights"),
        "equivalent\n"
    );
}
