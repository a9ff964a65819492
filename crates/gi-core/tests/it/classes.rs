//! Classes of symbols in text and drawings.

use std::collections::{BTreeMap, BTreeSet};

use gi_core::format::Drawing;
use gi_core::strategies::seeded;
use gi_core::{Alphabet, Dfa, Model, MooreMachine, Nfa, Sample, StateId, Symbol, Transition};
use proptest::collection::vec;
use proptest::prelude::*;

/// Runs of characters, and names that imitate the notation.
const NAMES: [&str; 28] = [
    "0",
    "1",
    "2",
    "3",
    "a",
    "b",
    "c",
    "d",
    "e",
    "é",
    "ê",
    "ë",
    "-",
    "[",
    "]",
    "[a",
    "d]",
    "a-d",
    "[a-d]",
    "any",
    "any other",
    "class 1",
    "->",
    ",",
    " ",
    "\"",
    "\\",
    "",
];
const STATES: usize = 3;

/// Splits at a separator that is outside quotes.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if is_quoted && character == '\\' {
            characters.next();
        } else if character == '"' {
            is_quoted = !is_quoted;
        } else if !is_quoted && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

fn name(text: &str) -> String {
    if text.starts_with('"') {
        text[1..text.len() - 1].replace("\\\"", "\"")
    } else {
        text.to_owned()
    }
}

fn class(text: &str) -> BTreeSet<String> {
    let expand = |item: &str| match Vec::from_iter(item.chars())[..] {
        [first, '-', last] if first != '"' => (first..=last).map(String::from).collect(),
        _ => vec![name(item)],
    };
    split(&text[1..text.len() - 1], " ")
        .into_iter()
        .flat_map(expand)
        .collect()
}

/// The transitions that a text stands for, by the rules of the manual.
fn read(text: &str) -> BTreeSet<(usize, String, usize)> {
    let entry = |line| str::split_once(line, ": ").map(|(key, list)| (key, class(list)));
    let legend: BTreeMap<_, _> = text.lines().skip(STATES).filter_map(entry).collect();
    let mut transitions = BTreeSet::new();
    for (from, line) in text.lines().take(STATES).enumerate() {
        let Some((_, items)) = line.split_once(": ") else {
            continue;
        };
        let mut listed = BTreeSet::new();
        for item in split(items, ", ") {
            let (label, to) = item.rsplit_once(" -> ").unwrap();
            let is_range = matches!(Vec::from_iter(label.chars())[..], ['[', _, '-', _, ']']);
            let symbols = match split(label, " ")[..] {
                [_] if !is_range => BTreeSet::from([name(label)]),
                ["any", "symbol"] => legend["symbols"].clone(),
                ["any", "other"] => &legend["symbols"] - &listed,
                ["any", "but", ..] => &legend["symbols"] - &class(&label["any but ".len()..]),
                ["class", _] => legend[label].clone(),
                _ => class(label),
            };
            transitions.extend(
                symbols
                    .iter()
                    .map(|symbol| (from, symbol.clone(), to.parse().unwrap())),
            );
            listed.extend(symbols);
        }
    }
    transitions
}

/// Symbols fall into a common group and two rarer ones, and each group has up to two targets in a state.
fn wide_nfa() -> impl Strategy<Value = Nfa> {
    let group = prop_oneof![4 => Just(0usize), 2 => Just(1), 1 => Just(2)];
    let targets = prop_oneof![3 => vec(0..STATES, 1), 1 => vec(0..STATES, 0..=2)];
    let names = proptest::sample::subsequence(&NAMES, 1..=NAMES.len());
    (names, vec(group, NAMES.len()), vec(vec(targets, 3), STATES)).prop_map(
        |(names, groups, rows)| {
            let alphabet = Alphabet::new(names);
            let mut transitions = Vec::new();
            for (from, row) in StateId::range(STATES).zip(rows) {
                for symbol in alphabet.symbols() {
                    let targets = row[groups[symbol.index()]].iter();
                    transitions.extend(
                        targets.map(|&to| Transition::new(from, symbol, StateId::from_index(to))),
                    );
                }
            }
            Nfa::new(alphabet, STATES, [StateId::new(0)], [], transitions).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_text_determines_the_transitions(nfa in wide_nfa()) {
        let spell = |edge: Transition| (edge.from.index(), nfa.alphabet()[edge.symbol].to_owned(), edge.to.index());
        prop_assert_eq!(read(&nfa.to_string()), nfa.transitions().map(spell).collect(), "{}", nfa);
    }
}

/// A name, `=` and digits.
fn assignment() -> Dfa {
    let alphabet = Alphabet::new(
        ('0'..='9')
            .chain('A'..='Z')
            .chain('a'..='z')
            .chain(['_', '=']),
    );
    let mut transitions = Vec::new();
    for symbol in alphabet.symbols() {
        let moves: &[(u32, u32)] = match alphabet[symbol].as_bytes() {
            b"=" => &[(1, 2)],
            [b'0'..=b'9'] => &[(1, 1), (2, 2)],
            _ => &[(0, 1), (1, 1)],
        };
        transitions.extend(
            moves
                .iter()
                .map(|&(from, to)| Transition::new(StateId::new(from), symbol, StateId::new(to))),
        );
    }
    Dfa::new(alphabet, 3, StateId::new(0), [StateId::new(2)], transitions).unwrap()
}

#[test]
fn a_wide_automaton_has_a_short_text() {
    let dfa = assignment();
    let lines = [
        ">  0: [A-Z _ a-z] -> 1",
        "   1: = -> 2, any other -> 1",
        " * 2: [0-9] -> 2",
        "symbols: [0-9 = A-Z _ a-z]",
    ];
    assert_eq!(Vec::from_iter(dfa.to_string().lines()), lines);
    let outputs = [None, None, Some(Symbol::new(0))];
    let moore = MooreMachine::new(
        dfa.alphabet().clone(),
        Alphabet::new(["ok"]),
        outputs,
        StateId::new(0),
        dfa.transitions(),
    );
    assert!(
        moore
            .unwrap()
            .to_string()
            .contains("  2 [ok]: [0-9] -> 2\n")
    );
}

#[test]
fn three_symbols_stay_apart() {
    assert_eq!(
        Dfa::universal(Alphabet::new('a'..='c')).to_string(),
        ">* 0: a -> 0, b -> 0, c -> 0\n"
    );
    assert_eq!(
        Dfa::universal(Alphabet::new('a'..='d')).to_string(),
        ">* 0: [a-d] -> 0\n"
    );
}

#[test]
fn a_long_class_that_recurs_is_named() {
    let alphabet = Alphabet::new((0..10).map(|number| format!("event_{number}")));
    let states = [0, 1].map(StateId::new);
    let swap = |symbol| [0, 1].map(|from| Transition::new(states[from], symbol, states[1 - from]));
    let dfa = Dfa::new(alphabet, 2, states[0], [], Symbol::range(4).flat_map(swap)).unwrap();
    assert_eq!(
        dfa.to_string(),
        ">  0: class 1 -> 1\n   1: class 1 -> 0\nclass 1: [event_0 event_1 event_2 event_3]\n"
    );
}

#[test]
fn drawings_have_classes_and_dot_has_none() {
    let model = Model::from(assignment());
    let svg = Drawing::new(&model)
        .counts(&Sample::from_strs(["ab1=42"], []).unwrap())
        .to_svg()
        .unwrap();
    for label in [
        "[A-Z _ a-z] (1)",
        "any other (2)",
        "[0-9] (2)",
        "symbols: [0-9 = A-Z _ a-z]",
    ] {
        assert!(svg.contains(label), "{label}");
    }
    assert_eq!(
        model.to_dot().matches("-> s").count(),
        model.as_nfa().transition_count() + 1
    );
}
