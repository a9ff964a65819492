//! Border sets: sections 1.6 and 3.3.

use gi_core::strategies::{nfa, sample, seeded, word};
use gi_core::{Budget, Dfa, Partition, Sample};
use gi_lattice::Lattice;
use proptest::prelude::*;

use crate::lattices::{locate, small_sample};

fn border(lattice: &Lattice, sample: &Sample) -> Vec<Partition> {
    lattice
        .border(sample, &Budget::unlimited())
        .unwrap()
        .partitions
}

fn assert_borders_are_the_maximal_elements(lattice: &Lattice, sample: &Sample) {
    for deterministic in [false, true] {
        let counts = |p: &Partition| {
            lattice.is_compatible(p, sample).unwrap()
                && (!deterministic || lattice.is_deterministic(p).unwrap())
        };
        let mut compatible = Vec::from_iter(lattice.partitions().filter(counts));
        compatible.sort_by_key(Partition::block_count);
        let mut maximal: Vec<Partition> = Vec::new();
        for partition in compatible {
            let is_maximal = !maximal.iter().any(|above| partition.refines(above));
            let is_in = if deterministic {
                Lattice::is_in_deterministic_border
            } else {
                Lattice::is_in_border
            };
            assert_eq!(is_in(lattice, &partition, sample), Ok(is_maximal));
            maximal.extend(is_maximal.then_some(partition));
        }
        let find = if deterministic {
            Lattice::deterministic_border
        } else {
            Lattice::border
        };
        assert_eq!(
            find(lattice, sample, &Budget::unlimited())
                .unwrap()
                .partitions,
            maximal
        );
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn borders_are_the_maximal_compatible_elements(sample in small_sample(8), base in nfa(6, 2), words in sample(3, 8, 5)) {
        assert_borders_are_the_maximal_elements(&Lattice::mca(&sample), &sample);
        assert_borders_are_the_maximal_elements(&Lattice::new(base), &words);
    }

    /// Properties 1.7 and 1.10.
    #[test]
    fn the_border_of_the_pta_is_in_that_of_the_mca_and_its_dfas_are_minimal(sample in small_sample(9)) {
        let mca = Lattice::mca(&sample);
        let pta = Lattice::pta(&sample);
        let all = border(&mca, &sample);
        for partition in border(&pta, &sample) {
            prop_assert!(all.contains(&locate(&mca, &pta.quotient(&partition).unwrap()).unwrap()));
        }
        for dfa in all.iter().filter_map(|p| Dfa::try_from(mca.quotient(p).unwrap()).ok()) {
            prop_assert_eq!(dfa.minimize().state_count(), dfa.state_count());
        }
    }

    /// Properties 3.4 and 3.5.
    #[test]
    fn an_example_that_is_classified_rightly_keeps_an_automaton_in_the_border(sample in small_sample(7), word in word(2, 5)) {
        let pta = Lattice::pta(&sample);
        for nfa in border(&pta, &sample).iter().map(|p| pta.quotient(p).unwrap()).filter(|nfa| nfa.is_deterministic()) {
            let mut longer = sample.clone();
            longer.push(&word, nfa.accepts_symbols(&word)).unwrap();
            let next = Lattice::pta(&longer);
            prop_assert!(next.is_in_border(&locate(&next, &nfa).unwrap(), &longer).unwrap());
        }
    }
}

/// Properties 1.8 and 1.9.
#[test]
fn a_border_has_several_languages_and_nfas_smaller_than_any_dfa() {
    let sample = Sample::from_strs(["aaa"], ["a"]).unwrap();
    let mca = Lattice::mca(&sample);
    let nfas = Vec::from_iter(
        border(&mca, &sample)
            .iter()
            .map(|p| mca.quotient(p).unwrap()),
    );
    assert_ne!(nfas[0].accepts_str(""), nfas[1].accepts_str(""));
    let dfas = mca
        .deterministic_border(&sample, &Budget::unlimited())
        .unwrap()
        .partitions;
    assert_eq!((nfas[0].state_count(), dfas[0].block_count()), (2, 3));
}

#[test]
fn the_largest_lattice_has_a_state_for_each_bit() {
    let sample = |length| Sample::from_strs(["a".repeat(length)], [String::new()]).unwrap();
    let found = Lattice::pta(&sample(63))
        .border(&sample(63), &Budget::steps(100_000))
        .unwrap();
    assert!(!found.stop.is_finished() && found.partitions[0].block_count() == 2);
    assert!(
        Lattice::pta(&sample(64))
            .border(&sample(64), &Budget::unlimited())
            .is_err()
    );
}

#[cfg(feature = "svg")]
#[test]
fn a_drawing_has_every_element_and_marks_the_border() {
    let sample = Sample::from_strs(["aaa"], ["a"]).unwrap();
    let pta = Lattice::pta(&sample);
    let svg = pta.to_svg(&sample, &border(&pta, &sample)).unwrap();
    assert!(
        pta.partitions()
            .all(|partition| svg.contains(&partition.to_string()))
    );
    assert!(svg.contains("{0,1,2,3} ×") && svg != pta.to_svg(&sample, &[]).unwrap());
}

#[test]
fn membership_of_a_border_takes_a_budget() {
    use gi_lattice::LatticeError::Stopped;

    let sample = Sample::from_strs(["aaa"], ["a"]).unwrap();
    let lattice = Lattice::pta(&sample);
    let enough = Budget::steps(6);
    for partition in lattice.partitions() {
        assert_eq!(
            lattice
                .is_in_border_within(&partition, &sample, &enough)
                .unwrap(),
            lattice.is_in_border(&partition, &sample).unwrap()
        );
        assert_eq!(
            lattice
                .is_in_deterministic_border_within(&partition, &sample, &enough)
                .unwrap(),
            lattice
                .is_in_deterministic_border(&partition, &sample)
                .unwrap()
        );
    }
    let none = Budget::steps(0);
    let stopped = Err(Stopped(gi_core::Stop::StepLimit));
    assert_eq!(
        lattice.is_in_border_within(&lattice.bottom(), &sample, &none),
        stopped
    );
    assert_eq!(
        lattice.is_in_deterministic_border_within(&lattice.bottom(), &sample, &none),
        stopped
    );
}
