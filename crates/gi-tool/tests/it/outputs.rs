//! No output destroys data, and the options that shape an output.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::workspace::Workspace;

const SAMPLE: &str = "+ a\n+ a b\n- b\n";
const IS_INPUT: &str = "it is also an input";

#[test]
fn no_input_is_replaced_under_any_name() {
    let workspace = Workspace::with(&[("s.txt", SAMPLE)]);
    workspace.ok("learn s.txt -a rpni -o m.json");
    let model = workspace.read("m.json");
    symlink("s.txt", workspace.path("soft")).unwrap();
    fs::hard_link(workspace.path("s.txt"), workspace.path("hard")).unwrap();
    for script in [
        "gi convert m.json -o m.json --to svg",
        "gi convert - -o m.json --to dot < m.json",
        "gi learn - -o s.txt < s.txt",
        "gi learn /dev/stdin -o s.txt < s.txt",
        "gi learn s.txt -o soft",
        "gi learn soft -o hard",
        "gi learn - -a rpni2 --state s.txt < s.txt",
        "gi predict m.json s.txt >> s.txt",
        "gi score m.json s.txt -o /dev/stdout >> m.json",
    ] {
        let error = String::from_utf8(workspace.shell(script).stderr).unwrap();
        assert!(error.contains(IS_INPUT), "{script}: {error}");
        assert_eq!(
            [workspace.read("s.txt"), workspace.read("m.json")],
            [SAMPLE, &model]
        );
    }
}

#[test]
fn a_model_does_not_replace_a_state_that_was_just_saved() {
    let workspace = Workspace::with(&[("s", SAMPLE)]);
    symlink("state", workspace.path("m")).unwrap();
    assert!(
        workspace
            .error("learn s -a rpni2 --state state -o m")
            .contains(IS_INPUT)
    );
    assert!(workspace.read("state").contains("gi-rpni2"));
}

#[test]
fn no_file_of_a_task_is_replaced() {
    let files = [
        (
            "t.b",
            ":- modeh(1,t(+o)).\n:- modeb(1,p(+o)).\n:- determination(t/1,p/1).\n:- [facts].\n:- set(test_pos,'held.f').\n",
        ),
        ("facts.pl", "p(a). p(b).\n"),
        ("t.f", "t(a). t(b).\n"),
        ("t.n", "t(c). t(d).\n"),
        ("held.f", "t(a).\n"),
        ("fold1.f", "t(a).\n"),
        ("fold1.n", "t(c).\n"),
        ("fold2.f", "t(b).\n"),
        ("fold2.n", "t(d).\n"),
        ("theory.pl", "t(X) :- p(X).\n"),
    ];
    let workspace = Workspace::with(&files);
    for arguments in [
        "learn t -o facts.pl",
        "learn t -o held.f",
        "score theory.pl t -o held.f",
        "score theory.pl t -o facts.pl",
        "cv t --folds fold -o fold2.n",
    ] {
        assert!(
            workspace
                .error(&format!("ilp {arguments}"))
                .contains(IS_INPUT),
            "{arguments}"
        );
    }
    for (name, text) in files {
        assert_eq!(workspace.read(name), text);
    }
}

#[test]
fn a_redirected_stream_is_appended_to() {
    let workspace = Workspace::with(&[("m.regex", "^a$"), ("log", "old\n")]);
    for target in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/3 3>> log",
    ] {
        let output = workspace.shell(&format!("gi convert m.regex --to regex -o {target}"));
        assert!(output.status.success());
    }
    assert_eq!(workspace.read("log"), "old\n^a$\n^a$\n^a$\n");
}

#[test]
fn a_generator_replaces_nothing_unasked() {
    for (command, name) in [
        (
            "generate abbadingo --states 4 --train 9 --test 9",
            "train.txt",
        ),
        ("ilp generate -m 3 -L 12 --examples 2 -N 20", "test.neg"),
    ] {
        let path = format!("data/{name}");
        let workspace = Workspace::with(&[(&path, "mine")]);
        assert!(
            workspace
                .error(&format!("{command} -o data"))
                .contains("--force")
        );
        assert_eq!(workspace.read(&path), "mine");
        assert_eq!(fs::read_dir(workspace.path("data")).unwrap().count(), 1);
        workspace.ok(&format!("{command} -o data --force"));
        assert_ne!(workspace.read(&path), "mine");
        workspace.ok(&format!("{command} -o data"));
    }
}

#[test]
fn a_read_only_file_and_a_dangling_link_are_kept() {
    let workspace = Workspace::with(&[("s", SAMPLE), ("locked", "mine")]);
    fs::set_permissions(workspace.path("locked"), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(workspace.error("learn s -o locked").contains("read-only"));
    assert_eq!(workspace.read("locked"), "mine");

    symlink("later", workspace.path("link")).unwrap();
    workspace.ok("learn s -a rpni -o link");
    assert!(workspace.path("link").is_symlink() && workspace.read("later").contains("gi-model"));
    symlink("loop", workspace.path("loop")).unwrap();
    assert!(workspace.error("learn s -o loop").contains("form a loop"));
}

#[test]
fn sigterm_saves_the_best_model_so_far() {
    // The labels are a hash, so the proof cannot end before the signal comes.
    let row = |number: u64| {
        format!(
            "{number:b}\t{}\n",
            number.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63
        )
    };
    let workspace = Workspace::with(&[("s", &String::from_iter((500..900).map(row)))]);
    let mut command = workspace.command("learn s -a exact --time-limit 60 --json -o m.json");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let kill = format!("kill -TERM {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("cancelled")
    );
    assert_eq!(workspace.json("score m.json s")["accuracy"], 1.0);
    assert_eq!(fs::read_dir(workspace.path("")).unwrap().count(), 2);
}

#[test]
fn a_dfa_can_be_completed() {
    let workspace = Workspace::with(&[
        ("s", SAMPLE),
        ("m.regex", "^ab$"),
        ("mealy.att", "0 0 a x\n0\n"),
    ]);
    for command in ["convert m.regex", "learn s -a pta"] {
        workspace.ok(&format!("{command} --complete -o m.json"));
        let model = gi_core::Model::parse(&workspace.read("m.json")).unwrap();
        assert_eq!(
            (model.state_count(), model.as_nfa().transition_count()),
            (4, 8)
        );
    }
    assert!(
        workspace
            .error("convert mealy.att --complete --to dot")
            .contains("Mealy")
    );
}

#[test]
fn predictions_can_name_their_traces() {
    let workspace = Workspace::with(&[
        ("m.regex", "^ab$"),
        ("log.csv", "id,symb\nx,a\ny,b\nx,b\n"),
        ("s", SAMPLE),
    ]);
    assert_eq!(
        workspace.ok("predict m.regex log.csv --ids"),
        "1\tx\n0\ty\n"
    );
    assert_eq!(
        workspace.json("predict m.regex log.csv --ids")["ids"][1],
        "y"
    );
    assert_eq!(
        workspace.ok("predict m.regex s --ids"),
        "0\t1\n1\t2\n0\t3\n"
    );
}
