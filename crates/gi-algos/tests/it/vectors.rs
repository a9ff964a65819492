//! The worked examples of Dupont and Miclet's report, and cases where its text is wrong.

use gi_algos::gi_core::{Partition, Transition};
use gi_algos::gi_lattice::{
    Kernel, Lattice, acceptances, bell, extend_by_branches, extend_by_suffix,
    structural_completeness,
};
use gi_algos::{
    Alphabet, Budget, Dfa, Ecgi, Event, KReversible, KTestable, Learner, Mggi, Nfa, Rpni, Rpni2,
    RpniSuppression, Sample, StateId, Symbol,
};
use serde_json::{Value, json};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn state(number: &Value) -> StateId {
    StateId::new(number.as_u64().unwrap() as u32)
}

fn sample(vector: &Value) -> Sample {
    let strings = |key| items(&vector[key]).map(|text| text.as_str().unwrap());
    Sample::from_strs(strings("positive"), strings("negative")).unwrap()
}

fn automaton(value: &Value) -> Nfa {
    let alphabet =
        Alphabet::new(items(&value["transitions"]).map(|edge| edge[1].as_str().unwrap()));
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

fn partition(blocks: &Value) -> Partition {
    Partition::from_blocks(items(blocks).map(|block| items(block).map(state))).unwrap()
}

/// Asserts that `found` is the `expected` automaton, state numbers included.
#[track_caller]
fn assert_same(found: &Nfa, expected: &Value) {
    let expected = automaton(expected);
    assert_eq!(
        expected.alphabet().missing_from(found.alphabet()).count(),
        0
    );
    assert_eq!(*found, expected.with_alphabet(found.alphabet()));
}

#[track_caller]
fn assert_isomorphic(found: &Nfa, expected: &Value) {
    assert!(found.is_isomorphic(&automaton(expected)), "{found:?}");
}

#[track_caller]
fn assert_partitions(mut found: Vec<Partition>, expected: &Value) {
    let mut expected = Vec::from_iter(items(&expected["partitions"]).map(partition));
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

fn numbers(states: &[StateId]) -> Value {
    states.iter().map(|state| state.number()).collect()
}

fn spelled(alphabet: &Alphabet, words: impl Iterator<Item = Vec<Symbol>>) -> Value {
    words.map(|word| alphabet.spell(&word)).collect()
}

fn check_rpni(vector: &Value, sample: &Sample) {
    let mut attempts = Vec::new();
    let observer = |event| match event {
        Event::Merged { red, blue, .. } => {
            attempts.push(json!([blue.number(), red.number(), true]))
        }
        Event::Refused { red, blue } => attempts.push(json!([blue.number(), red.number(), false])),
        _ => {}
    };
    assert_same(
        Rpni::new()
            .learn_observed(sample, observer)
            .unwrap()
            .model
            .as_nfa(),
        &vector["expected"],
    );
    if let Some(expected) = vector.get("attempts") {
        assert_eq!(json!(attempts), *expected);
    }
}

fn check_rpni2(vector: &Value) {
    let mut learner = Rpni2::new();
    for (datum, expected) in items(&vector["sequence"]).zip(items(&vector["steps"])) {
        learner
            .push(datum[0].as_str().unwrap().chars(), datum[1] == true)
            .unwrap();
        assert_same(learner.model().as_nfa(), expected);
    }
    assert_same(learner.model().as_nfa(), &vector["expected"]);
}

fn check(vector: &Value) {
    let (sample, expected, budget) = (&sample(vector), &vector["expected"], &Budget::unlimited());
    let given = || automaton(&vector["automaton"]);
    let given_dfa = || Dfa::try_from(given()).unwrap();
    let given_partition = || partition(&vector["partition"]);
    let word = || vector["positive"][0].as_str().unwrap().chars();
    let number = |key| vector[key].as_u64().unwrap() as usize;
    let pta = Lattice::pta(sample);
    match vector["algorithm"].as_str().unwrap() {
        "pta" => assert_same(pta.base(), expected),
        "mca" => assert_same(&Nfa::maximal_canonical(sample), expected),
        "universal" => assert_same(Dfa::universal(sample.alphabet().clone()).as_nfa(), expected),
        "minimal" => assert_same(given().determinize().unwrap().minimize().as_nfa(), expected),
        "quotient" => assert_isomorphic(&given().quotient(&given_partition()).unwrap(), expected),
        "acceptances" => {
            let (nfa, word) = (given(), given().alphabet().encode(word()).unwrap());
            assert_eq!(
                Value::from_iter(acceptances(&nfa, &word).map(|path| numbers(&path))),
                expected["acceptances"]
            );
        }
        "structural-completeness" => {
            assert_eq!(
                structural_completeness(&given(), sample, budget)
                    .unwrap()
                    .is_complete(),
                expected["complete"]
            );
        }
        "bell" => assert_eq!(bell(number("n")).unwrap().to_string(), expected["value"]),
        "deterministic-quotients" => {
            assert_partitions(pta.deterministic_partitions().collect(), expected)
        }
        "border-set-pta" => {
            assert_partitions(pta.border(sample, budget).unwrap().partitions, expected)
        }
        "border-set-mca" => assert_partitions(
            Lattice::mca(sample)
                .border(sample, budget)
                .unwrap()
                .partitions,
            expected,
        ),
        "k-tssi" => assert_same(
            KTestable::new()
                .k(number("k"))
                .learn(sample)
                .unwrap()
                .model
                .as_nfa(),
            expected,
        ),
        "k-ri" => {
            let learner = KReversible::new().k(number("k"));
            assert_same(
                learner.learn(sample).unwrap().model.as_nfa(),
                &vector["minimal"],
            );
            let quotient = learner.minimize(false).learn(sample).unwrap();
            assert_same(quotient.model.as_nfa(), expected);
            assert_eq!(quotient.report, given_partition());
        }
        "mggi" => assert_isomorphic(&Mggi::new().learn(sample).unwrap().model, expected),
        "ecgi" => {
            let nfa = Ecgi::new().learn(sample).unwrap().model;
            assert_isomorphic(&nfa, expected);
            assert_eq!(
                spelled(nfa.alphabet(), nfa.determinize().unwrap().words()),
                vector["language"]
            );
        }
        "union-word" => {
            assert_isomorphic(&extend_by_branches(&given(), [word()]).unwrap(), expected)
        }
        "extend-suffix" => assert_same(
            extend_by_suffix(&given_dfa(), word()).unwrap().as_nfa(),
            expected,
        ),
        "short-prefixes-kernel" => {
            let kernel = Kernel::new(&given_dfa());
            assert_eq!(
                spelled(given().alphabet(), kernel.short_prefixes()),
                expected["short_prefixes"]
            );
            assert_eq!(
                spelled(given().alphabet(), kernel.words()),
                expected["kernel"]
            );
        }
        "is-characteristic" => {
            assert_eq!(
                Kernel::new(&given_dfa())
                    .first_gap(sample, budget)
                    .unwrap()
                    .is_none(),
                expected["characteristic"]
            );
        }
        "deterministic-merge" => {
            assert_eq!(
                pta.deterministic_merge(&given_partition()),
                Ok(partition(&expected["partition"]))
            )
        }
        "acceptance-prefix" => {
            assert_eq!(
                pta.acceptance_prefix(&given_partition(), sample),
                Ok(Some(state(&expected["state"])))
            )
        }
        "deterministic-fission" => {
            let fission = pta
                .deterministic_fission(&given_partition(), state(&vector["state"]))
                .unwrap();
            assert_eq!(fission.partition, partition(&expected["partition"]));
            assert_eq!(numbers(&fission.split), expected["split"]);
        }
        "rpni" => check_rpni(vector, sample),
        "rpni-suppression" => assert_same(
            RpniSuppression::new().learn(sample).unwrap().model.as_nfa(),
            expected,
        ),
        "rpni2" => check_rpni2(vector),
        other => panic!("nothing checks {other}"),
    }
}

#[test]
fn every_vector() {
    let vectors: Vec<Value> = serde_json::from_str(include_str!("vectors.json")).unwrap();
    assert_eq!(vectors.len(), 170);
    let fails = |vector: &&Value| std::panic::catch_unwind(|| check(vector)).is_err();
    let failed = Vec::from_iter(vectors.iter().filter(fails).map(|vector| &vector["name"]));
    assert!(failed.is_empty(), "{failed:?}");
}
