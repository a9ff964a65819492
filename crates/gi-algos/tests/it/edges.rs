//! Learners at the edge of their use: stopped early, without negatives, and on tiny samples.

use gi_algos::any::{Algorithm, AnyLearner, Notice, Options};
use gi_algos::{Budget, Dfa, Exact, Learner, Sample, Trakhtenbrot};
use gi_core::strategies::{dfa, seeded};
use proptest::prelude::*;

#[test]
fn a_learner_that_is_stopped_early_accepts_its_positives() {
    let sample = Sample::from_strs(["ab", "abba", "ca", "bbc", "cabcab"], []).unwrap();
    let stochastic = Options {
        stochastic: true,
        ..Options::default()
    };
    let plain = "k-testable k-reversible strictly-piecewise tier-local mggi ecgi k-tails alergia";
    let plain = plain
        .split(' ')
        .map(|name| name.parse::<AnyLearner>().unwrap());
    let weighted = [Algorithm::KTestable, Algorithm::Ecgi]
        .map(|algorithm| AnyLearner::from(algorithm).options(stochastic.clone()));
    for learner in plain.chain(weighted) {
        for steps in [0, 1, 3, 10] {
            let learned = learner
                .clone()
                .budget(Budget::steps(steps))
                .learn(&sample)
                .unwrap();
            assert!(
                learned.model.as_nfa().is_consistent_with(&sample),
                "{learner:?}, {steps}"
            );
        }
    }
}

#[test]
fn a_learner_that_needs_negatives_says_so() {
    for name in ["rpni", "edsm", "search", "exact", "trakhtenbrot", "rig"] {
        let learner: AnyLearner = name.parse().unwrap();
        let notice = Notice::NoNegatives(name.parse().unwrap());
        assert!(notice.is_warning() && notice.to_string().contains("k-testable"));
        for negatives in [vec![], vec!["b"]] {
            let is_expected = negatives.is_empty();
            let sample = Sample::from_strs(["a", "ab"], negatives).unwrap();
            let notices = learner.learn(&sample).unwrap().report.notices;
            assert_eq!(notices.contains(&notice), is_expected, "{name}");
        }
    }
}

#[test]
fn trakhtenbrot_spends_no_state_on_negatives() {
    let sample = Sample::from_strs(["a"], ["", "aa", "aaa"]).unwrap();
    assert_eq!(
        Trakhtenbrot::new()
            .learn(&sample)
            .unwrap()
            .model
            .state_count(),
        2
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn trakhtenbrot_matches_exact_on_a_complete_sample(target in dfa(5, 2), length in 0..5usize) {
        let mut sample = Sample::new(target.alphabet().clone());
        let words = Dfa::universal(target.alphabet().clone()).words().take_while(|word| word.len() <= length);
        words.for_each(|word| sample.push(&word, target.accepts_symbols(&word)).unwrap());
        let model = Trakhtenbrot::new().learn(&sample).unwrap().model;
        prop_assert!(model.as_nfa().is_consistent_with(&sample));
        prop_assert_eq!(model.state_count(), Exact::new().learn(&sample).unwrap().model.state_count());
    }
}
