//! Popper's `bias.pl`, as it is really written.
#![cfg(feature = "files")]

use gi_ilp::{Mode, Restriction, Task, TaskError};

pub fn folder(background: &str, examples: &str, bias: &str) -> Result<Task, TaskError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("bk", background), ("exs", examples), ("bias", bias)] {
        std::fs::write(folder.path().join(format!("{name}.pl")), text).unwrap();
    }
    Task::open(folder.path())
}

fn with_bias(bias: &str) -> Task {
    let background = "col(a,red). col(b,blue). red(red). blue(blue). parent(a,b).";
    folder(background, "#T1\npos(f(a)). neg(f(b)).", bias).unwrap()
}

fn modes(texts: &[&str]) -> Vec<Mode> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

#[test]
fn rules_declare_predicates_types_and_directions() {
    let task = with_bias(
        "%* body_pred(hidden,1).\n don't *% head_pred(f,1). body_pred(col,2).
         constant((red;blue;green),colour). unused(green).
         body_pred(P,1) :- constant(P,_), not unused(P).
         type(P,(T,)) :- constant(P,T). direction(P,(in,)) :- constant(P,_).
         type(f,(thing,)). type(col,(thing,colour)). direction(col,(in,out)).
         max_vars(2+2). max_body(3). enable_pi. enable_negation. allow_singletons. non_datalog.",
    );
    let bias = task.bias();
    let expected = modes(&["col(+thing,-colour)", "red(+colour)", "blue(+colour)"]);
    assert_eq!(bias.modes, expected);
    assert_eq!((bias.max_variables, bias.max_literals), (Some(4), Some(3)));
    assert!(bias.invention && bias.negation && bias.restrictions.is_empty());
    assert!(task.warnings().is_empty(), "{:?}", task.warnings());
}

#[test]
fn a_declared_language_has_no_tests_of_its_own() {
    let task = with_bias("body_pred(col,2).");
    assert_eq!(task.bias().modes, modes(&["col(-any,-any)"]));
    assert!(!task.bias().inequality);
    assert_eq!(task.bias().restrictions, [Restriction::UsesArgument(0)]);
}

#[test]
fn constraints_are_obeyed_or_named() {
    let task = with_bias(
        "body_pred(col,2). body_pred(red,1). body_pred(parent,2). non_datalog.
         type(f,(t,)). type(col,(t,c)). type(red,(c,)). type(parent,(t,t)).
         :- clause(C), #count{V : var_type(C,V,c)} != 1.
         once(red). :- once(P), clause(C), #count{Vars : body_literal(C,P,A,Vars)} > 1.
         :- body_literal(1,red,_,_).
         bad_body(parent,Vars) :- vars(_,Vars), Vars = (V,_), V != 0.
         :- body_literal(C,col,_,(A,B)), body_literal(C,red,_,(B,)).",
    );
    let admits = |text: &str, place| task.bias().admits(&text.parse().unwrap(), place);
    assert!(admits("f(A) :- parent(A,C), col(C,B), red(B).", 0));
    assert!(!admits("f(A) :- parent(A,C), col(C,B), red(B).", 1));
    assert!(!admits("f(A) :- parent(C,A), col(C,B), red(B).", 0));
    assert!(!admits("f(A) :- col(A,B), col(A,C).", 0));
    assert!(!admits("f(A) :- parent(A,B).", 0));
    assert!(!admits("f(A) :- col(A,B), red(B), red(B).", 0));
    let [warning] = task.warnings() else {
        panic!("{:?}", task.warnings());
    };
    assert!(warning.ends_with("line 7: a rule or constraint of this form is not obeyed"));
}

#[test]
fn mistakes_are_named() {
    let warnings = with_bias("body_pred(parnet,2).\nenable_recusion.")
        .warnings()
        .join("\n");
    assert!(warnings.contains("body_pred names parnet/2, which the background does not define"));
    assert!(warnings.contains("line 2: `enable_recusion` is ignored"));
    let layer = format!("{})", "+1".repeat(90));
    let deep_sum = format!("n{}1{}.", "(".repeat(90), layer.repeat(90));
    for (bias, cause) in [
        (deep_sum.as_str(), "line 1: expected a decl"),
        (
            "\nbody_pred(p,1) body_pred(q,1).",
            "line 2: expected a decl",
        ),
        ("%* open", "line 1: this comment is never closed"),
        ("n(0). n(s(X)) :- n(X).", "derives too much"),
        ("n(1..999999999).", "derives too much"),
    ] {
        let error = folder("p(a).", "pos(f(a)).", bias).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
