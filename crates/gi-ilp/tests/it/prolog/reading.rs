//! Tasks as people write them.

use gi_ilp::{Budget, Foil, Learner, Task};
use tempfile::TempDir;

use super::{marks, predict, verdicts};

/// The task at `path`, in a folder of these files.
fn open(files: &[(&str, &str)], path: &str) -> Task {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Task::open(folder.path().join(path)).unwrap()
}

fn warnings(background: &str) -> Vec<String> {
    Task::parse(background, "t(a).", "t(b).")
        .unwrap()
        .warnings()
        .to_vec()
}

#[test]
fn ordinary_syntax_loads_without_a_warning() {
    let background = ":- use_module(library(clpfd)). :- op(700,xfx,likes). :- set(nodes,9)?
        small(X) :- X #< 3. ann likes bob. n(1_000). p(a;b). board([.,x,.]).";
    assert_eq!(warnings(background), [""; 0]);
    let theory = "t(X) :- likes(X,bob), n(1000), p((a;b)), board(['.'|_]), small(2).";
    assert_eq!(verdicts(background, theory, "t(ann). t(bob)."), "10");
}

#[test]
fn local_modules_are_read_and_recorded() {
    let files = [
        ("t.b", ":- use_module(mine). :- [more], set(i,2)."),
        ("mine.pl", ":- module(mine,[p/1]). p(a)."),
        ("more.pl", "q(a). q(b)."),
        ("t.f", "t(a). t(b)."),
    ];
    let task = open(&files, "t");
    assert_eq!(marks(&predict("t(X) :- p(X), q(X).", &task)), "10");
    for (name, _) in files {
        assert!(
            task.sources().iter().any(|file| file.ends_with(name)),
            "{name}"
        );
    }
}

#[test]
fn a_bias_may_have_block_comments_and_misspellings() {
    let bias = "%* two\nlines *%\nhead_pred(t,1). body_pred(parnet,2).";
    let task = open(
        &[
            ("bk.pl", "parent(a,b)."),
            ("exs.pl", "pos(t(a))."),
            ("bias.pl", bias),
        ],
        "",
    );
    assert!(
        matches!(task.warnings(), [only] if only.contains("parnet/2")),
        "{:?}",
        task.warnings()
    );
}

#[test]
fn a_denial_is_a_negative_example() {
    let task = Task::parse(":- t(d).", "t(a). :- t(b).", ":- t(c).").unwrap();
    assert_eq!((task.positive_count(), task.negative_count()), (1, 3));
}

#[test]
fn causes_are_named() {
    let modes = ":- modeh(1,t(+a)). :- modeb(1,p(+a)). p(a). q(a).";
    let determined = format!("{modes} :- determination(t/1,p/1). :- determination(t/1,q/1).");
    assert!(warnings(&determined)[0].contains("q/1 has a determination but no mode"));
    assert!(warnings(&format!("{modes} :- modeb(1,parnet(+a))."))[0].contains("parnet/1"));
    assert!(warnings("r(X) :- parnet(X).")[0].contains("parnet/1 is not defined"));
    let built_in = Task::parse("", "length(a,1).", "").unwrap();
    assert!(built_in.warnings()[0].contains("length/2 is built into Prolog"));
}

#[test]
fn warnings_quote_group_and_escape() {
    assert_eq!(
        warnings(":- odd(+a,'\u{1b}[2J').\n:- odd(+b,c).\n:- odd(+c,d)."),
        ["line 1: the directive `:- odd(+a,'\\u{1b}[2J').` is ignored (and 2 more like it)"]
    );
}

fn foil(text: &str) -> (String, u64) {
    let task = open(&[("t.d", text)], "t.d");
    let theory = Foil::new().learn(&task).unwrap().model;
    let errors = theory.score(&task, &Budget::unlimited()).unwrap().errors();
    (theory.to_string(), errors)
}

#[test]
fn foil_files_may_have_comments() {
    let text = "| people\nP: a, b, | two\n c\\|d.\n\nt(P) | the target\na | one\n.\n*p(P)\na\n.\n";
    assert_eq!(foil(text), ("t(A) :- p(A).\n".into(), 0));
}

#[test]
fn a_missing_value_satisfies_neither_a_literal_nor_its_negation() {
    let equal = "V: a, b.\n\nt(V,V)\na,a\nb,b\n;\na,b\nb,a\n?,?\n.\n";
    assert_eq!(foil(equal), ("t(A,A).\n".into(), 0));
    let unequal = "V: *a, b, c, d, e.\n\nt(V)\nb\nc\nd\ne\n;\na\n?\n.\n";
    assert_eq!(foil(unequal), ("t(A) :- atomic(A), A \\= a.\n".into(), 0));
}

#[test]
fn a_theory_constant_belongs_to_its_type() {
    let text = |own: &str| format!("U: *a, x.\nV: {own}, b, c.\n\nt(V)\na\n;\nb\nc\n.\n");
    assert_eq!(foil(&text("*a")), ("t(a).\n".into(), 0));
    assert_eq!(foil(&text("a")), (":- dynamic t/1.\n".into(), 1));
}

#[test]
fn conditional_compilation_loses_no_clause_silently() {
    let fallback = ":- if(\\+ current_predicate(p/1)). p(a). :- else. p(b). :- endif.";
    assert_eq!(verdicts(fallback, "t(X) :- p(X).", "t(a). t(b)."), "10");
    let unclosed = Task::parse(":- if(fail). p(a).", "t(a).", "");
    assert!(unclosed.unwrap_err().to_string().contains("`:- endif`"));
}
