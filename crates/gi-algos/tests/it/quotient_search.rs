//! RIG, BRIG, GIG and the semi-incremental procedure.

use gi_algos::generate::tomita;
use gi_algos::gi_core::Partition;
use gi_algos::gi_lattice::{Kernel, Lattice};
use gi_algos::{
    Brig, Budget, Gig, LearnError, Learner, Rig, Rpni, Sample, SemiIncremental, StateId, Stop,
};
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn results_lie_in_their_borders(sample in sample(2, 7, 4), seed in 0..9u64) {
        for deterministic in [true, false] {
            let found = Brig::new().width(3).deterministic(deterministic).seed(seed).learn(&sample).unwrap().report;
            let is_in = if deterministic { Lattice::is_in_deterministic_border } else { Lattice::is_in_border };
            prop_assert!(found.candidates.contains(&found.partition));
            prop_assert!(found.candidates.iter().all(|partition| is_in(&found.lattice, partition, &sample).unwrap()));
        }
        let (pta, rpni) = (Lattice::pta(&sample), Rpni::new().learn(&sample).unwrap().model);
        let partition = pta.partition_of(rpni.as_nfa(), &Budget::unlimited()).unwrap().unwrap();
        prop_assert!(pta.is_in_deterministic_border(&partition, &sample).unwrap());
    }
}

#[test]
fn the_tomita_languages_are_recovered_semi_incrementally() {
    for (target, number) in tomita().iter().zip(1..) {
        let sample = Kernel::new(target)
            .characteristic_sample(&Budget::unlimited())
            .unwrap();
        let brig = SemiIncremental::new(Brig::new())
            .learn(&sample)
            .unwrap()
            .model;
        let gig = SemiIncremental::new(Gig::new())
            .learn(&sample)
            .unwrap()
            .model;
        assert!(
            brig.is_isomorphic(target.as_nfa()) && gig.is_isomorphic(target.as_nfa()),
            "Tomita {number}"
        );
    }
}

#[test]
fn rig_stops_or_refuses_on_a_large_lattice() {
    let sample = |length| {
        Sample::from_strs(["aab".repeat(length)], ["abab".into(), "baaba".into()]).unwrap()
    };
    let learned = Rig::new()
        .budget(Budget::steps(100_000))
        .learn(&sample(10))
        .unwrap();
    assert_eq!(learned.stop, Stop::StepLimit);
    assert_eq!(
        learned
            .report
            .lattice
            .is_in_border(&learned.report.partition, &sample(10)),
        Ok(true)
    );
    assert!(
        matches!(Rig::new().learn(&sample(22)), Err(LearnError::TooLarge(limit)) if limit.limit == 64)
    );
}

#[test]
fn the_genetic_operators() {
    let (a, b) = (
        Partition::from_keys([0, 0, 1, 1, 2]),
        Partition::from_keys([0, 1, 1, 2, 2]),
    );
    let children = Gig::crossover(&a, StateId::new(0), &b, StateId::new(2));
    assert_eq!(
        children.map(|child| child.to_string()),
        ["{0,1,2}{3}{4}", "{0,1,2}{3,4}"]
    );
    assert_eq!(
        Gig::mutate(&a, StateId::new(1), StateId::new(2)).to_string(),
        "{0}{1,4}{2,3}"
    );
    assert_eq!(
        Gig::mutate(&a, StateId::new(1), StateId::new(3)).to_string(),
        "{0}{1}{2,3}{4}"
    );
}

#[test]
fn parameters_are_checked() {
    let sample = Sample::from_strs(["a"], []).unwrap();
    let results = [
        Gig::new().mutation_rate(f64::NAN).learn(&sample).err(),
        Gig::new().population(1).learn(&sample).err(),
        Brig::new().width(0).learn(&sample).err(),
        Brig::new().proportion(1.5).learn(&sample).err(),
        SemiIncremental::new(Rig::new())
            .batch(0)
            .learn(&sample)
            .err(),
    ];
    assert!(
        results
            .iter()
            .all(|error| matches!(error, Some(LearnError::Parameter(_)))),
        "{results:?}"
    );
}
