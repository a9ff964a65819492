//! What all commands share: exit codes, files, pipes and time limits.

use std::process::Stdio;

use crate::workspace::Workspace;

#[test]
fn bad_input_is_named_and_leaves_the_output_untouched() {
    let files = [
        ("short", "2 2\n1 1 a\n0 2 a\n"),
        ("both", "+ a\n- a\n"),
        ("empty", ""),
        ("m.json", "precious"),
    ];
    let workspace = Workspace::with(&files);
    for (arguments, message) in [
        (
            "learn short",
            "short: line 3: the row declares 2 symbols but has 1",
        ),
        (
            "learn both",
            "both: line 1 and line 2 give the string \"a\" different labels",
        ),
        ("learn empty", "empty: there is no labelled string"),
        ("learn missing", "missing: "),
        ("learn m.json", "it is also an input"),
        ("convert short", "short: line 1: expected a model"),
    ] {
        let error = workspace.error(&format!("{arguments} -o m.json"));
        assert!(error.contains(message), "{error}");
        assert_eq!(workspace.read("m.json"), "precious");
    }
    assert_eq!(
        std::fs::read_dir(workspace.path("")).unwrap().count(),
        files.len()
    );
}

#[test]
fn bad_usage_exits_with_2() {
    let workspace = Workspace::with(&[("s", "+ a\n")]);
    for arguments in [
        "learn",
        "learn s -a magic",
        "learn s -o m.xyz",
        "learn s --threads 0",
        "learn s --time-limit=-1",
        "predict - -",
        "generate abbadingo --states 1",
    ] {
        assert!(workspace.run(arguments, 2).1.contains("error"));
    }
}

#[test]
fn a_dash_reads_standard_input_in_any_marked_encoding() {
    let utf16: Vec<u8> = "\u{feff}+ é\r\n- é é\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let workspace = Workspace::with(&[("s", "+ é\n- é é\n")]);
    assert_cmd::Command::from_std(workspace.command("learn -"))
        .write_stdin(utf16)
        .assert()
        .success()
        .stdout(workspace.ok("learn s"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = Workspace::with(&[]).command("generate abbadingo --train 50000");
    let mut child = command
        .current_dir(".")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[test]
fn a_time_limit_of_zero_still_saves_a_model() {
    let workspace = Workspace::with(&[("s", "+ a a\n- a\n")]);
    assert_eq!(
        workspace.json("learn s --time-limit 0 -o m.json")["stop"],
        "time-limit"
    );
    assert_eq!(workspace.ok("predict m.json s"), "1\n0\n");
}

#[test]
fn completions_know_the_learners() {
    assert!(
        Workspace::with(&[])
            .ok("completions bash")
            .contains("k-reversible")
    );
}
