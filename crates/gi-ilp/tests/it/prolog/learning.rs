//! The clause learners on computed relations.

use gi_ilp::{AnyLearner, Foil, LearningReport, Task};

fn learn(background: &str, positives: &str, negatives: &str) -> LearningReport {
    let task = Task::parse(background, positives, negatives).unwrap();
    AnyLearner::Foil(Foil::new()).run(&task).unwrap()
}

#[track_caller]
fn assert_learns(background: &str, positives: &str, negatives: &str, theory: &str) {
    let report = learn(background, positives, negatives);
    let clauses: Vec<_> = report
        .theory
        .clauses()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(clauses.join(" "), theory);
    assert_eq!((report.training.errors(), report.warnings), (0, Vec::new()));
}

#[test]
fn inputs_are_found_without_modes() {
    assert_learns(
        "head([H|_],H). even(X) :- 0 is X mod 2.",
        "t([2,1]). t([4]). t([6,3]).",
        "t([1,2]). t([3]). t([5,4]).",
        "t(A) :- head(A,B), even(B).",
    );
    assert_learns(
        "knows(a,b). knows(b,c). knows(c,a). knows(a,a). stranger(X,Y) :- \\+ knows(X,Y).",
        "t(b,a). t(c,b). t(a,c). t(b,b).",
        "t(a,b). t(b,c). t(c,a). t(a,a).",
        "t(A,B) :- stranger(A,B).",
    );
}

#[test]
fn a_mode_may_name_a_library_predicate() {
    assert_learns(
        ":- modeh(1,t(+n,+n)). :- modeb(1,succ(+n,-n)).",
        "t(1,3). t(4,6). t(7,9).",
        "t(1,2). t(4,4). t(7,10).",
        "t(A,B) :- succ(A,C), succ(C,B).",
    );
}

#[test]
fn constants_of_a_computed_test_come_from_the_data() {
    for rule in [
        "gte(X,Y) :- number(X), !, X >= Y.",
        "gte(X,Y) :- nonvar(Y), !, X >= Y. gte(X,X).",
    ] {
        assert_learns(
            &format!(
                ":- modeh(1,t(+p)). :- modeb(1,age(+p,-n)). :- modeb(1,gte(+n,#n)). {rule}
                age(a,70). age(b,65). age(c,80). age(d,3). age(e,20)."
            ),
            "t(a). t(b). t(c).",
            "t(d). t(e).",
            "t(A) :- age(A,B), gte(B,65).",
        );
    }
}

#[test]
fn the_users_own_gteq_is_learned_with() {
    assert_learns(
        ":- modeh(1,t(+m,+m)). :- modeb(1,gteq(+m,+m)).
        better(gold,tin). better(gold,iron). better(iron,tin). gteq(X,Y) :- better(X,Y).",
        "t(gold,tin). t(iron,tin).",
        "t(tin,gold). t(iron,gold).",
        "t(A,B) :- gteq(A,B).",
    );
}

#[test]
fn rules_are_computed_on_each_examples_own_facts() {
    assert_learns(
        "heavy :- findall(W,weight(_,W),Ws), sum_list(Ws,S), S > 9.",
        "h :- weight(a,5), weight(b,6). h :- weight(a,10). h :- weight(a,2), weight(b,8).",
        "h :- weight(a,5), weight(b,2). h :- weight(a,8). h :- weight(a,2), weight(b,6).",
        "h :- heavy.",
    );
}

#[test]
fn a_mode_may_take_a_term_apart() {
    assert_learns(
        ":- modeh(1,t(+item,+list)). :- modeb(1,+list = [-item|-list]).
        :- determination(t/2,'='/2).",
        "t(1,[1]). t(2,[2,1]). t(3,[3,1,2]).",
        "t(1,[2,1]). t(2,[]). t(2,[3]).",
        "t(A,B) :- B = [A|_].",
    );
}

#[test]
fn a_predicate_that_cannot_be_called_is_named() {
    let background = ":- modeh(1,t(+n)). :- modeb(1,r(+n)). r(X) :- X > _.";
    let warnings = learn(background, "t(1).", "t(2).").warnings;
    assert!(
        warnings[0].contains("r/1") && warnings[0].contains("not bound"),
        "{warnings:?}"
    );
}

#[test]
fn a_huge_relation_is_never_listed() {
    let people: String = (0..5000).map(|at| format!("person(p{at}). ")).collect();
    let background = people + "tall(p1). tall(p2). other(X,Y) :- person(X), person(Y), X \\= Y.";
    let report = learn(&background, "t(p1). t(p2).", "t(p3). t(p4).");
    assert_eq!(report.theory.to_string(), "t(A) :- tall(A).\n");
}
