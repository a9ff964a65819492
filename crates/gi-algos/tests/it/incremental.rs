//! RPNI2 and the other variants of RPNI.

use gi_algos::generate::Abbadingo;
use gi_algos::gi_core::{Partition, Transition};
use gi_algos::gi_lattice::Kernel;
use gi_algos::identify::GoldEnumeration;
use gi_algos::{
    Budget, Dfa, Learner, Nfa, ResumeError, Rpni, Rpni2, RpniSuppression, Sample, SampleBuilder,
    StateId, Stop, Trakhtenbrot,
};
use gi_core::strategies::{dfa, sample, seeded};
use proptest::prelude::*;

const SAVED: &str = include_str!("rpni2-v1.json");

fn assert_tracks_rpni(sample: &Sample) {
    let (mut learner, mut seen) = (Rpni2::new(), SampleBuilder::new());
    for row in sample.rows() {
        let (word, label) = (sample.alphabet().decode(row.word), row.label == Some(&true));
        assert_eq!(learner.push(&word, label), Ok(Stop::Finished));
        seen.push(&word, label).unwrap();
        assert_eq!(
            *learner.model(),
            Rpni::new().learn(&seen.clone().build()).unwrap().model
        );
    }
}

/// Suppression of finals as the report prints it, on whole automata.
fn naive_suppression(sample: &Sample) -> Dfa {
    let mut nfa = Nfa::from(Dfa::prefix_tree(sample));
    let (states, root) = (nfa.states(), StateId::new(0));
    for i in states.clone().skip(1) {
        let reachable = nfa.reachable_states();
        let is_compatible = |&j: &StateId| {
            let merged = nfa
                .quotient(&Partition::from_keys(
                    states.clone().map(|s| if s == i { j } else { s }),
                ))
                .unwrap();
            !sample.negatives().any(|word| merged.accepts_symbols(word))
        };
        let mut earlier =
            StateId::range(i.index()).filter(|j| reachable.contains(j) && reachable.contains(&i));
        let Some(j) = earlier.find(is_compatible) else {
            continue;
        };
        let rename = |state| if state == i { j } else { state };
        let transitions = nfa.transitions().map(|edge| Transition {
            to: rename(edge.to),
            ..edge
        });
        nfa = Nfa::new(
            nfa.alphabet().clone(),
            states.len(),
            [root],
            nfa.accepting_states().map(rename),
            transitions,
        )
        .unwrap();
    }
    nfa.trim().try_into().unwrap()
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn rpni2_equals_rpni_after_every_example(symbols in prop_oneof![sample(2, 40, 7), sample(11, 40, 3)], target in dfa(6, 3), words in sample(3, 50, 7)) {
        assert_tracks_rpni(&symbols);
        let mut labelled = Sample::new(target.alphabet().clone());
        words.rows().for_each(|row| labelled.push(row.word, target.accepts_symbols(row.word)).unwrap());
        assert_tracks_rpni(&labelled);
    }

    #[test]
    fn rpni2_catches_up_after_cuts_batches_and_saving(sample in sample(3, 40, 6), steps in 0..6u64, size in 1..5usize) {
        let mut learner = Rpni2::new().budget(Budget::steps(steps));
        for batch in 0..sample.len().div_ceil(size) {
            learner.extend(&sample.filter(|index, _| index / size == batch)).unwrap();
            prop_assert!(learner.model().is_consistent_with(&sample.filter(|index, _| index / size <= batch)));
        }
        let expected = Rpni::new().learn(&sample).unwrap().model;
        prop_assert!(Rpni2::from_json(&learner.to_json()).unwrap().model().is_isomorphic(&expected));
        prop_assert_eq!(learner.budget(Budget::unlimited()).learn(&sample).unwrap().model, expected);
    }

    #[test]
    fn suppression_follows_the_report_and_names_what_it_loses(sample in sample(2, 16, 6)) {
        let learned = RpniSuppression::new().learn(&sample).unwrap();
        prop_assert_eq!(&learned.model, &naive_suppression(&sample));
        let kept = sample.filter(|index, _| !learned.report.lost_rows.contains(&index));
        prop_assert!(learned.model.is_consistent_with(&kept));
        prop_assert!(learned.report.lost_rows.iter().all(|&row| !learned.model.accepts_symbols(sample.row(row).unwrap().word)));
    }

    #[test]
    fn a_complete_sample_gives_a_smallest_dfa(target in dfa(4, 2), length in 0..10usize) {
        let mut sample = Sample::new(target.alphabet().clone());
        let words = Dfa::universal(target.alphabet().clone()).words().take_while(|word| word.len() <= length);
        words.for_each(|word| sample.push(&word, target.accepts_symbols(&word)).unwrap());
        let learned = Trakhtenbrot::new().learn(&sample).unwrap();
        let size = |dfa: &Dfa| dfa.complete().unwrap().state_count();
        prop_assert!(learned.report.is_complete);
        prop_assert!(learned.model.state_count() <= size(&GoldEnumeration::new().learn(&sample).unwrap().model));
        if length + 1 >= 2 * size(&target) {
            prop_assert!(learned.model.is_equivalent(&target));
            prop_assert!(RpniSuppression::new().learn(&sample).unwrap().model.is_equivalent(&target));
        }
        prop_assert!(!Trakhtenbrot::new().learn(&sample.filter(|index, _| index > 0)).unwrap().report.is_complete);
    }
}

#[test]
fn rpni2_tracks_rpni_through_a_large_automaton() {
    assert_tracks_rpni(&Abbadingo::new(64, 500).generate().unwrap().train);
}

#[test]
fn rpni2_leaves_its_merges_alone_once_it_has_converged() {
    let problem = Abbadingo::new(16, 1500).generate().unwrap();
    let characteristic = Kernel::new(&problem.target)
        .characteristic_sample(&Budget::unlimited())
        .unwrap();
    let mut learner = Rpni2::new().learn(&characteristic).unwrap().report;
    let steps = learner.steps();
    for row in problem.train.rows() {
        learner
            .push(
                problem.train.alphabet().decode(row.word),
                row.label == Some(&true),
            )
            .unwrap();
    }
    assert!(learner.model().is_equivalent(&problem.target) && learner.steps() == steps);
}

#[test]
fn rpni2_refuses_a_contradiction_and_loses_nothing() {
    let mut learner = Rpni2::from_json(SAVED).unwrap();
    let error = learner.push(["open"], true).unwrap_err();
    assert_eq!(
        error.to_string(),
        "row 2 and row 5 give the string \"open\" different labels"
    );
    assert!(
        learner
            .extend(&Sample::from_strs(["x"], [""]).unwrap())
            .is_err()
    );
    learner.push(["open"], false).unwrap();
    assert_eq!(
        (learner.to_json().as_str(), learner.model().alphabet().len()),
        (SAVED, 2)
    );
}

#[test]
fn a_saved_state_of_version_1_resumes_and_a_damaged_one_does_not() {
    let learner = Rpni2::from_json(&SAVED.replace('\n', "\r\n")).unwrap();
    assert!(learner.model().accepts(["open", "close", "open", "close"]));
    let error = |text: &str| Rpni2::from_json(text).unwrap_err();
    assert_eq!(
        error(&SAVED.replace(": 1", ": 2")),
        ResumeError::UnsupportedVersion(2)
    );
    assert!(error(&SAVED[..80]).to_string().ends_with("cut short"));
    assert!(
        error(&SAVED.replace("gi-rpni2", "gi-model"))
            .to_string()
            .contains("gi-model")
    );
    assert!(matches!(
        error(&SAVED.replace("[]", "[\"open\"]")),
        ResumeError::Examples(_)
    ));
}
