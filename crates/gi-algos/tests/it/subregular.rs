//! The strictly piecewise and tier-based learners, against their definitions.

use std::collections::BTreeSet;

use gi_algos::{
    Dfa, ForbiddenFactor, LearnError, Learner, Sample, SampleBuilder, StrictlyPiecewise, TierLocal,
};
use gi_core::internal::random;
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;
use rand::RngExt;

fn positives(sample: &Sample) -> Vec<String> {
    sample
        .positives()
        .map(|word| sample.alphabet().spell(word))
        .collect()
}

fn short_words(dfa: &Dfa) -> Vec<String> {
    let all = Dfa::universal(dfa.alphabet().clone());
    all.words()
        .take_while(|word| word.len() <= 6)
        .map(|word| dfa.alphabet().spell(&word))
        .collect()
}

fn subsequences(word: &str, k: usize) -> BTreeSet<String> {
    let pick = |mask: u32| {
        word.char_indices()
            .filter(|(at, _)| mask >> at & 1 == 1)
            .map(|pair| pair.1)
            .collect()
    };
    (0..1u32 << word.len())
        .filter(|mask| mask.count_ones() as usize <= k)
        .map(pick)
        .collect()
}

/// The factors of k characters on the tier, with k − 1 marks at the start and one at the end.
fn factors(word: &str, tier: &str, k: usize) -> BTreeSet<String> {
    let marked = "^".repeat(k - 1) + &word.replace(|symbol| !tier.contains(symbol), "") + "$";
    (0..=marked.len() - k)
        .map(|at| marked[at..at + k].to_owned())
        .collect()
}

fn compact(factor: ForbiddenFactor) -> String {
    factor.to_string().replace(' ', "")
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn strictly_piecewise_allows_the_subsequences_seen(sample in sample(3, 8, 7), k in 1..5usize) {
        let learned = StrictlyPiecewise::new().k(k).learn(&sample).unwrap();
        let seen: BTreeSet<_> = positives(&sample).iter().flat_map(|word| subsequences(word, k)).collect();
        let forbidden: BTreeSet<_> = learned.report.unwrap().iter().map(|word| word.concat()).collect();
        for word in short_words(&learned.model) {
            let parts = subsequences(&word, k);
            prop_assert_eq!(learned.model.accepts_str(&word), parts.is_subset(&seen), "{}", word);
            let is_minimal = Vec::from_iter(parts.difference(&seen)) == [&word];
            prop_assert_eq!(forbidden.contains(&word), is_minimal, "{}", word);
        }
        prop_assert_eq!(learned.model.minimize(), learned.model);
    }

    #[test]
    fn tier_local_allows_the_factors_seen(
        sample in sample(3, 10, 7),
        given in proptest::option::of("a?b?c?"),
        k in 1..5usize,
    ) {
        let learner = given.iter().fold(TierLocal::new().k(k), |learner, tier| learner.tier(tier.chars()));
        let learned = learner.learn(&sample).unwrap();
        let grammar = learned.report.unwrap();
        let tier = given.unwrap_or_else(|| learned.model.alphabet().spell(grammar.tier()));
        let seen: BTreeSet<_> = positives(&sample).iter().flat_map(|word| factors(word, &tier, k)).collect();
        let forbidden = Vec::from_iter(grammar.forbidden().map(compact));
        for word in short_words(&learned.model) {
            let is_allowed = factors(&word, &tier, k).is_subset(&seen);
            prop_assert_eq!(learned.model.accepts_str(&word), is_allowed, "{}", word);
            let marked = format!("^{}$", word.replace(|symbol| !tier.contains(symbol), ""));
            prop_assert_eq!(forbidden.iter().any(|factor| marked.contains(factor)), !is_allowed, "{}", word);
        }
        for factor in &forbidden {
            prop_assert_eq!(forbidden.iter().filter(|other| factor.contains(*other)).count(), 1, "{}", factor);
        }
        prop_assert_eq!(learned.model.minimize(), learned.model);
    }
}

/// 1,000 random strings of letters whose projection on `tier` has none of the `forbidden` factors.
fn drawn(tier: &str, forbidden: &[&str], seed: u64) -> Sample {
    let mut rng = random::stream(seed, 0);
    let draw =
        || String::from_iter((0..rng.random_range(15..30)).map(|_| rng.random_range('a'..='z')));
    let is_legal = |word: &String| {
        let marked = format!("^{}$", word.replace(|symbol| !tier.contains(symbol), ""));
        !forbidden.iter().any(|factor| marked.contains(factor))
    };
    Sample::from_strs(std::iter::repeat_with(draw).filter(is_legal).take(1000), []).unwrap()
}

#[test]
fn the_tier_is_found_in_a_finite_sample() {
    let languages: [(&str, &[&str], usize); 5] = [
        ("aeiou", &["ae", "oo"], 2),
        ("lu", &["^u", "ll", "l$", "uu"], 2),
        ("xyz", &["x$"], 2),
        ("abc", &["aba", "ccc"], 3),
        ("", &[], 2),
    ];
    for (tier, forbidden, k) in languages {
        for seed in 0..3 {
            let learned = TierLocal::new()
                .k(k)
                .learn(&drawn(tier, forbidden, seed))
                .unwrap();
            let grammar = learned.report.unwrap();
            assert_eq!(
                learned.model.alphabet().spell(grammar.tier()),
                tier,
                "seed {seed}"
            );
            assert_eq!(
                Vec::from_iter(grammar.forbidden().map(compact)),
                forbidden,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn an_exponential_automaton_is_refused() {
    // Each of 20 symbols comes at most once, in any order, which takes 2²⁰ states.
    let forward = String::from_iter('a'..='t');
    let sample = Sample::from_strs([forward.chars().rev().collect(), forward], []).unwrap();
    let error = StrictlyPiecewise::new().learn(&sample).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the strictly piecewise automaton exceeds the limit of 65536 states"
    );
}

#[test]
fn a_very_wide_alphabet_needs_a_given_tier() {
    let mut builder = SampleBuilder::new();
    builder.push(0..2000, true).unwrap();
    let sample = builder.build();
    assert!(matches!(
        TierLocal::new().learn(&sample),
        Err(LearnError::TooLarge(_))
    ));
    assert_eq!(
        TierLocal::new()
            .tier([7, 9])
            .learn(&sample)
            .unwrap()
            .model
            .state_count(),
        3
    );
}
