//! Quotients and windows, against doing the same word by word.

use std::collections::{BTreeMap, BTreeSet};

use gi_core::Symbol;
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

use super::*;
use crate::labelled::examples::Examples;
use crate::labelled::noise::Noise;

type Path = Vec<usize>;

const SYMBOLS: usize = 2;
const MERGED_LENGTH: usize = 3;

fn merges() -> impl Strategy<Value = Vec<[Path; 2]>> {
    let path = || prop::collection::vec(0..SYMBOLS, 0..=MERGED_LENGTH);
    prop::collection::vec([path(), path()], 0..4)
}

fn quotient_of(merges: &[[Path; 2]]) -> Quotient {
    let mut quotient = Quotient::new(SYMBOLS);
    for paths in merges {
        let states = paths.each_ref().map(|path| {
            let step = |state, &symbol| quotient.extend(state, symbol);
            path.iter().fold(0, step) as u16
        });
        quotient = quotient.merged(states);
    }
    quotient
}

/// The states on a word's way through `quotient`, each with the rest of the word.
fn visits<'a>(quotient: &Quotient, path: &'a [usize]) -> Vec<(u16, &'a [usize])> {
    let step = |&(state, rest): &(u16, &'a [usize])| {
        let (&symbol, rest) = rest.split_first()?;
        Some((quotient.row(state.into())[symbol]?, rest))
    };
    std::iter::successors(Some((0, path)), step).collect()
}

/// A class for each short word, such that merged words stay together whatever follows them.
fn naive_classes(merges: &[[Path; 2]]) -> BTreeMap<Path, usize> {
    let longer = |path: &Path, symbol| [&path[..], &[symbol]].concat();
    let mut paths = vec![Vec::new()];
    for _ in 0..=MERGED_LENGTH {
        let extend = |path| (0..SYMBOLS).map(move |symbol| longer(path, symbol));
        paths = paths.iter().flat_map(extend).chain([Vec::new()]).collect();
    }
    let mut classes: BTreeMap<Path, usize> = paths.iter().cloned().zip(0..).collect();
    paths.retain(|path| path.len() <= MERGED_LENGTH);
    loop {
        let mut equal = merges.to_vec();
        for a in &paths {
            for b in paths.iter().filter(|b| classes[a] == classes[*b]) {
                equal.extend((0..SYMBOLS).map(|symbol| [longer(a, symbol), longer(b, symbol)]));
            }
        }
        let mut pairs = equal.iter().map(|[a, b]| (classes[a], classes[b]));
        let Some((kept, absorbed)) = pairs.find(|(a, b)| a != b) else {
            return classes;
        };
        for class in classes.values_mut().filter(|class| **class == absorbed) {
            *class = kept;
        }
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn merging_joins_just_the_words_that_it_must_in_any_order(merges in merges()) {
        let quotient = quotient_of(&merges);
        let classes = naive_classes(&merges);
        let end = |path| visits(&quotient, path).pop();
        for (a, ours) in &classes {
            for (b, theirs) in &classes {
                prop_assert_eq!(end(a) == end(b), ours == theirs);
            }
        }
        let reversed: Vec<_> = merges.iter().rev().cloned().collect();
        prop_assert_eq!(quotient_of(&reversed), quotient);
    }

    #[test]
    fn a_window_meets_the_labels_that_share_a_suffix(
        sample in sample(SYMBOLS, 25, 9),
        merges in merges(),
        leaf_words in 0..8u32,
    ) {
        let examples = Examples::binary(&sample, Noise::None).unwrap();
        prop_assume!(examples.symbol_count() == SYMBOLS);
        let training = Training::new(&sample, &examples);
        let suffixes = Suffixes::new(&training);
        let mut window = Window::new(&suffixes);
        let mut met = Vec::new();
        let mut repeats = None;
        // The first use must leave no trace in the second.
        for quotient in [Quotient::new(SYMBOLS), quotient_of(&merges)] {
            met.clear();
            window.unfold(&quotient, leaf_words);
            repeats = window.compare(|[a, b], [ours, theirs]| {
                met.push(((a, ours).min((b, theirs)), (a, ours).max((b, theirs))));
            });
        }

        let path = |symbols: &[Symbol]| symbols.iter().map(|symbol| symbol.index()).collect();
        let words: Vec<(Path, bool)> = training
            .words()
            .map(|(word, label)| (path(word.symbols), label.unwrap()))
            .collect();
        let mut ends = BTreeMap::new();
        let mut all = BTreeSet::new();
        let mut expected_repeats = Some([0; 2]);
        for (path, label) in &words {
            let visits = visits(&window.states, path);
            all.extend(visits.iter().map(|&(state, rest)| (state, *label, rest)));
            match (ends.insert(visits[visits.len() - 1], label), &mut expected_repeats) {
                (Some(other), _) if other != label => expected_repeats = None,
                (Some(_), Some(counts)) => counts[usize::from(*label)] += 1,
                _ => {}
            }
        }
        prop_assert_eq!(repeats, expected_repeats);

        // Of the words that end in one place only one is followed, so this holds if there are none.
        if repeats == Some([0; 2]) {
            let mut expected = Vec::new();
            for &(a, ours, rest) in &all {
                for &(b, theirs, _) in all.iter().filter(|other| other.0 > a && other.2 == rest) {
                    let has_leaf = [a, b].iter().any(|&state| window.is_leaf[usize::from(state)]);
                    expected.extend((has_leaf || rest.is_empty()).then_some(((a, ours), (b, theirs))));
                }
            }
            met.sort_unstable();
            expected.sort_unstable();
            prop_assert_eq!(met, expected);
        }
    }
}
