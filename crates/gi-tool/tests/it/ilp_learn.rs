//! `gi ilp learn`, `score`, `cv`, and the maps that learn.

use std::fs;

use crate::workspace::{Workspace, repository};

/// A workspace with the sample tasks, each file changed by `save`.
fn samples(save: impl Fn(String) -> String) -> Workspace {
    let names = [
        "parcels.b",
        "parcels.f",
        "parcels.n",
        "length.d",
        "family/bk.pl",
        "family/exs.pl",
        "family/bias.pl",
    ];
    let texts = names.map(|name| {
        save(fs::read_to_string(repository().join("examples/ilp").join(name)).unwrap())
    });
    Workspace::with(
        &names
            .into_iter()
            .zip(texts.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn every_format_is_learned_from_however_it_was_saved() {
    let clean = samples(|text| text);
    let windows = samples(|text| format!("\u{feff}\r\n{}", text.trim_end().replace('\n', " \r\n")));
    for (task, part) in [
        ("parcels", "training"),
        ("parcels.b", "training"),
        ("family", "training"),
        ("length.d", "held-out"),
    ] {
        clean.ok(&format!("ilp learn {task} -o theory.pl"));
        assert_eq!(
            windows.ok(&format!("ilp learn {task}")),
            clean.read("theory.pl")
        );
        let report = clean.json(&format!("ilp score theory.pl {task}"));
        assert_eq!(
            (&report["accuracy"], &report["part"]),
            (&1.0.into(), &part.into()),
            "{task}"
        );
    }
}

#[test]
fn a_generated_folder_is_learned_without_reading_its_test_files() {
    let workspace = Workspace::with(&[]);
    workspace.ok("ilp generate -m 12 -L 30 -o problem");
    let held_out = workspace.read("problem/test.pos");
    fs::write(workspace.path("problem/test.pos"), "not Prolog").unwrap();
    assert_eq!(
        workspace.json("ilp learn problem -o theory.pl")["algorithm"],
        "portfolio"
    );
    fs::write(workspace.path("problem/test.pos"), held_out).unwrap();
    let report = workspace.json("ilp score theory.pl problem");
    assert_eq!(
        (&report["accuracy"], &report["examples"]),
        (&1.0.into(), &200.into())
    );
}

#[test]
fn includes_fold_files_and_popper_constraints_are_read() {
    let workspace = Workspace::with(&[
        (
            "a/t.b",
            ":- [facts].\n:- modeh(1,t(+x)).\n:- modeb(1,v(+x,-n)).\n:- modeb(1,(+n)=(#n)).\n",
        ),
        (
            "a/facts.pl",
            ":- ['t.b'].\nv(a,-1.5). v(b,-1.5). v(c,2.0). v(d,3.0).",
        ),
        ("a/t.f", "t(a). t(b)."),
        ("a/t.n", "t(c). t(d)."),
        ("f1.f", "t(a)."),
        ("f1.n", "t(c)."),
        ("f2.f", "t(b)."),
        ("f2.n", "t(d)."),
        ("p/bk.pl", "long(c1). has(t1,c1). has(t2,c2)."),
        ("p/exs.pl", "pos(f(t1)). neg(f(t2))."),
        (
            "p/bias.pl",
            "body_pred(has,2). body_pred(long,1).\n:-\n clause(C),\n #count{V : v(C,V)} != 1.\ntype(f,(t,)). type(has,(t,c)). type(long,(c,)).",
        ),
    ]);
    assert_eq!(
        workspace.ok("ilp learn a"),
        "% 2 positives, 0 negatives\nt(A) :- v(A,-1.5).\n"
    );
    assert_eq!(workspace.json("ilp cv a/t --folds f")["accuracy"], 1.0);
    assert_eq!(
        workspace.json("ilp cv a/t --folds 2")["folds"][1]["examples"],
        2
    );
    let (theory, notes) = workspace.run("ilp learn p", 0);
    assert_eq!(
        theory,
        "% 1 positive, 0 negatives\nf(A) :- has(A,B), long(B).\n"
    );
    assert!(notes.contains("bias.pl: line 2: a rule or constraint"));
}

#[test]
fn mistakes_are_named_and_lose_nothing() {
    let workspace = samples(|text| {
        text.replace("weight(p5,1.5).", "weight(p5,1.5.")
            .replace("ab,x,b", "ab,z,b")
    });
    assert!(
        workspace
            .error("ilp learn parcels")
            .contains("parcels.b: line 14")
    );
    assert!(
        workspace
            .error("ilp learn length.d")
            .contains("length.d: line 8: `z` is not of type Item")
    );
    assert!(workspace.error("ilp learn nowhere").contains("not a task"));
    assert!(
        workspace
            .error("ilp learn family -o family/bk.pl")
            .contains("also an input")
    );
    assert!(
        workspace
            .error("ilp cv family --folds 99")
            .contains("into 99 folds")
    );
    workspace.run("ilp learn family --width 3", 2);
    assert_eq!(
        workspace.json("ilp learn family --time-limit 0")["stop"],
        "time-limit"
    );
}

#[test]
fn the_learning_maps_are_drawn() {
    let workspace = Workspace::with(&[("points.csv", "m,L\n8,16\n")]);
    for (figure, cell) in [
        ("competence", ",easy,"),
        ("attractor", "\n8,16,0,8,"),
        ("reliability", "r"),
    ] {
        workspace.ok(&format!("ilp map {figure} --points points.csv -o map"));
        let table = workspace.read(&format!("map/{figure}.csv"));
        assert!(table[table.find('\n').unwrap()..].contains(cell), "{table}");
        assert!(
            workspace
                .read(&format!("map/{figure}.svg"))
                .ends_with("</svg>\n")
        );
    }
}
