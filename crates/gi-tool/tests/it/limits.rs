//! Very long strings, very wide alphabets, stated limits, and stopping a run that would go on and on.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::workspace::Workspace;

/// Numbers that have no pattern for a learner to find.
fn noise() -> impl Iterator<Item = u64> {
    let next = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407),
        )
    };
    std::iter::successors(Some(1), next).map(|state| state >> 33)
}

/// A run in 1 GiB of memory, on stacks of 1 MiB.
#[cfg(target_os = "linux")]
fn run_capped(workspace: &Workspace, arguments: &str) -> std::process::Output {
    let script =
        format!("ulimit -d 1048576 && ulimit -s 1024 && exec \"$0\" {arguments} --threads 2");
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, env!("CARGO_BIN_EXE_gi")])
        .env("RUST_MIN_STACK", "1048576");
    command.current_dir(workspace.path("")).output().unwrap()
}

/// Standard output of such a run, which must succeed.
#[cfg(target_os = "linux")]
fn capped(workspace: &Workspace, arguments: &str) -> String {
    let output = run_capped(workspace, arguments);
    assert!(
        output.status.success(),
        "gi {arguments}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[cfg(target_os = "linux")]
fn assert_learned_saved_and_loaded(sample: &str, verdicts: &str) {
    let workspace = Workspace::with(&[("s", sample)]);
    for learner in ["rpni", "edsm", "k-testable", "k-reversible", "exact", "pta"] {
        let report = capped(
            &workspace,
            &format!("learn s -a {learner} -o m.json --json"),
        );
        assert!(
            report.contains("\"stop\": \"finished\""),
            "{learner}: {report}"
        );
        assert!(
            capped(&workspace, "predict m.json s") == verdicts,
            "{learner}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_million_symbols_fit_in_a_gibibyte() {
    assert_learned_saved_and_loaded(&format!("{}\t1\nb\t0\n", "ab".repeat(500_000)), "1\n0\n");
}

#[cfg(target_os = "linux")]
#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let events = noise()
        .take(12_000)
        .map(|number| format!("e{} ", number % 9));
    let trace = String::from_iter(events) + "\n";
    let workspace = Workspace::with(&[("trace", &trace), ("steps", "a/x a/y\n")]);
    capped(&workspace, "learn steps -a mealy -o mealy.json");
    for arguments in [
        "learn trace --window 2000 -a alergia",
        "learn trace --window 2000 -a k-reversible",
        "generate traces mealy.json -n 33000000 --length 1",
        "generate abbadingo --states 16000 --train 16000000",
    ] {
        let output = run_capped(&workspace, arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "gi {arguments}\n{message}");
        assert!(message.contains("MB of available memory"), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn fifty_thousand_distinct_symbols_fit_in_a_gibibyte() {
    let rows: String = (0..50_000)
        .map(|number| format!("+ x{number} y\n"))
        .collect();
    assert_learned_saved_and_loaded(&(rows + "- y\n"), &("1\n".repeat(50_000) + "0\n"));
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_name() {
    let nested = format!("h :- p({}a{}).", "f(".repeat(300), ")".repeat(300));
    let files = [
        ("long", &*"a".repeat(5000)),
        ("nested", &nested),
        ("wide.regex", "^[ab]*a[ab]{9}$"),
    ];
    let workspace = Workspace::with(&files);
    File::create(workspace.path("huge"))
        .unwrap()
        .set_len((2 << 30) + 1)
        .unwrap();
    for (arguments, limit) in [
        ("learn huge", "limit of 2 GiB"),
        ("learn long -a rig", "limit of 64 states"),
        ("learn long -a brig", "limit of 4096 states"),
        (
            "convert wide.regex --to regex --max-length 9",
            "limit of 9 bytes",
        ),
        ("ilp subsume nested nested", "200"),
        (
            "ilp map competence --draws 1000000 -o map",
            "at most 1000000 problems",
        ),
    ] {
        let error = workspace.error(arguments);
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn a_command_without_a_partial_result_fails_at_its_time_limit_and_writes_nothing() {
    // Every state of this automaton is alive after every symbol, and its DFA has 2³⁰⁰ states.
    let arcs: String = (0..300)
        .map(|at| format!("{at} {0} a\n{at} {0} b\n", at + 1))
        .collect();
    let model = format!("0 0 a\n0 0 b\n{}300\n", arcs.replace("\n0 1 b\n", "\n"));
    let word: String = noise()
        .take(20_000_000)
        .map(|number| ['a', 'b'][number as usize % 2])
        .collect();
    let workspace = Workspace::with(&[("m.att", &model), ("s", &word), ("short", "ab")]);
    assert!(
        workspace
            .error("predict m.att s --time-limit 0 -o out")
            .contains("the time limit was reached")
    );
    assert_eq!(fs::read_dir(workspace.path("")).unwrap().count(), 3);
    assert_eq!(workspace.ok("predict m.att short --time-limit 60"), "0\n");
}

/// The report of a run that gets Ctrl-C as soon as it has read its input.
#[cfg(unix)]
fn interrupted(workspace: &Workspace, arguments: &str) -> Value {
    let mut command = workspace.command(&format!("{arguments} --json --time-limit 3600"));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Ctrl-C is kept for the computation by the time the input's summary is out.
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "gi {arguments}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_best_automaton_so_far() {
    let rows = |count| -> String {
        let row = |(at, number): (usize, u64)| {
            format!("{:b}{at:b}\t{}\n", number >> 22 | 512, number % 2)
        };
        noise().enumerate().take(count).map(row).collect()
    };
    let workspace = Workspace::with(&[
        ("large", &rows(100_000)),
        ("small", &rows(300)),
        ("tiny", &rows(8)),
    ]);
    for (sample, learner) in [
        ("large", "edsm"),
        ("large", "rpni"),
        ("large", "rpni2"),
        ("large", "search"),
        ("large", "moore"),
        ("small", "exact"),
        ("small", "brig"),
        ("small", "gig --evaluations 1000000000"),
        ("tiny", "rig"),
    ] {
        let report = interrupted(
            &workspace,
            &format!("learn {sample} -a {learner} -o m.json"),
        );
        assert_eq!(report["stop"], "cancelled", "{learner}");
        assert_eq!(
            workspace.json(&format!("score m.json {sample}"))["accuracy"],
            1.0,
            "{learner}"
        );
    }
    assert_eq!(
        interrupted(&workspace, "border tiny --lattice mca")["stop"],
        "cancelled"
    );
    assert_eq!(
        interrupted(&workspace, "cv large --folds 1000")["stop"],
        "cancelled"
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_best_theory_so_far() {
    let examples = || noise().enumerate().take(20_000);
    let facts: String = examples()
        .map(|(at, number)| format!("w(e{at},{}).\n", number / 2))
        .collect();
    let class = |label| -> String {
        examples()
            .filter(|(_, number)| number % 2 == label)
            .map(|(at, _)| format!("t(e{at}).\n"))
            .collect()
    };
    let workspace = Workspace::with(&[("t.b", &facts), ("t.f", &class(1)), ("t.n", &class(0))]);
    for learner in ["contrast", "foil", "beam", "genetic"] {
        let report = interrupted(
            &workspace,
            &format!("ilp learn t -a {learner} --noise 0 -o theory.pl"),
        );
        assert_eq!(report["stop"], "cancelled", "{learner}");
        assert_eq!(
            workspace.json("ilp score theory.pl t")["accuracy"],
            report["training"]["accuracy"]
        );
    }
}
