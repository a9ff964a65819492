//! From a log to its alarms, through the commands.

use std::fs::OpenOptions;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::workspace::Workspace;

fn trained() -> Workspace {
    let session = |id| format!("[{id}] hello from 10.0.0.{id}\n[{id}] bye\n");
    let log: String = (0..100).map(session).collect();
    let today = format!("{}[8] hello from 10.1.1.1\n[9] bye\n", session(7));
    let workspace = Workspace::with(&[("log", &log), ("today", &today)]);
    workspace.ok(r"learn log -a alergia --pattern '\[(?<id>\d+)\] (?<event>.*)' -o m.json");
    workspace
}

#[test]
fn a_model_keeps_its_threshold_and_how_its_log_is_read() {
    let workspace = trained();
    workspace.ok("convert m.json -o copy.json");
    assert_eq!(workspace.read("copy.json"), workspace.read("m.json"));
    for score in ["balanced", "mean", "max", "rms", "total"] {
        let report = workspace.json(&format!("predict m.json today --alarms --score {score}"));
        let alarms = report["alarms"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(alarms.iter().map(|alarm| &alarm["trace"])),
            ["8", "9"]
        );
        assert!(alarms[0]["cause"]["event"].is_null() && alarms[1]["cause"]["event"] == "bye");
    }
    assert_eq!(
        workspace.ok("predict m.json today --alarms --threshold 99"),
        ""
    );
    assert_eq!(
        workspace.json("score m.json log")["saved_false_alarms"],
        0.0
    );
    workspace.ok("learn log --format tokens -a alergia --no-threshold -o bare.json");
    assert!(workspace.read("bare.json").contains("\"version\": 1"));
    assert!(
        workspace
            .error("predict bare.json today --alarms")
            .contains("--threshold")
    );
}

#[test]
fn an_alarm_comes_while_the_log_still_grows() {
    let workspace = trained();
    for source in ["-", "today --follow"] {
        let mut command =
            workspace.command(&format!("predict m.json {source} --alarms --time-limit 60"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut pipe = child.stdin.take().unwrap();
        let mut file = OpenOptions::new()
            .append(true)
            .open(workspace.path("today"))
            .unwrap();
        let log: &mut dyn Write = if source == "-" { &mut pipe } else { &mut file };
        for id in [20, 21] {
            log.write_all(format!("[{id}] boom\n").as_bytes()).unwrap();
            let wanted = format!("\t{id}\tunknown event boom");
            assert!(lines.any(|line| line.unwrap().contains(&wanted)));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

#[test]
fn a_drawing_hides_rare_arrows() {
    let workspace = Workspace::with(&[("t", &("+ in out\n".repeat(200) + "+ in crash halt\n"))]);
    assert!(workspace.ok("learn t -a pta --to svg").contains("crash"));
    let drawing = workspace.ok("learn t -a pta --to svg --hide-rare 1%");
    assert!(
        drawing.contains("out (200)")
            && drawing.contains("hidden: 2")
            && !drawing.contains("crash")
    );
}
