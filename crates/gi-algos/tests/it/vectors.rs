//! The worked examples of Dupont and Miclet's report, and cases where its text is wrong.

use gi_algos::gi_core::{Partition, Transition};
use gi_algos::{Alphabet, Dfa, Event, Nfa, Rpni, Sample, StateId};
use serde_json::{Value, json};

/// The vectors for one algorithm, of which there must be `count`.
pub fn vectors(algorithm: &str, count: usize) -> Vec<Value> {
    let mut all: Vec<Value> = serde_json::from_str(include_str!("vectors.json")).unwrap();
    all.retain(|vector| vector["algorithm"] == algorithm);
    assert_eq!(all.len(), count, "{algorithm}");
    all
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

pub fn state(number: &Value) -> StateId {
    StateId::new(number.as_u64().unwrap() as u32)
}

pub fn sample(vector: &Value) -> Sample {
    let strings = |key| items(&vector[key]).map(|text| text.as_str().unwrap());
    Sample::from_strs(strings("positive"), strings("negative")).unwrap()
}

pub fn automaton(value: &Value) -> Nfa {
    let alphabet = Alphabet::new(items(&value["transitions"]).map(|edge| edge[1].as_str().unwrap()));
    let symbol = |name: &Value| alphabet.symbol(name.as_str().unwrap()).unwrap();
    let transitions = items(&value["transitions"])
        .map(|edge| Transition::new(state(&edge[0]), symbol(&edge[1]), state(&edge[2])));
    let accepting = items(&value["accepting"]).map(state);
    Nfa::new(
        alphabet.clone(),
        state(&value["states"]).index(),
        [state(&value["initial"])],
        accepting,
        transitions,
    )
    .unwrap()
}

pub fn partition(blocks: &Value) -> Partition {
    Partition::from_blocks(items(blocks).map(|block| items(block).map(state))).unwrap()
}

/// Asserts that `found` is the expected automaton, state numbers included.
#[track_caller]
pub fn assert_expected(found: &Nfa, vector: &Value) {
    assert_eq!(*found, automaton(&vector["expected"]).with_alphabet(found.alphabet()), "{}", vector["name"]);
}

#[test]
fn automata_of_a_sample() {
    vectors("pta", 3)
        .iter()
        .for_each(|vector| assert_expected(Dfa::prefix_tree(&sample(vector)).as_nfa(), vector));
    vectors("mca", 2)
        .iter()
        .for_each(|vector| assert_expected(&Nfa::maximal_canonical(&sample(vector)), vector));
    for vector in &vectors("universal", 1) {
        assert_expected(Dfa::universal(sample(vector).alphabet().clone()).as_nfa(), vector);
    }
}

#[test]
fn minimal_automata_and_quotients() {
    for vector in &vectors("minimal", 1) {
        assert_expected(automaton(&vector["automaton"]).determinize().unwrap().minimize().as_nfa(), vector);
    }
    for vector in &vectors("quotient", 5) {
        let quotient = automaton(&vector["automaton"]).quotient(&partition(&vector["partition"])).unwrap();
        assert!(quotient.is_isomorphic(&automaton(&vector["expected"])), "{}", vector["name"]);
    }
}

#[test]
fn rpni() {
    for vector in &vectors("rpni", 32) {
        let mut attempts = Vec::new();
        let observer = |event| match event {
            Event::Merged { red, blue, .. } => attempts.push(json!([blue.number(), red.number(), true])),
            Event::Refused { red, blue } => attempts.push(json!([blue.number(), red.number(), false])),
            _ => {}
        };
        let dfa = Rpni::new().learn_observed(&sample(vector), observer).unwrap().model;
        assert_expected(dfa.as_nfa(), vector);
        if let Some(expected) = vector.get("attempts") {
            assert_eq!(json!(attempts), *expected);
        }
    }
}
