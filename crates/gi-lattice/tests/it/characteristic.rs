//! Kernels and characteristic samples: section 3.1.

use gi_core::strategies::{dfa, seeded};
use gi_core::{Budget, Dfa, Partition, Sample, Symbol};
use gi_lattice::{Gap, Kernel, Lattice, Role};
use proptest::prelude::*;

use crate::lattices::locate;

/// Definition 3.4, word for word.
fn is_characteristic(kernel: &Kernel, sample: &Sample) -> bool {
    let dfa = kernel.automaton();
    let words = Vec::from_iter(kernel.words());
    let is_covered = |x: &Vec<Symbol>| {
        sample.positives().any(|word| {
            if dfa.accepts_symbols(x) {
                word == x
            } else {
                word.starts_with(x)
            }
        })
    };
    let splits = |x: &[Symbol], y: &[Symbol]| {
        sample
            .positives()
            .filter_map(|word| word.strip_prefix(x))
            .any(|u| sample.negatives().any(|word| word == [y, u].concat()))
    };
    let state = |word: &[Symbol]| dfa.walk(dfa.initial_state(), word);
    words.iter().all(is_covered)
        && kernel.short_prefixes().all(|x| {
            words
                .iter()
                .all(|y| state(&x) == state(y) || splits(&x, y) || splits(y, &x))
        })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn built_samples_are_characteristic_and_gaps_are_found(target in dfa(6, 2), dropped in 0..30usize) {
        prop_assume!(target.words().next().is_some());
        let kernel = Kernel::new(&target);
        let sample = kernel.characteristic_sample(&Budget::unlimited()).unwrap();
        prop_assert!(target.is_consistent_with(&sample) && is_characteristic(&kernel, &sample));
        let fewer = sample.filter(|index, _| index != dropped);
        prop_assert_eq!(kernel.first_gap(&fewer, &Budget::unlimited()).unwrap().is_none(), is_characteristic(&kernel, &fewer));
    }

    /// Theorem 3.2.
    #[test]
    fn the_target_is_the_one_smallest_dfa_of_the_border(target in dfa(3, 2)) {
        let kernel = Kernel::new(&target);
        let sample = kernel.characteristic_sample(&Budget::unlimited()).unwrap();
        let pta = Lattice::pta(&sample);
        let partition = locate(&pta, kernel.automaton().as_nfa()).unwrap();
        prop_assert!(pta.is_in_border(&partition, &sample).unwrap());
        let dfas = pta.deterministic_border(&sample, &Budget::unlimited()).unwrap().partitions;
        prop_assert!(dfas[0] == partition && dfas.get(1).is_none_or(|next| next.block_count() > partition.block_count()));
    }
}

#[test]
fn the_roles_of_figure_3_2() {
    let sample =
        Sample::from_strs(["", "a", "bb", "bba", "baab", "baaaba"], ["b", "ab", "aba"]).unwrap();
    let even_bs = Dfa::prefix_tree(&sample)
        .quotient(&Partition::from_keys([0, 0, 1, 1, 0, 1, 0, 1, 0, 0, 0]));
    let kernel = Kernel::new(&even_bs.unwrap().try_into().unwrap());
    let roles = kernel.roles(&sample);
    assert_eq!(
        roles[..5],
        [
            Role::Fixed,
            Role::Variable,
            Role::Fixed,
            Role::Variable,
            Role::Variable
        ]
    );
    assert_eq!(roles[5..], [Role::Auxiliary; 6]);
    let gap = |sample: &Sample| kernel.first_gap(sample, &Budget::unlimited()).unwrap();
    assert_eq!(
        gap(&sample.filter(|index, _| index != 1)),
        Some(Gap::Uncovered(vec![Symbol::new(0)]))
    );
    assert_eq!(
        gap(&Sample::from_strs(["a", "z"], []).unwrap()),
        Some(Gap::WrongLabel(1))
    );
}
