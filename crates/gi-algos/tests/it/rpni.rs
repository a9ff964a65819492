//! RPNI against a literal transcription of section 2.2.2 of the report.

use gi_algos::{Dfa, Event, Learner, Rpni, Sample};
use gi_core::Partition;
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

/// Each state's block goes by its least state.
fn join(blocks: &mut [usize], a: usize, b: usize) {
    let (least, other) = (blocks[a].min(blocks[b]), blocks[a].max(blocks[b]));
    blocks
        .iter_mut()
        .filter(|block| **block == other)
        .for_each(|block| *block = least);
}

fn deterministic_merge(tree: &Dfa, blocks: &mut [usize]) {
    let pairs = || {
        tree.transitions()
            .flat_map(|x| tree.transitions().map(move |y| (x, y)))
    };
    while let Some((x, y)) = pairs().find(|(x, y)| {
        x.symbol == y.symbol
            && blocks[x.from.index()] == blocks[y.from.index()]
            && blocks[x.to.index()] != blocks[y.to.index()]
    }) {
        join(blocks, x.to.index(), y.to.index());
    }
}

/// The result, and each attempt as `(i, j, whether it succeeded)`.
fn literal_rpni(sample: &Sample) -> (Dfa, Vec<(usize, usize, bool)>) {
    let tree = Dfa::prefix_tree(sample);
    let quotient = |blocks: &[usize]| tree.quotient(&Partition::from_keys(blocks)).unwrap();
    let (mut blocks, mut attempts) = (Vec::from_iter(0..tree.state_count()), Vec::new());
    for i in 1..tree.state_count() {
        for j in 0..i {
            if blocks[i] == i && blocks[j] == j {
                let mut merged = blocks.clone();
                join(&mut merged, i, j);
                deterministic_merge(&tree, &mut merged);
                let is_compatible = !sample
                    .negatives()
                    .any(|word| quotient(&merged).accepts_symbols(word));
                attempts.push((i, j, is_compatible));
                if is_compatible {
                    blocks = merged;
                }
            }
        }
    }
    (
        Dfa::try_from(quotient(&blocks)).unwrap().renumber(),
        attempts,
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_makes_the_reports_attempts_and_gives_its_result(sample in prop_oneof![sample(1, 8, 14), sample(2, 24, 6), sample(3, 16, 4), sample(9, 30, 3)]) {
        let mut attempts = Vec::new();
        let learned = Rpni::new().learn_observed(&sample, |event| match event {
            Event::Merged { red, blue, .. } => attempts.push((blue.index(), red.index(), true)),
            Event::Refused { red, blue } => attempts.push((blue.index(), red.index(), false)),
            _ => {}
        });
        prop_assert_eq!((learned.unwrap().model, attempts), literal_rpni(&sample));
    }

    #[test]
    fn its_result_is_canonical(sample in sample(2, 40, 8)) {
        let dfa = Rpni::new().learn(&sample).unwrap().model;
        prop_assert_eq!(dfa.minimize(), dfa);
    }
}
