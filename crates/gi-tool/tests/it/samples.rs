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
