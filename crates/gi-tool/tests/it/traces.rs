//! Machines with outputs and probabilistic automata, through the commands.

use crate::workspace::Workspace;

#[test]
fn a_mealy_machine_replays_its_trace() {
    let workspace = Workspace::with(&[
        ("t", "a/x a/y a/x\n"),
        ("in", "a a a\na b a\n"),
        ("other", "a/x\n"),
    ]);
    workspace.ok("learn t -a mealy -o m.json");
    assert_eq!(
        (
            workspace.ok("predict m.json in"),
            workspace.ok("predict m.json t")
        ),
        ("x y x\nx ? ?\n".into(), "x y x\n".into())
    );
    assert_eq!(workspace.json("score m.json t")["accuracy"], 1.0);
    assert!(workspace.error("score m.json in").contains("no outputs"));
    for name in ["m.dot", "m.att"] {
        workspace.ok(&format!("convert m.json -o {name}"));
        assert_eq!(
            workspace.ok(&format!("compare m.json {name}")),
            "equivalent\n"
        );
    }
    workspace.ok("learn other -a mealy -o other.json");
    assert_eq!(
        workspace.ok("compare m.json other.json"),
        "different: m.json gives y, and other.json gives x, after: a a\n"
    );
    assert!(
        workspace
            .error("learn t -a mealy -o m.regex")
            .contains("saved as m.regex.json")
    );
    assert_eq!(workspace.read("m.regex.json"), workspace.read("m.json"));
}

#[test]
fn classes_give_a_moore_machine() {
    let workspace = Workspace::with(&[("c", "\tidle\na\ton\naa\ton\n")]);
    let report = workspace.json("learn c -o m.json");
    assert_eq!(
        (report["algorithm"].as_str(), report["states"].as_u64()),
        (Some("search"), Some(2))
    );
    assert_eq!(workspace.ok("predict m.json c"), "idle\non\non\n");
    assert_eq!(workspace.json("score m.json c")["accuracy"], 1.0);
    assert!(workspace.error("learn c -a rpni").contains("line 1"));
}

#[test]
fn a_log_is_learned_and_anomalies_are_explained() {
    let log: String = (0..200).map(|id| format!("{id};in\n{id};out\n")).collect();
    let workspace = Workspace::with(&[
        ("log.csv", &format!("ID;Symb\n{log}")),
        ("new", "in out\t1\nin boom out\t0\n"),
    ]);
    workspace.ok("learn log.csv -a alergia -o m.json");
    let scores: Vec<f64> = workspace
        .ok("predict m.json new")
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert!(
        scores[0] < 0.1 && (20.0..100.0).contains(&scores[1]),
        "{scores:?}"
    );
    assert_eq!(
        workspace.json("predict m.json new --explain")["predictions"][1]["first_surprise"],
        1
    );
    assert_eq!(workspace.json("score m.json new")["detected"], 1.0);
    assert_eq!(workspace.ok("convert m.json --to regex"), "^in out$\n");
    assert_eq!(
        workspace.ok("generate traces m.json -n 2"),
        "+ in out\n+ in out\n"
    );
}
