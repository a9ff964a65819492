//! Presentations, convergence, distances, Gold's enumeration and L*.

use gi_algos::generate::tomita;
use gi_algos::identify::{
    Criterion, GoldEnumeration, Identification, LStar, LStarError, PacCheck, PacVerdict,
    Presentation, anomalies, geometric_weights, wharton_distance,
};
use gi_algos::{Budget, Dfa, KTestable, Learner, Rpni, Rpni2, Sample, Stop};
use gi_core::strategies::{dfa, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn distances_add_up_the_strings_that_differ(a in dfa(3, 2), b in dfa(3, 2)) {
        // A finite difference has no string as long as the product has states.
        let differing = Vec::from_iter(a.symmetric_difference(&b).unwrap().words().take(5000));
        prop_assert_eq!(anomalies(&a, &b).unwrap(), (differing.len() < 5000).then_some(differing.len() as u128));
        let weight = |length: usize| 0.9 * 0.05f64.powi(length as i32);
        let expected: f64 = differing.iter().map(|word| weight(word.len())).sum();
        prop_assert!((wharton_distance(&a, &b, geometric_weights(0.1)).unwrap() - expected).abs() < 1e-10);
    }

    #[test]
    fn l_star_learns_the_canonical_automaton(target in dfa(12, 3)) {
        let learned = LStar::new().learn(target.alphabet(), &target, &target).unwrap();
        prop_assert_eq!(&learned.model, &target.minimize());
        prop_assert!(learned.report.equivalence_queries <= learned.model.state_count() + 1);
    }

    /// Properties 1.3 and 3.1.
    #[test]
    fn complete_presentations_identify(target in dfa(3, 2), seed in 0..9u64) {
        let (run, examples) = (Identification::new(&target).horizon(130), || Presentation::complete(&target).shuffled(16, seed));
        let batch = run.run(&Rpni::new(), examples()).unwrap();
        let mut learner = Rpni2::new();
        let incremental = run.run_incremental(examples(), |word, label| learner.push(word, label).map(|_| learner.model().clone()));
        prop_assert_eq!(&batch, &incremental.unwrap());
        let point = batch.point.unwrap();
        prop_assert_eq!(run.clone().horizon(point).run(&Rpni::new(), examples()).unwrap().point, Some(point));
        prop_assert_eq!(run.clone().horizon(point - 1).run(&Rpni::new(), examples()).unwrap().point, None);
        prop_assert!(run.run(&GoldEnumeration::new(), examples()).unwrap().point.is_some());
    }

    #[test]
    fn the_enumeration_is_conservative(target in dfa(3, 2)) {
        let (mut sample, mut last) = (Sample::new(target.alphabet().clone()), None::<Dfa>);
        for word in Dfa::universal(target.alphabet().clone()).words().take(30) {
            sample.push(&word, target.accepts_symbols(&word)).unwrap();
            let next = GoldEnumeration::new().learn(&sample).unwrap().model;
            prop_assert!(last.is_none_or(|last| last == next || !last.is_consistent_with(&sample)));
            last = Some(next);
        }
    }
}

#[test]
fn looser_criteria_accept_what_exact_identification_does_not() {
    // From `1*` less the empty string, RPNI learns `1*` for want of a negative.
    let all = &tomita()[0];
    let target = all
        .difference(&Dfa::prefix_tree(&Sample::from_strs([""], []).unwrap()))
        .unwrap();
    let point = |criterion| {
        let run = Identification::new(&target).criterion(criterion).horizon(9);
        run.run(&Rpni::new(), Presentation::positive(&target))
            .unwrap()
            .point
    };
    let within = |epsilon| Criterion::Within {
        epsilon,
        ratio: 0.5,
    };
    assert_eq!(
        [Criterion::Exact, Criterion::Anomalies(0), within(0.5)].map(point),
        [None; 3]
    );
    assert_eq!(
        [
            Criterion::Anomalies(1),
            Criterion::FinitelyManyAnomalies,
            within(0.51)
        ]
        .map(point),
        [Some(1); 3]
    );
}

#[test]
fn positive_and_stochastic_presentations_identify_a_testable_language() {
    let (target, learner) = (&tomita()[3], KTestable::new().k(3));
    let run = Identification::new(target).horizon(300);
    assert!(
        run.run(&learner, Presentation::positive(target))
            .unwrap()
            .point
            .is_some()
    );
    assert!(
        Presentation::negative(target)
            .unwrap()
            .take(50)
            .all(|(word, label)| !label && !target.accepts(word))
    );
    let mut sample = Sample::new(target.alphabet().clone());
    target
        .words()
        .take(40)
        .for_each(|word| sample.push(&word, true).unwrap());
    let source = gi_core::Pfa::from_counts(target, &sample);
    assert!(
        run.run(&learner, Presentation::stochastic(&source, 1))
            .unwrap()
            .point
            .is_some()
    );
}

#[test]
fn a_pac_check_stands_in_for_the_equivalence_oracle() {
    let (target, check) = (&tomita()[4], PacCheck::new(0.05, 0.05).unwrap());
    let (mut draws, mut round) = (Presentation::complete(target).shuffled(2000, 0), 0);
    let sampled = |hypothesis: &Dfa| {
        round += 1;
        match check.round(round).run(hypothesis, &mut draws) {
            PacVerdict::Failed((word, _)) => Some(word),
            _ => None,
        }
    };
    assert!(
        LStar::new()
            .learn(target.alphabet(), target, sampled)
            .unwrap()
            .model
            .is_equivalent(target)
    );
    assert_eq!(
        (check.sample_size(), check.round(1).sample_size()),
        (59, 72)
    );
    assert_eq!(
        check.run(target, Presentation::complete(target).take(58)),
        PacVerdict::TooFewExamples
    );
    assert!(PacCheck::new(0.0, 0.5).is_err());
}

#[test]
fn l_star_survives_bad_oracles() {
    let target = &tomita()[0];
    let learn = |name: &'static str| {
        LStar::new().learn(target.alphabet(), target, |_: &Dfa| {
            Some(vec![name.to_owned()])
        })
    };
    assert_eq!(learn("x"), Err(LStarError::UnknownSymbol(vec!["x".into()])));
    assert_eq!(
        learn("1"),
        Err(LStarError::NotACounterexample(vec!["1".into()]))
    );
    let is_square = |word: &[&str]| word.len().isqrt().pow(2) == word.len();
    let refute = |dfa: &Dfa| {
        (0..)
            .map(|n| vec!["1"; n])
            .find(|word| dfa.accepts(word) != is_square(word))
            .map(|word| vec!["1".to_owned(); word.len()])
    };
    let learned =
        LStar::new()
            .budget(Budget::steps(200))
            .learn(target.alphabet(), is_square, refute);
    assert_eq!(learned.unwrap().stop, Stop::StepLimit);
}
