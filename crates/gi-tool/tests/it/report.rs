//! The learners of Dupont and Miclet's report, border sets and characteristic samples.

use serde_json::json;

use crate::workspace::Workspace;

const EVEN_BS: &str = "\t1\na\t1\nbb\t1\nbba\t1\nbaab\t1\nbaaaba\t1\nb\t0\nab\t0\naba\t0\n";

#[test]
fn the_learners_with_negatives_find_the_even_bs() {
    let workspace = Workspace::with(&[("s", EVEN_BS)]);
    for learner in [
        "rpni2",
        "rpni-suppression",
        "trakhtenbrot",
        "rig",
        "brig",
        "gig",
        "brig --semi-incremental",
    ] {
        assert_eq!(
            workspace.ok(&format!("learn s -a {learner}")),
            ">* 0: a -> 0, b -> 1\n   1: a -> 1, b -> 0\n",
            "{learner}"
        );
    }
}

#[test]
fn the_other_learners_ignore_negatives_with_a_warning() {
    let workspace = Workspace::with(&[
        ("both", "ab\t1\naab\t1\nz\t0\nab\t0\n"),
        ("positives", "ab\naab\n"),
    ]);
    for learner in [
        "k-testable -k 2",
        "k-reversible -k 0",
        "mggi --morphism interval",
        "ecgi",
        "ecgi --stochastic",
        "strictly-piecewise",
        "tier-local",
    ] {
        let (out, err) = workspace.run(&format!("learn both -a {learner}"), 0);
        let (expected, quiet) = workspace.run(&format!("learn positives -a {learner}"), 0);
        assert!(
            out == expected && err.contains("ignores the negative") && !quiet.contains("warning"),
            "{learner}"
        );
    }
    assert_eq!(workspace.json("learn positives")["algorithm"], "k-testable");
    assert_eq!(
        workspace.json("learn positives --stochastic")["model"]["kind"],
        "pfa"
    );
}

#[test]
fn what_is_forbidden_is_reported() {
    let workspace = Workspace::with(&[("s", "aabb\ncacbc\n")]);
    assert!(
        workspace
            .run("learn s -a strictly-piecewise", 0)
            .1
            .contains("forbidden: b ... a\n")
    );
    assert_eq!(
        workspace.json("learn s -a strictly-piecewise")["forbidden"],
        serde_json::json!([["b", "a"]])
    );
    let (_, notes) = workspace.run("learn s -a tier-local --tier a --tier b --tier z", 0);
    assert!(
        notes.contains("tier: [a b]\nforbidden: ^ b, ^ $, a $, b a\n"),
        "{notes}"
    );
    assert!(notes.contains("--tier \"z\" is not a symbol"), "{notes}");
}

#[test]
fn misplaced_options_are_bad_usage() {
    let workspace = Workspace::with(&[("s", EVEN_BS)]);
    for options in [
        "-a k-testable -k 0",
        "-a gig --mutation-rate 2",
        "-a rpni --stochastic",
        "-a rpni --state x",
        "-a rpni --tier a",
        "-a tier-local -k 0",
        "-a strictly-piecewise -k 33",
    ] {
        workspace.run(&format!("learn s {options}"), 2);
    }
}

#[test]
fn suppression_names_the_positives_that_it_loses() {
    let workspace = Workspace::with(&[("s", EVEN_BS.strip_suffix("ab\t0\naba\t0\n").unwrap())]);
    assert!(
        workspace
            .run("learn s -a rpni-suppression", 0)
            .1
            .contains("\"baab\" (line 5)")
    );
    assert_eq!(
        workspace.json("learn s -a rpni-suppression")["lost_positives"],
        json!([{"line": 5, "word": ["b", "a", "a", "b"]}])
    );
}

#[test]
fn rpni2_goes_on_from_its_saved_state() {
    let (first, second) = EVEN_BS.split_at(EVEN_BS.find("baaaba").unwrap());
    let workspace = Workspace::with(&[
        ("all", EVEN_BS),
        ("first", first),
        ("second", second),
        ("wrong", "bb\t0\n"),
    ]);
    workspace.ok("learn first -a rpni2 --state seen.json");
    assert_eq!(
        workspace.ok("learn second -a rpni2 --state seen.json"),
        workspace.ok("learn all -a rpni")
    );
    let saved = workspace.read("seen.json");
    assert!(
        workspace
            .run("learn wrong -a rpni2 --state seen.json", 1)
            .1
            .contains("contradicts seen.json")
    );
    workspace.run("learn first -a rpni2 --state seen.json -o seen.json", 2);
    assert_eq!(workspace.read("seen.json"), saved);
}

#[test]
fn a_border_is_listed_or_drawn() {
    let workspace = Workspace::with(&[("s", "aaa\t1\na\t0\n"), ("long", &"a".repeat(64))]);
    let expected = json!([[[0, 3], [1, 2]], [[0, 1], [2], [3]], [[0], [1], [2, 3]]]);
    assert_eq!(
        workspace.json("border s --lattice mca")["partitions"],
        expected
    );
    assert!(
        workspace
            .ok("border s --deterministic")
            .contains("{0,3}{1}{2}\n")
    );
    workspace.ok("border s -o lattice.svg");
    assert!(workspace.read("lattice.svg").contains("<svg"));
    assert!(
        workspace
            .run("border long", 1)
            .1
            .contains("limit of 64 states")
    );
}

#[test]
fn a_characteristic_sample_is_learned_back() {
    let workspace = Workspace::with(&[]);
    workspace.ok("generate abbadingo --states 16 --train 10 -o p");
    workspace.ok("generate characteristic p/target.json -o s");
    workspace.ok("learn s -a rpni -o m.json");
    assert_eq!(workspace.ok("compare m.json p/target.json"), "equivalent\n");
}
