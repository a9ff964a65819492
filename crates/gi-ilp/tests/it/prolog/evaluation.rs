//! What backgrounds and theories mean, and their limits.

use gi_ilp::{Budget, Stop, Task, TaskError, Theory};

use super::{predict, verdicts};

#[test]
fn goals_run_in_prologs_order() {
    let people = "knows(a,b). person(a). person(b). stranger(X,Y) :- \\+ knows(X,Y).";
    assert_eq!(
        verdicts(people, "t(X) :- stranger(X,Y), person(Y).", "t(a). t(b)."),
        "01"
    );
    assert_eq!(
        verdicts(people, "t(X) :- person(Y), stranger(X,Y).", "t(a). t(b)."),
        "11"
    );
    let family = "par(p,a). par(p,b). sib(X) :- X \\= Y, par(P,X), par(P,Y).";
    assert_eq!(verdicts(family, "t(X) :- sib(X).", "t(a). t(b)."), "00");
}

#[test]
fn lists_arithmetic_and_cuts_are_evaluated() {
    let background = "head([H|_],H). small(X,M) :- X =< M//3. gte(X,Y) :- number(X), !, X >= Y.";
    let theory = "t(L) :- head(L,H), gte(H,2), small(H,10).";
    assert_eq!(
        verdicts(
            background,
            theory,
            "t([1]). t([3,0]). t([4]). t([a]). t([])."
        ),
        "01000"
    );
}

#[test]
fn the_users_own_gteq_is_obeyed() {
    let background = "better(gold,tin). gteq(X,Y) :- better(X,Y).";
    assert_eq!(
        verdicts(background, "t(X,Y) :- gteq(X,Y).", "t(gold,tin). t(2,1)."),
        "10"
    );
    assert_eq!(
        verdicts("", "t(X,Y) :- gteq(X,Y).", "t(gold,tin). t(2,1)."),
        "01"
    );
}

#[test]
fn facts_of_the_target_never_answer_for_an_example() {
    let background = "t(0). t(1). t(2). t(5). next(0,1). next(1,2).";
    let examples = "t(1). t(2). t(5).";
    assert_eq!(verdicts(background, "", examples), "000");
    assert_eq!(verdicts(background, "t(X) :- t(X).", examples), "000");
    assert_eq!(
        verdicts(background, "t(X) :- next(Y,X), t(Y).", examples),
        "110"
    );
    assert_eq!(
        verdicts(background, "t(X) :- succ(Y,X), t(Y).", examples),
        "111"
    );
}

#[test]
fn a_comparison_that_meets_a_name_is_an_error() {
    let theory = "t(X) :- size(X,N), N > 1. t(X) :- size(X,_).";
    assert_eq!(
        verdicts("size(a,0). size(b,unknown).", theory, "t(a). t(b)."),
        "1e"
    );
}

#[test]
fn files_and_processes_are_out_of_reach() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder
        .path()
        .join("made")
        .display()
        .to_string()
        .replace('\\', "/");
    for goal in [
        format!("open('{file}',write,_)"),
        format!("catch(tell('{file}'),_,true)"),
        format!("G =.. [shell,'touch {file}'], call(G)"),
    ] {
        let task = Task::parse(&format!("r :- {goal}."), "t.", "").unwrap();
        let predicted = predict("t :- r.", &task);
        assert!(
            predicted.warnings[0].contains("may not reach files or processes"),
            "{goal}"
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn deep_recursion_and_deep_terms_need_no_stack() {
    let background = "deep(0,z) :- !. deep(N,s(T)) :- M is N-1, deep(M,T), true(T). true(_).
        count(0). count(N) :- N > 0, M is N-1, count(M).";
    let theory =
        "t :- deep(100000,A), copy_term(A,B), A == B, findall(A,true,[B]), count(1000000).";
    assert_eq!(verdicts(background, theory, "t."), "1");
}

#[test]
fn runaway_programs_meet_a_limit() {
    for (rule, cause) in [
        (
            "r :- s(z). s(X) :- s(f(X,X,X,X,X,X,X,X)), !.",
            "memory limit",
        ),
        ("r :- functor(_,f,1000000000000).", "memory limit"),
        ("r :- _ is 7**(7**7).", "overflows 64 bits"),
        ("r :- s(2). s(X) :- Y is X*X, s(Y).", "overflows 64 bits"),
        (
            "r :- s(a). s(X) :- atom_concat(X,X,Y), s(Y).",
            "memory limit",
        ),
    ] {
        let predicted = predict("t :- r.", &Task::parse(rule, "t.", "").unwrap());
        assert!(
            predicted.warnings[0].contains(cause),
            "{rule}: {:?}",
            predicted.warnings
        );
    }
    let theory: Theory = "t :- r.".parse().unwrap();
    for rule in [
        "r :- repeat, fail.",
        "r :- catch((repeat, fail),_,true).",
        "r :- X = f(X), Y = f(Y), X = Y.",
        "r :- s(90,a,T), throw(T). s(0,T,T). s(N,S,T) :- M is N-1, s(M,f(S,S),T).",
    ] {
        let result = theory.classify(
            &Task::parse(rule, "t.", "").unwrap(),
            &Budget::steps(100_000),
        );
        assert!(
            matches!(result, Err(TaskError::Stopped(Stop::StepLimit))),
            "{rule}"
        );
    }
}

#[test]
fn a_theory_that_negates_itself_is_refused() {
    let task = Task::parse("p(a).", "t(a).", "").unwrap();
    let theory: Theory = "t(X) :- p(X), \\+ t(X).".parse().unwrap();
    let error = theory.classify(&task, &Budget::unlimited()).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("t/1 depends on its own negation")
    );
}

#[test]
fn an_argument_is_found_in_a_few_steps_however_wide_the_term() {
    let rule = "r :- functor(T,f,2000), forall(between(1,2000,I), arg(I,T,_)).";
    let task = Task::parse(rule, "t.", "").unwrap();
    let theory: Theory = "t :- r.".parse().unwrap();
    let verdicts = theory.classify(&task, &Budget::steps(500_000));
    assert_eq!(verdicts.unwrap(), [true]);
}

#[test]
fn a_thrown_term_is_shown_only_if_it_is_small() {
    let doubling = "d(0,a). d(N,f(X,X)) :- N > 0, M is N-1, d(M,X).";
    let task = Task::parse(doubling, "t.", "").unwrap();
    for (depth, shown) in [(1, "`f(a,a)` is thrown"), (14, "`f('...')` is thrown")] {
        let predicted = predict(&format!("t :- d({depth},X), throw(X)."), &task);
        assert!(predicted.warnings[0].contains(shown));
    }
}
