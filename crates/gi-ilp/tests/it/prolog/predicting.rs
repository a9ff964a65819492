//! Verdicts, classes and proofs.

use gi_ilp::{Predictor, Task, TaskError};

fn explain(background: &str, example: &str, theory: &str, new: &str) -> Result<String, TaskError> {
    let task = Task::parse(background, example, "").unwrap();
    let theory = theory.parse().unwrap();
    let predicted = Predictor::new(&theory, &task)
        .explain(true)
        .predict_new(new)?;
    Ok(predicted.to_string())
}

#[test]
fn a_proof_names_the_clause_and_its_facts() {
    let background = "w(a,1). w(a,30). w(b,2). lost(b,z).";
    let theory = "t(X) :- lost(X,y). t(X) :- w(X,N), N > 5, \\+ lost(X,_).";
    assert_eq!(
        explain(background, "t(z).", theory, "pos(t(a)). neg(t(b)).").unwrap(),
        "1\tt(a)\n  by t(X) :- w(X,N), N > 5, \\+ lost(X,_).\n  w(a,30)\n  30 > 5\n  \\+ lost(a,_)\n0\tt(b)\n"
    );
}

#[test]
fn a_recursive_proof_is_not_circular() {
    let theory = "t(X,Y) :- t(Y,X). t(X,Y) :- e(X,Y).";
    assert_eq!(
        explain("e(a,b).", "t(z,z).", theory, "t(b,a).").unwrap(),
        "1\tt(b,a)\n  by t(X,Y) :- t(Y,X).\n  by t(X,Y) :- e(X,Y).\n  e(a,b)\n"
    );
}

#[test]
fn a_variable_asks_for_a_class_or_an_output() {
    let background = "milk(dog). class(cod,fish).";
    assert_eq!(
        explain(
            background,
            "class(z,z).",
            "class(A,mammal) :- milk(A).",
            "class(dog,C). class(cod,_). class(dog,fish)."
        )
        .unwrap(),
        "mammal\tclass(dog,_)\n  by class(A,mammal) :- milk(A).\n  milk(dog)\n?\tclass(cod,_)\n0\tclass(dog,fish)\tmammal\n"
    );
    let reversed = explain("", "t(z,z).", "t(A,B) :- reverse(A,B).", "t([1,2],_).").unwrap();
    assert!(reversed.starts_with("[2,1]\tt([1,2],_)\n"), "{reversed}");
}

#[test]
fn new_examples_may_bring_their_own_facts() {
    let background = "hot(red). col(z,green). warm(X) :- col(X,C), hot(C).";
    assert_eq!(
        explain(
            background,
            "t(z).",
            "t(X) :- warm(X).",
            "t(a) :- col(a,red). t(a) :- col(a,blue)."
        )
        .unwrap(),
        "1\tt(a)\n  by t(X) :- warm(X).\n  warm(a)\n0\tt(a)\n"
    );
}

#[test]
fn bad_examples_are_refused_with_their_line() {
    for (new, cause) in [
        ("u(a,b).", "not an example of t/2"),
        ("t(X,X).", "variable"),
        ("t([X],a).", "variable"),
    ] {
        let error = explain("", "t(z,z).", "t(_,_).", &format!("t(a,b).\n{new}"))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("line 2") && error.contains(cause),
            "{error}"
        );
    }
}
