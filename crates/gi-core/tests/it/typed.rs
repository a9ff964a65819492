//! Symbols of a user's own type.

use std::collections::BTreeSet;
use std::fmt;

use gi_core::strategies::seeded;
use gi_core::typed::{TypedAlphabet, TypedDfa, TypedError, TypedSample};
use gi_core::{Alphabet, Dfa, Model, SampleBuilder, Symbol};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

fn language() -> impl Strategy<Value = BTreeSet<Vec<i8>>> {
    btree_set(vec(-3..13i8, 0..3), 0..20)
}

/// The automaton of these words, by way of a saved file.
fn automaton(words: &BTreeSet<Vec<i8>>) -> TypedDfa<i8> {
    let data = TypedSample::from_words(words.clone(), []).unwrap();
    let saved = Model::from(Dfa::prefix_tree(data.sample()).minimize()).to_json();
    data.alphabet()
        .dfa(&Model::parse(&saved).unwrap().to_dfa().unwrap())
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn learners_see_the_sample_that_a_builder_makes(words in language()) {
        let mut builder = SampleBuilder::new();
        for word in &words {
            builder.push(word, true).unwrap();
        }
        let data = TypedSample::from_words(words, []).unwrap();
        prop_assert_eq!(data.sample(), &builder.build());
    }

    #[test]
    fn results_come_in_the_order_of_the_values(ours in language(), theirs in language()) {
        let dfa = automaton(&ours);
        let mut listed = Vec::from_iter(ours.clone());
        listed.sort_by_key(Vec::len);
        prop_assert_eq!(Vec::from_iter(dfa.words()), listed);
        for word in ours.union(&theirs) {
            prop_assert_eq!(dfa.accepts(word), ours.contains(word));
        }
        let first = ours.symmetric_difference(&theirs).min_by_key(|word| word.len());
        prop_assert_eq!(dfa.distinguishing_word(&automaton(&theirs)), first.cloned());

        let transitions = dfa.transitions();
        prop_assert!(transitions.is_sorted());
        prop_assert_eq!(transitions.len(), dfa.as_dfa().transition_count());
        for step in &transitions {
            prop_assert_eq!(dfa.target(step.from, &step.symbol), Some(step.to));
        }
        prop_assert_eq!(dfa.alphabet().transitions(dfa.as_dfa().as_nfa()), Ok(transitions));
    }
}

#[test]
fn values_and_names_must_match_one_to_one() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Request(u8);

    impl fmt::Display for Request {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("request")
        }
    }

    assert_eq!(
        TypedAlphabet::new([Request(1), Request(2)]),
        Err(TypedError::SameName("request".into()))
    );
    let digits = TypedAlphabet::new(0..10).unwrap();
    let foreign = Alphabet::new(["1", "x"]);
    assert_eq!(
        digits.dfa(&Dfa::universal(foreign.clone())),
        Err(TypedError::UnknownName("x".into()))
    );
    assert_eq!(
        digits.decode(&foreign, &[Symbol::new(2)]),
        Err(TypedError::UnknownSymbol(Symbol::new(2)))
    );
}
