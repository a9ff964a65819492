//! `gi explore` and `gi test`, on real programs.
#![cfg(unix)]

use std::process::Command;

use crate::workspace::{Workspace, repository};

/// A folder with the example's mailbox, its inputs, and `script` as `program.sh`.
fn workspace(script: &str) -> Workspace {
    let read = |name| std::fs::read_to_string(repository().join("examples").join(name)).unwrap();
    Workspace::with(&[
        ("mailbox.sh", &read("mailbox.sh")),
        ("inputs.txt", &read("mailbox-inputs.txt")),
        ("program.sh", script),
    ])
}

#[test]
fn a_program_is_learned_resumed_and_tested() {
    let workspace = workspace("");
    let explore =
        "explore --inputs inputs.txt --log log.csv -o m.dot --instances 2 --json -- sh mailbox.sh";
    let report = |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap();
    let first = report(workspace.ok(explore));
    assert_eq!(first["states"], 7);
    assert_eq!(
        first["rounds"].as_array().unwrap().last().unwrap()["states"],
        7
    );
    let second = report(workspace.ok(explore));
    assert_eq!(
        (&second["cost"], &second["replayed"]),
        (&0.into(), &first["cost"])
    );

    let (_, err) = workspace.run("learn log.csv --algorithm mealy -o passive.json", 0);
    assert!(!err.contains("vouch"), "{err}");
    assert_eq!(workspace.ok("compare m.dot passive.json"), "equivalent\n");
    workspace.ok("explore --simulate m.dot -o simulated.json");
    assert_eq!(workspace.ok("compare m.dot simulated.json"), "equivalent\n");

    workspace.ok("generate tests m.dot -o tests.txt");
    workspace.ok("test tests.txt -- sh mailbox.sh");
    let lenient = workspace.read("mailbox.sh").replace("-eq 2", "-eq 3");
    std::fs::write(workspace.path("lenient.sh"), lenient).unwrap();
    let (out, _) = workspace.run("test tests.txt -- sh lenient.sh", 1);
    assert!(out.contains("expected locked, found"), "{out}");
}

#[test]
fn a_program_that_misbehaves_is_named_and_ended() {
    let start = "sleep 60 >/dev/null 2>&1 & echo $! >pid; read -r x; echo ok; read -r x; echo first; read -r x;";
    for (rest, message) in [
        ("exit 3", "ended without an answer (exit status: 3)"),
        ("wait", "no answer in"),
        ("yes", "unasked"),
        ("tr '\\0' x </dev/zero", "without ending the line"),
    ] {
        let workspace = workspace(&format!("{start} {rest}"));
        let error = workspace
            .error("explore --inputs inputs.txt --timeout 1 --log log.csv -- sh program.sh");
        assert!(error.contains(message), "{error}");
        assert!(workspace.read("log.csv").contains("first"));
        let pid = workspace.read("pid");
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", pid.trim()])
            .output()
            .unwrap();
        assert!(
            !state.stdout.starts_with(b"S"),
            "{rest}: its child is left running"
        );
    }
}

#[test]
fn answers_are_kept_without_a_log_too() {
    let workspace = workspace("read -r x; echo ok; read -r x; echo first");
    let mut command = workspace.command("explore --inputs inputs.txt -- sh program.sh");
    let output = command.env("TMPDIR", workspace.path("")).output().unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    let log = err
        .split("--log ")
        .nth(1)
        .and_then(|rest| rest.lines().next());
    assert!(workspace.read(log.unwrap()).contains("first"));
}

#[test]
fn a_greeting_is_not_taken_for_an_answer() {
    let workspace = workspace("echo welcome; exec sh mailbox.sh");
    let error = workspace.error("explore --inputs inputs.txt --log log.csv -- sh program.sh");
    assert!(error.contains("unasked"), "{error}");
}

#[test]
fn no_input_becomes_the_log_or_the_model() {
    let workspace = workspace("");
    for option in [
        "--log inputs.txt",
        "--log mailbox.sh",
        "--to dot -o mailbox.sh",
    ] {
        workspace.error(&format!(
            "explore --inputs inputs.txt {option} -- sh mailbox.sh"
        ));
    }
    workspace.run(
        "explore --inputs inputs.txt --log m.json -o m.json -- sh mailbox.sh",
        2,
    );
    assert!(
        workspace
            .error("explore --inputs inputs.txt -- ./absent")
            .contains("cannot start ./absent")
    );
}

#[test]
fn mealy_names_suspect_lines_and_doubts_thin_traces() {
    let noisy = "p/on p/off p/on p/off\n".repeat(30) + "p/on p/off p/off p/off\n";
    let workspace = Workspace::with(&[("noisy.txt", &noisy), ("thin.txt", "p/on p/off\n")]);
    assert!(
        workspace
            .error("learn noisy.txt --algorithm mealy")
            .contains("--noise")
    );
    let (_, err) = workspace.run("learn noisy.txt --noise 2%", 0);
    assert!(
        err.contains("line 31, step 3: p/off, not p/on") && err.contains("2 states"),
        "{err}"
    );
    let (_, err) = workspace.run("learn thin.txt --algorithm mealy", 0);
    assert!(err.contains("do not vouch"), "{err}");
}
