//! Learning regular expressions from files.

use crate::workspace::Workspace;

const DATES: &str = "2023-11-17\n2024-01-05\n1999-07-30\n";
const DATE: &str = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$\n";

#[test]
fn a_line_is_one_string_whatever_it_looks_like() {
    for (text, expected) in [
        (DATES, DATE.trim_end()),
        ("# dates\n2023-11-17\r\n\r\n2024-01-05\r\n", DATE.trim_end()),
        ("12 34\n56 78\n90 12\n", "^[0-9]{2} [0-9]{2}$"),
        ("+ 44\n+ 33\n+ 49\n", r"^\+ [0-9]{2}$"),
        ("1,250\n0,375\n7,000\n", "^[0-9],[0-9]{3}$"),
        ("{\"n\": 1}\n{\"n\": 2}\n", r#"^\{"n": [0-9]\}$"#),
        ("12\t345\n67\t890\n", "^[0-9]{2}\t[0-9]{3}$"),
        (
            "10:00:01 INFO up\n11:20:35 INFO up\n",
            "^[0-9]{2}(:[0-9]{2}){2} INFO up$",
        ),
    ] {
        let workspace = Workspace::with(&[("s", text)]);
        assert_eq!(workspace.ok("learn s --to regex").trim_end(), expected);
        workspace.ok("learn s -a regex -o m.json");
        assert!(
            workspace
                .ok("predict m.json s")
                .lines()
                .all(|verdict| verdict == "1")
        );
    }
}

#[test]
fn labelled_files_give_negatives() {
    let workspace = Workspace::with(&[
        ("tabs", "id 17\t1\nid 2345\t1\nid 608\t1\nid 5\t0\n"),
        (
            "table",
            "string,label\nid 17,yes\nid 2345,yes\nid 608,yes\nid 5,no\n",
        ),
        ("bare.csv", "id 17,1\nid 2345,1\nid 608,1\nid 5,0\n"),
    ]);
    for file in ["tabs", "table", "bare.csv"] {
        assert_eq!(
            workspace.ok(&format!("learn {file} --to regex")),
            "^id [0-9]{2,4}$\n"
        );
    }
}

#[test]
fn a_saved_model_keeps_its_expression_and_its_classes() {
    let workspace = Workspace::with(&[("s", DATES), ("t", "2068-06-28\t1\n2068-06-28 \t0\n")]);
    workspace.ok("learn s -a regex -o m.json");
    workspace.ok("learn s -o m.regex");
    assert_eq!(workspace.read("m.regex"), DATE);
    assert_eq!(workspace.ok("convert m.json --to regex"), DATE);
    assert_eq!(workspace.ok("compare m.json m.regex"), "equivalent\n");
    assert_eq!(workspace.ok("predict m.json t"), "1\n0\n");
    assert!(
        workspace
            .ok("convert m.regex --to regex --dialect python")
            .ends_with("{2}\\Z\n")
    );
    assert!(workspace.ok("convert m.json --to svg").contains("<svg"));
}

#[test]
fn outliers_are_named_unless_they_are_kept() {
    let dates =
        (0..20).map(|step| format!("{}-{:02}-{:02}\n", 1990 + step, 1 + step % 12, 5 + step));
    let workspace = Workspace::with(&[("s", &(String::from_iter(dates) + "unknown\n"))]);
    let (expression, notes) = workspace.run("learn s --to regex", 0);
    assert_eq!(expression, DATE);
    assert!(notes.contains("line 21: unknown"), "{notes}");
    assert_eq!(
        workspace.json("learn s -a regex")["outliers"][0]["string"],
        "unknown"
    );
    assert!(
        workspace
            .ok("learn s --to regex --keep-outliers")
            .contains("unknown")
    );
}

#[test]
fn an_option_of_another_learner_leaves_the_choice_to_the_data() {
    let workspace = Workspace::with(&[("s", "ab\nabab\n")]);
    assert_eq!(
        workspace.json("learn s -k 2 -o m.regex")["algorithm"],
        "k-testable"
    );
}
