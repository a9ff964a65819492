//! Samples and their prefix trees.

use std::collections::BTreeSet;

use gi_core::strategies::{sample, seeded};
use gi_core::{Dfa, Nfa, Place, PrefixTree, Sample, SampleBuilder};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_tree_lists_every_prefix_in_standard_order(sample in prop_oneof![sample(1, 9, 150), sample(2, 20, 70), sample(26, 30, 30)]) {
        let prefixes = sample.rows().flat_map(|row| (0..=row.word.len()).map(move |length| (length, row.word[..length].to_vec())));
        let expected: BTreeSet<_> = prefixes.chain([(0, vec![])]).collect();
        let tree = PrefixTree::new(&sample, |_| true);
        prop_assert!(tree.nodes().map(|node| tree.prefix(node)).eq(expected.into_iter().map(|(_, prefix)| prefix)));
        prop_assert_eq!(tree.row_ends().len(), sample.len());
        for (node, row) in tree.row_ends() {
            let word = sample.row(row).unwrap().word;
            prop_assert_eq!(word.iter().try_fold(Default::default(), |node, &symbol| tree.child(node, symbol)), Some(node));
        }
    }

    #[test]
    fn the_pta_is_the_determinized_mca(sample in sample(3, 12, 5)) {
        let tree = Dfa::prefix_tree(&sample);
        prop_assert_eq!(tree.words().collect::<BTreeSet<_>>(), sample.positives().map(<[_]>::to_vec).collect());
        prop_assert_eq!(Nfa::maximal_canonical(&sample).determinize(), Ok(tree));
    }
}

#[test]
fn symbols_are_ordered_by_name_not_arrival() {
    let mut builder = SampleBuilder::new();
    builder.push(["é", "7", "b", "007", "B"], true).unwrap();
    let sample = builder.build();
    assert!(sample.alphabet().names().eq(["007", "7", "B", "b", "é"]));
    assert_eq!(
        sample.alphabet().spell(sample.row(0).unwrap().word),
        "é 7 b 007 B"
    );
}

#[test]
fn distinct_rows_add_up_their_counts() {
    let sample = Sample::from_strs(["b", "a", "b", "b"], ["a"])
        .unwrap()
        .distinct();
    let rows: Vec<_> = sample
        .rows()
        .map(|row| {
            (
                sample.alphabet().spell(row.word),
                row.label.copied(),
                row.count,
            )
        })
        .collect();
    assert_eq!(
        rows,
        [
            ("b".into(), Some(true), 3),
            ("a".into(), Some(true), 1),
            ("a".into(), Some(false), 1)
        ]
    );
    let contradiction = sample.check_consistent().unwrap_err();
    assert_eq!(
        (
            &*contradiction.word,
            contradiction.first,
            contradiction.second
        ),
        ("a", Place::Row(2), Place::Row(3))
    );
}

#[test]
fn unlabelled_rows_leave_no_trace_in_training() {
    let mut builder = SampleBuilder::new();
    builder.push("ab".chars(), None).unwrap();
    builder.push("b".chars(), true).unwrap();
    assert_eq!(
        *builder.build().labelled(),
        Sample::from_strs(["b"], []).unwrap()
    );
}

proptest::proptest! {
    #![proptest_config(gi_core::strategies::seeded(64))]

    #[test]
    fn prefixes_that_share_symbols_behave_as_copies(sample in gi_core::strategies::sample(3, 8, 6)) {
        let mut shared = sample.with_prefixes().unwrap();
        let longest = sample.rows().map(|row| row.word).max_by_key(|word| word.len());
        shared.push(longest.unwrap_or_default(), false).unwrap();
        let mut copied = gi_core::Sample::new(shared.alphabet().clone());
        shared.rows().for_each(|row| copied.push(row.word, row.label.copied()).unwrap());
        proptest::prop_assert_eq!(copied.rows().last().unwrap().word, longest.unwrap_or_default());
        let odd = |sample: &gi_core::Sample| format!("{:?}", sample.filter(|at, _| at % 2 == 1));
        proptest::prop_assert_eq!(odd(&shared), odd(&copied));
        let tree = |sample| gi_core::PrefixTree::new::<bool>(sample, |row| row.word.len() != 2);
        proptest::prop_assert_eq!(tree(&shared), tree(&copied));
    }
}
