//! The three ways to match a pattern, against its definition.

use gi_core::strategies::seeded;
use proptest::prelude::*;

use super::checksum::{self, Checksum};
use super::compile::Compiler;
use super::matcher::Matcher;
use super::pattern::{Count, Gap, Pattern, Test};
use super::planes::{Plane, Planes};
use super::tree::{TestId, Tree};
use crate::labelled::examples::Class;
use crate::labelled::letters::{Letter, LetterSet, each_letter};

const LETTERS: usize = 4;

fn set() -> impl Strategy<Value = LetterSet> {
    let letters = prop::collection::btree_set(0..LETTERS as Letter, 1..=LETTERS);
    letters.prop_map(|letters| {
        letters
            .into_iter()
            .fold(LetterSet::default(), LetterSet::toggled)
    })
}

fn pattern() -> impl Strategy<Value = Pattern> {
    let gap = || prop::sample::select(&Gap::ALL[..]);
    (prop::collection::vec((gap(), set()), 1..4), gap(), set()).prop_map(|(steps, last, tier)| {
        let (mut gaps, elements): (Vec<Gap>, Vec<LetterSet>) = steps.into_iter().unzip();
        gaps.push(last);
        Pattern {
            elements,
            gaps,
            tier,
        }
    })
}

fn count() -> impl Strategy<Value = Count> {
    let modulo =
        (2..4u32, 0..2u32).prop_map(|(modulus, remainder)| Count::Modulo { modulus, remainder });
    prop_oneof![(1..4u32).prop_map(Count::AtLeast), modulo]
}

fn strings() -> impl Strategy<Value = Vec<Vec<Letter>>> {
    prop::collection::vec(prop::collection::vec(0..LETTERS as Letter, 0..10), 1..700)
}

/// Whether `string` is a gap and an element, in turn, for the first so many elements.
fn ends_with_element(pattern: &Pattern, elements: usize, string: &[Letter]) -> bool {
    let Some(last) = elements.checked_sub(1) else {
        return string.is_empty();
    };
    let Some((&letter, rest)) = string.split_last() else {
        return false;
    };
    pattern.elements[last].contains(letter) && ends_with_gap(pattern, last, rest)
}

fn ends_with_gap(pattern: &Pattern, elements: usize, string: &[Letter]) -> bool {
    (0..=string.len()).any(|cut| {
        let is_skipped = |&letter: &Letter| pattern.lets_pass(pattern.gaps[elements], letter);
        string[cut..].iter().all(is_skipped) && ends_with_element(pattern, elements, &string[..cut])
    })
}

fn matches(pattern: &Pattern, string: &[Letter]) -> u32 {
    let elements = pattern.elements.len();
    if pattern.last_gap() != Gap::Anything {
        return ends_with_gap(pattern, elements, string).into();
    }
    (0..=string.len())
        .filter(|&end| ends_with_element(pattern, elements, &string[..end]))
        .count() as u32
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn planes_count_matches_and_screen_elements(pattern in pattern(), strings in strings()) {
        let grouped: Vec<(&[Letter], usize)> =
            strings.iter().map(|string| (&string[..], usize::from(string.len() == 3))).collect();
        let planes = Planes::new(&grouped, LETTERS, 2);
        let parts = planes.of_pattern(&pattern);
        let mut marks = Plane::new();
        parts.mark(&pattern.gaps, &mut marks);

        let mut histogram = planes.histogram(&marks);
        histogram.resize(2 * 10, 0);
        let mut expected = vec![0; 2 * 10];
        for &(string, group) in &grouped {
            expected[2 * matches(&pattern, string) as usize + group] += 1;
        }
        prop_assert_eq!(&histogram, &expected);

        let matching = [0, 1].map(|group| expected.iter().skip(2 + group).step_by(2).sum::<u32>());
        let prefixes = parts.prefixes(&pattern.gaps);
        let suffixes = parts.suffixes(&pattern.gaps);
        for (index, element) in parts.elements.iter().enumerate() {
            let gaps = [pattern.gaps[index], pattern.gaps[index + 1]];
            let spots = parts.between(&prefixes[index], gaps, &suffixes[index + 1]);
            let mut tallies = [[0; 4]; 2];
            planes.tally(&spots, None, element, &mut tallies);
            prop_assert_eq!(tallies.map(|tally| tally[0]), matching);
        }
    }

    #[test]
    fn the_automaton_of_a_tree_gives_its_verdicts(
        tests in [(pattern(), count()), (pattern(), count())],
        strings in strings(),
    ) {
        let leaf = |class| Tree::Leaf(Class::new(class));
        let tree = Tree::split(TestId(0), [leaf(0), Tree::split(TestId(1), [leaf(1), leaf(2)])]);
        let pool = tests.clone().map(|(pattern, count)| Test::Matches(pattern, count));
        let mut compiler = Compiler::new(&pool, &tree, LETTERS, LETTERS);
        let table = compiler.compile(&tree).unwrap();
        let column = |letter: &Letter| compiler.columns.iter().position(|column| column.contains(letter)).unwrap();
        for string in strings.iter().take(60) {
            let passes = tests.each_ref().map(|(pattern, count)| count.holds(matches(pattern, string)));
            let (pattern, count) = &tests[0];
            prop_assert_eq!(Matcher::new(pattern, *count, each_letter(LETTERS)).holds(string), passes[0]);
            let end = string.iter().fold(table.initial(), |state, letter| table.target(state, column(letter)));
            prop_assert_eq!(table.verdicts[end as usize].index(), if passes[0] { 1 + usize::from(passes[1]) } else { 0 });
        }
    }

    #[test]
    fn elimination_finds_a_planted_checksum(
        modulus in prop::sample::select(&[2u32, 3, 7][..]),
        base in 1..7u32,
        weights in prop::collection::vec(0..7u32, LETTERS - 2),
        strings in prop::collection::vec(prop::collection::vec(0..LETTERS as Letter, 12..30), 700),
    ) {
        let weights = vec![[0, 1].into_iter().chain(weights).map(|weight| weight % modulus).collect()];
        let planted = Checksum { modulus, base: (base % modulus).max(1), start: 0, weights, remainder: 1 };
        let (good, bad): (Vec<&[Letter]>, Vec<&[Letter]>) =
            strings.iter().map(Vec::as_slice).partition(|string| planted.holds(string));
        let found = checksum::find([&good, &bad], LETTERS, &gi_core::Budget::unlimited().start()).unwrap();
        let agrees = |found: &Checksum| {
            let same = strings.iter().filter(|string| found.holds(string) == planted.holds(string)).count();
            same == strings.len() || same == 0
        };
        prop_assert!(found.iter().any(agrees));
    }
}
