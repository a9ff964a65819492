//! The learner of short regular expressions.

use gi_algos::{Learner, Model, Sample, ShortRegex};
use gi_core::strategies::seeded;
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORDS: &[&str] = &[
    "disk",
    "almost",
    "full",
    "on",
    "the",
    "server",
    "connection",
    "was",
    "lost",
    "retrying",
    "in",
    "a",
    "moment",
    "cache",
    "warmed",
    "up",
    "queue",
    "worker",
    "started",
    "timeout",
];

/// Strings from a template: `9` is a digit, `f` a hexadecimal one, `A` a capital, `N` a number below
/// 256, `w` a word and `s` a sentence. A `|` parts templates, which take turns.
fn strings(templates: &str, count: usize) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut fill = |character: char| match character {
        '9' => random.random_range(0..10).to_string(),
        'f' => format!("{:x}", random.random_range(0..16)),
        'A' => random.random_range('A'..='Z').to_string(),
        'N' => random.random_range(0..256).to_string(),
        'w' => (*WORDS.choose(&mut random).unwrap()).to_owned(),
        's' => {
            let length = random.random_range(2..8);
            Vec::from_iter(WORDS.sample(&mut random, length).copied()).join(" ")
        }
        other => other.to_string(),
    };
    let templates = templates.split('|').cycle().take(count);
    templates
        .map(|template| template.chars().map(&mut fill).collect())
        .collect()
}

fn learn(positives: &[String], negatives: &[&str]) -> (String, Vec<usize>) {
    let positives = positives.iter().map(String::as_str);
    let sample = Sample::from_strs(positives, negatives.iter().copied()).unwrap();
    let learned = ShortRegex::new().learn(&sample).unwrap();
    (learned.model.regex().to_string(), learned.report.outliers)
}

#[test]
fn formats_give_the_usual_expressions() {
    for (template, usual) in [
        ("9999-99-99", "[0-9]{4}-[0-9]{2}-[0-9]{2}"),
        ("N.N.N.N", r"[0-9]{1,3}(\.[0-9]{1,3}){3}"),
        ("0xffff", "0x[0-9a-f]{4}"),
        ("#ffffff", "#[0-9a-f]{6}"),
        ("ID-AA9999", "ID-[A-Z]{2}[0-9]{4}"),
        ("99999|99999-9999", "[0-9]{5}(-[0-9]{4})?"),
        ("/w|/w/w|/w/w/w", "(/[a-z]+)+"),
        ("w.jpg|w.png", r"[a-z]+\.(jpg|png)"),
        ("99/99|AAA-9", "([0-9]{2}/[0-9]{2}|[A-Z]{3}-[0-9])"),
        (
            "99:99 DEBUG s|99:99 ERROR s",
            "[0-9]{2}:[0-9]{2} (DEBUG|INFO|WARN|ERROR) [ -~]+",
        ),
    ] {
        assert_eq!(
            learn(&strings(template, 25), &[]),
            (format!("^{usual}$"), vec![])
        );
    }
}

#[test]
fn outliers_are_named_in_small_samples_and_in_large_ones() {
    for count in [25, 5000] {
        let mut dates = strings("9999-99-99", count);
        dates.insert(7, "N/A".into());
        assert_eq!(
            learn(&dates, &[]),
            ("^[0-9]{4}-[0-9]{2}-[0-9]{2}$".into(), vec![7])
        );
        let sample = Sample::from_strs(dates, []).unwrap();
        let learned = ShortRegex::new()
            .keep_outliers(true)
            .learn(&sample)
            .unwrap();
        assert!(learned.model.as_nfa().is_consistent_with(&sample));
    }
}

#[test]
fn a_negative_narrows_a_number_to_its_usual_range() {
    let months =
        Vec::from_iter((0..25).map(|step| format!("{}-{:02}", 1990 + step, 2 + step % 10)));
    assert_eq!(
        learn(&months, &["2001-13", "1999-00"]).0,
        "^[0-9]{4}-(0[1-9]|1[012])$"
    );
}

#[test]
fn a_language_without_fields_gets_its_loops() {
    let repeats = ["ab", "abab", "ababab"].map(String::from);
    assert_eq!(learn(&repeats, &[]).0, "^(ab)+$");
}

#[test]
fn letters_of_other_scripts_make_classes() {
    let sample = Sample::from_strs(["Иван-1", "Олег-2", "Анна-3", "Мария-4", "Ян-5"], []).unwrap();
    let model = ShortRegex::new().learn(&sample).unwrap().model;
    assert!(model.accepts_str("Юлия-9") && !model.accepts_str("Julia-9"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn labels_hold_but_for_named_outliers_and_saving_changes_nothing(
        rows in prop::collection::btree_map(r"[ab]{0,3}[-. /\[]?[0-2A]{0,2}(, [a-cé]{1,3}){0,2}", prop::bool::weighted(0.8), 0..30),
    ) {
        let with = |label| rows.iter().filter(move |row| *row.1 == label).map(|row| row.0);
        let sample = Sample::from_strs(with(true), with(false)).unwrap();
        let learned = ShortRegex::new().learn(&sample).unwrap();
        let text = learned.model.regex().to_string();
        let verdicts = learned.model.as_nfa().classify(&sample);
        for (index, (row, verdict)) in sample.rows().zip(verdicts).enumerate() {
            let is_named = learned.report.outliers.contains(&index);
            prop_assert_eq!(verdict, row.label == Some(&true) && !is_named, "{}", text);
        }
        prop_assert!(10 * learned.report.outliers.len() <= sample.len());
        let loaded = Model::from_json(&Model::from(learned.model).to_json()).unwrap();
        prop_assert!(matches!(&loaded, Model::Regex(loaded) if loaded.regex().to_string() == text), "{}", text);
    }
}
