//! What every learner from positive and negative strings promises.

use std::time::Duration;

use gi_algos::{
    Budget, CancelToken, Contradiction, Dfa, Edsm, Learner, Model, Rpni, Sample, SampleBuilder, Stop,
};
use gi_core::format::SampleReader;
use gi_core::strategies::{sample, seeded};
use proptest::prelude::*;

type Learn = fn(&Sample, Budget) -> Result<(Dfa, Stop), Contradiction>;

const LEARNERS: [Learn; 2] = [
    |sample, budget| Rpni::new().budget(budget).learn(sample).map(|learned| (learned.model, learned.stop)),
    |sample, budget| Edsm::new().budget(budget).learn(sample).map(|learned| (learned.model, learned.stop)),
];

fn models(sample: &Sample) -> [Dfa; 2] {
    LEARNERS.map(|learn| learn(sample, Budget::unlimited()).unwrap().0)
}

fn read(text: &str) -> Sample {
    SampleReader::new().read(text).unwrap().sample
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_model_is_consistent_wherever_the_run_is_cut(sample in sample(3, 30, 6), steps in 0..40u64) {
        for learn in LEARNERS {
            prop_assert!(learn(&sample, Budget::steps(steps)).unwrap().0.is_consistent_with(&sample));
        }
    }

    #[test]
    fn order_and_repeats_do_not_matter(sample in sample(6, 20, 4)) {
        let mut other = Sample::new(sample.alphabet().clone());
        sample.rows().rev().chain(sample.rows().take(3)).for_each(|row| other.push(row.word, row.label.copied()).unwrap());
        prop_assert_eq!(models(&sample), models(&other));
    }
}

#[test]
fn the_smallest_samples() {
    for (text, words) in [("0 0\n", 0), ("-\n", 0), ("+\n", 1), ("2 1\n1 0\n0 1 a\n", 1)] {
        for dfa in models(&read(text)) {
            assert_eq!((dfa.words().take(2).count(), dfa.accepts_str("")), (words, words == 1), "{text:?}");
        }
    }
}

#[test]
fn unlabelled_rows_are_not_trained_on() {
    assert_eq!(models(&read("+ a\n? a a z\n- a a\n")), models(&read("+ a\n- a a\n")));
}

#[test]
fn a_contradiction_names_the_string_and_both_lines() {
    let sample = read("a\t1\nab\t1\n\n\n\n\n\nb\t0\nab\t0\n");
    for learn in LEARNERS {
        let message = learn(&sample, Budget::unlimited()).unwrap_err().to_string();
        assert_eq!(message, "line 2 and line 9 give the string \"ab\" different labels");
    }
}

#[test]
fn a_spent_budget_gives_a_model_and_the_reason() {
    let (sample, token) = (read("+ a a\n- a\n"), CancelToken::new());
    token.cancel();
    for learn in LEARNERS {
        let tree = Dfa::prefix_tree(&sample);
        assert_eq!(learn(&sample, Budget::time(Duration::ZERO)), Ok((tree.clone(), Stop::TimeLimit)));
        assert_eq!(
            learn(&sample, Budget::unlimited().with_cancel(token.clone())),
            Ok((tree, Stop::Cancelled))
        );
    }
}

#[test]
fn a_million_symbols_need_no_stack() {
    let work = || {
        let sample = Sample::from_strs(["ab".repeat(500_000)], ["b".into()]).unwrap();
        for dfa in models(&sample) {
            assert!(Model::parse(&Model::from(dfa).to_json()).unwrap().as_nfa().is_consistent_with(&sample));
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn fifty_thousand_symbols_take_linear_work() {
    let mut builder = SampleBuilder::new();
    (0..50_000).for_each(|i| builder.push([format!("x{i}"), "y".into()], true).unwrap());
    builder.push(["y"], false).unwrap();
    let sample = builder.build();
    for learned in [Rpni::new().learn(&sample).unwrap(), Edsm::new().learn(&sample).unwrap()] {
        assert!(learned.model.is_consistent_with(&sample) && learned.model.state_count() <= 3);
        assert!(learned.report.attempts < 1_000_000, "{:?}", learned.report);
    }
}
