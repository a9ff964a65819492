//! `gi ilp subsume`, `generate`, and the maps of Figure 1.

use crate::workspace::Workspace;

fn graphs() -> Workspace {
    Workspace::with(&[
        (
            "clauses",
            "h :- e(X,Y), e(Y,X).\r\nh :- e(X,_), \\+ e(_,X).\r\n",
        ),
        (
            "examples",
            "h :- e(a,b), e(b,a).\n\nh :- e(a,'B c').\ng :- e(a,a).\n",
        ),
        ("facts", "e(a,a). e(b,a)."),
        ("broken", "h :- e(a,b).\nh :- e(a,,b).\n"),
    ])
}

#[test]
fn each_pair_gets_an_answer_a_count_or_a_witness() {
    let workspace = graphs();
    assert_eq!(workspace.ok("ilp subsume clauses examples"), "100\n010\n");
    assert_eq!(
        workspace.ok("ilp subsume clauses examples --count"),
        "2\t0\t0\n0\t1\t0\n"
    );
    assert!(
        workspace
            .ok("ilp subsume clauses examples --witness")
            .ends_with("\n0\t{X = a}\t0\n")
    );
    let report = workspace.json("ilp subsume clauses examples --count --witness");
    assert_eq!(
        (
            &report["results"][1][1]["count"],
            &report["results"][1][1]["witness"]["X"]
        ),
        (&1.into(), &"a".into())
    );
}

#[test]
fn a_file_of_facts_is_one_example() {
    assert_eq!(graphs().ok("ilp subsume clauses facts"), "1\n1\n");
    assert_eq!(
        graphs().ok("ilp subsume clauses facts --object-identity"),
        "0\n1\n"
    );
}

#[test]
fn a_spent_budget_shows_as_a_question_mark() {
    let (out, err) = graphs().run("ilp subsume clauses examples --time-limit 0", 0);
    assert_eq!(out, "???\n???\n");
    assert!(err.contains("6 of 6 tests are undecided"));
}

#[test]
fn bad_input_is_named() {
    assert!(
        graphs()
            .error("ilp subsume clauses broken")
            .contains("broken: line 2, column 10")
    );
    assert!(
        graphs()
            .error("ilp generate -m 2 -L 20 -o p")
            .contains("cannot connect")
    );
    assert!(
        graphs()
            .error("ilp generate -m 5 -L 10 -o p")
            .contains("no negative example")
    );
}

#[test]
fn a_generated_target_covers_exactly_its_positives_on_any_number_of_threads() {
    let workspace = graphs();
    workspace.ok("ilp generate -m 9 -L 16 --examples 6 -o one --threads 1");
    workspace.ok("ilp generate -m 9 -L 16 --examples 6 -o two --threads 2");
    for (file, row) in [
        ("train.pos", "111111\n"),
        ("train.neg", "000000\n"),
        ("test.pos", "111111\n"),
        ("test.neg", "000000\n"),
    ] {
        assert_eq!(
            workspace.ok(&format!("ilp subsume one/target.pl one/{file}")),
            row
        );
        assert_eq!(
            workspace.read(&format!("one/{file}")),
            workspace.read(&format!("two/{file}"))
        );
    }
}

#[test]
fn shards_and_resumed_sweeps_give_the_whole_map() {
    let workspace = graphs();
    let map = |rest: &str| {
        workspace.json(&format!(
            "ilp map coverage -m 6-9 -L 20-21 --draws 20 {rest}"
        ))["finished"]
            .clone()
    };
    assert_eq!(map("-o whole"), 8);
    assert_eq!(map("-o parts --time-limit 0"), 0);
    assert_eq!(map("-o parts --shard 2/3"), 3);
    assert_eq!(map("-o parts"), 8);
    assert_eq!(
        workspace.read("whole/coverage.csv"),
        workspace.read("parts/coverage.csv")
    );
    assert!(
        workspace
            .read("whole/coverage.csv")
            .starts_with("m,L,coverage,draws,expected_models,critical_m\n6,20,1.0,20,")
    );
    workspace.run("ilp map cost -o x --shard 4/3", 2);
}
