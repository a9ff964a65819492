//! Long strings over wide alphabets: patterns, networks, and the search that draws on them.

use gi_algos::{
    Alphabet, Budget, Dfa, Learner, Method, Noise, Patterns, Recurrent, Remedy, Sample,
    SampleBuilder, Search, Stop, Support,
};
use gi_core::internal::random;
use rand::RngExt;

const LETTERS: &str = "abcdefghijklmnopqrstuvwx";

/// Random strings of 20 to 30 symbols, as many in each of the `classes` as in any other.
fn strings(
    symbols: &str,
    count: usize,
    seed: u64,
    classes: usize,
    class: impl Fn(&str) -> usize,
) -> Vec<(String, usize)> {
    let symbols: Vec<char> = symbols.chars().collect();
    let mut rng = random::stream(seed, 0);
    let mut draw = || {
        let length = rng.random_range(20..=30);
        String::from_iter((0..length).map(|_| symbols[rng.random_range(0..symbols.len())]))
    };
    let mut of_class = |wanted| {
        std::iter::repeat_with(&mut draw)
            .find(|word| class(word) == wanted)
            .unwrap()
    };
    (0..count)
        .map(|index| (of_class(index % classes), index % classes))
        .collect()
}

fn labelled<L>(rows: impl IntoIterator<Item = (String, L)>) -> Sample<L> {
    let mut builder = SampleBuilder::new();
    for (word, label) in rows {
        builder.push(word.chars(), label).unwrap();
    }
    builder.build()
}

fn sample(symbols: &str, count: usize, seed: u64, accepts: impl Fn(&str) -> bool) -> Sample {
    let rows = strings(symbols, count, seed, 2, |word| accepts(word).into());
    labelled(rows.into_iter().map(|(word, class)| (word, class == 1)))
}

fn accuracy(dfa: &Dfa, symbols: &str, accepts: impl Fn(&str) -> bool) -> f64 {
    dfa.score(&sample(symbols, 1000, 99, accepts))
        .accuracy()
        .unwrap()
}

/// Inside quotes, a backslash escapes the next symbol.
fn closes_quotes(word: &str) -> bool {
    let step = |state, symbol| match (state, symbol) {
        (0, '"') | (2, _) => 1,
        (1, '"') => 0,
        (1, '\\') => 2,
        _ => state,
    };
    word.chars().fold(0, step) == 0
}

const QUOTING: &str = "abcdef\"\\";

#[test]
fn the_default_learns_how_a_long_string_starts() {
    let found = Search::new()
        .learn(&sample(LETTERS, 1000, 1, |word| word.starts_with('a')))
        .unwrap();
    assert_eq!(
        (found.model.state_count(), found.report.method),
        (2, Method::Patterns)
    );
    assert!(found.report.explains_sample() && found.report.doubt().is_none());
    assert_eq!(
        accuracy(&found.model, LETTERS, |word| word.starts_with('a')),
        1.0
    );
}

#[test]
fn a_network_and_the_default_learn_that_quotes_are_closed() {
    let train = sample(QUOTING, 1000, 1, closes_quotes);
    let extracted = Recurrent::new().learn(&train).unwrap();
    assert_eq!(
        (extracted.model.state_count(), extracted.report.support),
        (3, Support::Explained)
    );
    assert_eq!(accuracy(&extracted.model, QUOTING, closes_quotes), 1.0);
    assert_eq!(Search::new().learn(&train).unwrap().model, extracted.model);
}

#[test]
fn patterns_find_each_kind_of_rule_and_say_it() {
    let on_tier = |word: &str| {
        String::from_iter(word.chars().filter(|symbol| "abcd".contains(*symbol))).contains("ab")
    };
    let digits = "0123456789";
    type Language<'a> = &'a dyn Fn(&str) -> bool;
    let cases: [(&str, Language<'_>, &str); 6] = [
        (
            LETTERS,
            &|word| word.contains("ab"),
            "accept if it has <a b>",
        ),
        (
            LETTERS,
            &|word| {
                word.split_once('a')
                    .is_some_and(|parts| parts.1.contains('b'))
            },
            "accept if it has <a ... b>",
        ),
        (
            "abcdefghijkl",
            &on_tier,
            "accept if it has <a ~ b> on the tier [a-d]",
        ),
        (
            LETTERS,
            &|word| word.chars().nth_back(2) == Some('x'),
            "accept if it has <x ? ? $>",
        ),
        (
            "abcdef",
            &|word| word.matches('a').count() % 3 == 1,
            "accept if it has <a> 1 times modulo 3",
        ),
        (
            digits,
            &|word| word.parse::<u128>().unwrap() % 7 == 0,
            "accept if it comes to 0 modulo 7",
        ),
    ];
    for (symbols, accepts, rule) in cases {
        let found = Patterns::new()
            .learn(&sample(symbols, 600, 1, accepts))
            .unwrap();
        let rules = found.report.rules.to_string();
        assert!(
            rules.starts_with(rule) && rules.lines().count() == 2,
            "{rules}"
        );
        assert_eq!(accuracy(&found.model, symbols, accepts), 1.0, "{rules}");
    }
}

#[test]
fn rules_are_as_strict_as_the_strings_show() {
    // No negative string has even three, so labels alone would settle for a shorter run.
    let rows = strings(LETTERS, 600, 1, 1, |word| word.contains("aaa").into())
        .into_iter()
        .enumerate();
    let planted = rows.map(|(index, (mut word, _))| {
        let is_positive = index % 2 == 0;
        if is_positive {
            word.insert_str(index % 19, "aaaaa");
        }
        (word, is_positive)
    });
    let dfa = Search::new().learn(&labelled(planted)).unwrap().model;
    assert!(dfa.accepts_str("bcdefgaaaaahijklmnopq") && !dfa.accepts_str("bcdefgaaaahijklmnopqr"));
}

#[test]
fn wrong_labels_are_named_if_allowed_and_memorised_if_not() {
    let mut rows = 0..;
    let noisy = sample(QUOTING, 600, 1, closes_quotes)
        .map_labels(|label| Some(label? ^ (rows.next()? % 50 == 7)));
    let flipped = Vec::from_iter((7..600).step_by(50));
    let search = || Search::new().budget(Budget::steps(100_000_000));

    let lenient = search().noise(Noise::Share(0.05)).learn(&noisy).unwrap();
    assert_eq!(
        (lenient.model.state_count(), &lenient.report.mislabelled),
        (3, &flipped)
    );

    let strict = search().learn(&noisy).unwrap();
    assert!(
        strict.model.is_consistent_with(&noisy)
            && accuracy(&strict.model, QUOTING, closes_quotes) > 0.99
    );
    assert_eq!(strict.report.memorised, flipped);
    assert!(
        strict
            .report
            .doubt()
            .unwrap()
            .remedies
            .contains(&Remedy::AllowNoise)
    );
}

#[test]
fn strings_in_several_classes_get_the_same() {
    let class = |word: &str| {
        word.chars()
            .rev()
            .find_map(|symbol| "abc".find(symbol))
            .unwrap_or(0)
    };
    let mut rows = strings(LETTERS, 600, 1, 3, class);
    rows[10].1 = 0;
    let train = labelled(rows);
    let search = Search::new()
        .noise(Noise::Errors(5))
        .classes()
        .learn(&train)
        .unwrap();
    assert_eq!(
        (search.model.state_count(), search.report.mislabelled),
        (3, vec![10])
    );
    let ruled = Patterns::new().classes().learn(&train).unwrap().model;
    let extracted = Recurrent::new().classes().learn(&train).unwrap().model;
    for (word, class) in strings(LETTERS, 300, 2, 3, class) {
        for machine in [&search.model, &ruled, &extracted] {
            assert_eq!(
                machine.output_after(word.chars()),
                Some(&*class.to_string())
            );
        }
    }
}

#[test]
fn random_labels_are_called_a_guess_and_noise_is_not_advised() {
    let rows = strings("abcd", 200, 1, 1, |_| 0).into_iter().enumerate();
    let coins = labelled(rows.map(|(index, (word, _))| (word, index % 2 == 0)));
    let found = Search::new().learn(&coins).unwrap();
    assert!(found.model.is_consistent_with(&coins) && found.stop.is_finished());
    let doubt = found.report.doubt().unwrap();
    assert_eq!(
        (doubt.support, &doubt.remedies[..]),
        (
            Support::Guess,
            &[Remedy::MoreStrings, Remedy::ShorterStrings][..]
        )
    );
    assert_eq!(
        Patterns::new().learn(&coins).unwrap().report.support,
        Support::Guess
    );
}

#[test]
fn threads_and_row_order_change_nothing_and_every_cut_is_consistent() {
    let train = sample(QUOTING, 400, 3, |word| {
        closes_quotes(word) && !word.contains("ab")
    });
    let mut reversed = Sample::new(train.alphabet().clone());
    train
        .rows()
        .rev()
        .for_each(|row| reversed.push(row.word, row.label.copied()).unwrap());
    for steps in [0, 3_000_000, 40_000_000] {
        let on = |threads, sample| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                let search = Search::new()
                    .budget(Budget::steps(steps))
                    .learn(sample)
                    .unwrap();
                assert!(search.model.is_consistent_with(sample));
                let extracted = Recurrent::new()
                    .budget(Budget::steps(steps))
                    .learn(sample)
                    .unwrap()
                    .model;
                let rules = Patterns::new()
                    .budget(Budget::steps(steps))
                    .learn(sample)
                    .unwrap()
                    .report
                    .rules;
                (search.model, search.report.steps, extracted, rules)
            })
        };
        assert_eq!(on(1, &train), on(3, &reversed));
    }
}

#[test]
fn odd_samples_give_a_model_or_a_clear_error() {
    let long = "ab".repeat(5000);
    let samples = [
        Sample::default(),
        Sample::from_strs([""], []).unwrap(),
        Sample::from_strs([], ["a"]).unwrap(),
        Sample::from_strs(["a", "a"], ["a", ""]).unwrap(),
        Sample::from_strs([&long[..]; 1], [&long[1..]]).unwrap(),
    ];
    for sample in &samples {
        assert_eq!(Patterns::new().learn(sample).unwrap().stop, Stop::Finished);
        assert_eq!(Recurrent::new().learn(sample).unwrap().stop, Stop::Finished);
    }
    let wide = Sample::new(Alphabet::new(0..5000));
    assert!(
        Patterns::new()
            .learn(&wide)
            .unwrap_err()
            .to_string()
            .contains("4096 symbols")
    );
    assert!(Recurrent::new().states(65).learn(&samples[1]).is_err());
}

#[test]
fn rare_symbols_of_a_wide_alphabet_act_as_one() {
    let mut rng = random::stream(1, 0);
    let mut builder = SampleBuilder::new();
    for row in 0..600 {
        let mut word: Vec<u32> = (0..20).map(|_| rng.random_range(1..1000)).collect();
        if row % 2 == 0 {
            word[row % 19] = 0;
        }
        builder.push(word, row % 2 == 0).unwrap();
    }
    let dfa = Search::new().learn(&builder.build()).unwrap().model;
    assert_eq!(
        (
            dfa.state_count(),
            dfa.accepts([5, 0, 7]),
            dfa.accepts([5, 7])
        ),
        (2, true, false)
    );
}
