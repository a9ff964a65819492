//! Programs on lists and numbers, learned from short inputs and tried on long ones.

use gi_ilp::{Budget, Task};
use rand::RngExt;

use super::learn;
use crate::popper_bias::folder;

/// Each predicate's name, types, directions and definition.
const LIBRARY: &[[&str; 4]] = &[
    ["head", "list,int", "in,out", "head([H|_],H)."],
    ["tail", "list,list", "in,out", "tail([_|T],T)."],
    ["split", "list,int,list", "in,out,out", "split([H|T],H,T)."],
    ["empty", "list,", "out,", "empty([])."],
    ["cons", "int,list,list", "in,in,out", "cons(H,T,[H|T])."],
    [
        "snoc",
        "list,int,list",
        "in,in,out",
        "snoc(L,X,R) :- append(L,[X],R).",
    ],
    [
        "put",
        "int,list,list",
        "in,in,out",
        "put(X,L,R) :- msort([X|L],R).",
    ],
    ["zero", "int,", "out,", "zero(0)."],
    ["inc", "int,int", "in,out", "inc(A,B) :- B is A+1."],
    ["dec", "int,int", "in,out", "dec(A,B) :- A > 0, B is A-1."],
    ["add", "int,int,int", "in,in,out", "add(A,B,C) :- C is A+B."],
    ["even", "int,", "in,", "even(A) :- 0 is A mod 2."],
    ["odd", "int,", "in,", "odd(A) :- 1 is A mod 2."],
    ["geq", "int,int", "in,in", "geq(A,B) :- A >= B."],
];

/// The types and directions of a target.
type Shape = [&'static str; 2];
const TEST: Shape = ["list,", "in,"];
const FOLD: Shape = ["list,int", "in,out"];
const MAP: Shape = ["list,list", "in,out"];

/// From a list, the arguments of a positive example and of a negative one.
type Examples = fn(&[usize]) -> [String; 2];

fn task([types, directions]: Shape, names: &str, examples: Examples, longest: usize) -> Task {
    let arity = |types: &str| types.split_terminator(',').count();
    let mut bias = format!(
        "enable_recursion. max_clauses(3). type(f,({types})). direction(f,({directions}))."
    );
    let mut background = String::new();
    for name in names.split(' ') {
        let [_, types, directions, rule] = LIBRARY.iter().find(|own| own[0] == name).unwrap();
        let arity = arity(types);
        bias += &format!(
            " body_pred({name},{arity}). type({name},({types})). direction({name},({directions}))."
        );
        background += &format!("{rule}\n");
    }
    let mut random = gi_ilp::gi_core::internal::random::stream(longest as u64, 0);
    let labelled = (0..16).map(|_| {
        let len = random.random_range(2..=longest);
        let list: Vec<usize> = (0..len).map(|_| random.random_range(1..40)).collect();
        let [positive, negative] = examples(&list);
        format!("pos(f({positive})). neg(f({negative})).\n")
    });
    folder(&background, &labelled.collect::<String>(), &bias).unwrap()
}

fn check(shape: Shape, names: &str, examples: Examples) {
    let theory = learn(&task(shape, names, examples, 8)).model;
    let long = task(shape, names, examples, 40);
    let score = theory.score(&long, &Budget::unlimited()).unwrap();
    assert_eq!(score.errors(), 0, "{theory}");
}

/// The wrong answer is an item of the list where one will do.
fn fold(list: &[usize], right: usize) -> [String; 2] {
    let wrong = list.iter().copied().find(|&item| item != right);
    [right, wrong.unwrap_or(right + 1)].map(|value| format!("{list:?},{value}"))
}

fn map(list: &[usize], right: impl IntoIterator<Item = usize>) -> [String; 2] {
    let right = Vec::from_iter(right);
    let mut wrong = right.clone();
    if wrong.pop().is_none() {
        wrong.push(1);
    }
    [right, wrong].map(|value| format!("{list:?},{value:?}"))
}

#[test]
fn folds() {
    check(FOLD, "head tail empty zero inc", |list| {
        fold(list, list.len())
    });
    check(FOLD, "split empty zero add inc", |list| {
        fold(list, list.iter().sum())
    });
    check(FOLD, "head tail empty even", |list| {
        fold(list, list[list.len() - 1])
    });
    check(FOLD, "head tail empty geq", |list| {
        fold(list, *list.iter().max().unwrap())
    });
    check(FOLD, "split empty zero inc even odd", |list| {
        fold(list, list.iter().filter(|&item| item % 2 == 0).count())
    });
}

#[test]
fn a_function_gives_one_answer_though_no_negative_is_too_low() {
    let names = "head tail empty zero inc even odd cons";
    fn examples(list: &[usize], wrong: fn(usize) -> usize) -> [String; 2] {
        let evens = list.iter().filter(|&item| item % 2 == 0).count();
        [evens, wrong(evens)].map(|value| format!("{list:?},{value}"))
    }
    let too_high: Examples = |list| examples(list, |evens| evens + 1);
    let too_low: Examples = |list| examples(list, |evens| evens.checked_sub(1).unwrap_or(1));
    let theory = learn(&task(FOLD, names, too_high, 8)).model;
    let long = task(FOLD, names, too_low, 40);
    let score = theory.score(&long, &Budget::unlimited()).unwrap();
    assert_eq!(score.errors(), 0, "{theory}");
}

#[test]
fn maps_and_filters() {
    check(MAP, "split empty cons add", |list| {
        map(list, list.iter().map(|item| 2 * item))
    });
    check(MAP, "head tail empty cons", |list| {
        map(list, list.iter().flat_map(|&item| [item, item]))
    });
    check(MAP, "head tail empty snoc", |list| {
        map(list, list.iter().copied().rev())
    });
    check(MAP, "head tail empty cons even odd", |list| {
        map(list, list.iter().copied().filter(|item| item % 2 == 1))
    });
    check(MAP, "head tail empty put", |list| {
        let mut sorted = list.to_vec();
        sorted.sort();
        map(list, sorted)
    });
}

#[test]
fn tests_and_relations() {
    check(TEST, "head tail empty even odd", |list| {
        let odd = Vec::from_iter(list.iter().map(|item| item | 1));
        let mut spoilt = odd.clone();
        spoilt[list[0] % list.len()] += 1;
        [odd, spoilt].map(|list| format!("{list:?}"))
    });
    // Each list has one member among the positives, so the relation looks like a function.
    check(FOLD, "head tail empty", |list| {
        [list[list[0] % list.len()], 50].map(|item| format!("{list:?},{item}"))
    });
}

#[test]
fn counting() {
    check(
        ["list,int,int", "in,in,out"],
        "head tail zero dec",
        |list| {
            let at = list[0] % list.len();
            [list[at], 50].map(|item| format!("{list:?},{at},{item}"))
        },
    );
    check(["int,list", "in,out"], "zero dec empty cons snoc", |list| {
        let count = list.len();
        [count, count - 1].map(|end| format!("{count},{:?}", Vec::from_iter(1..=end)))
    });
}
