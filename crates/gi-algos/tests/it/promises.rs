//! What the learners of acceptors promise: one table, and one test for each promise.

use std::error::Error;
use std::time::Duration;

use gi_algos::gi_lattice::{Kernel, Lattice};
use gi_algos::identify::GoldEnumeration;
use gi_algos::{
    Brig, Budget, CancelToken, Dfa, Ecgi, Edsm, Exact, Gig, KReversible, KTails, KTestable,
    Learner, Mggi, Model, Nfa, Rig, Rpni, Rpni2, RpniSuppression, Sample, SampleBuilder, Search,
    SemiIncremental, ShortRegex, Stop, StrictlyPiecewise, TierLocal, Trakhtenbrot,
};
use gi_core::format::SampleReader;
use gi_core::strategies::{dfa, sample, seeded};
use proptest::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Promise {
    AcceptsPositives,
    /// It reads the negatives, so it also refuses a contradiction.
    RejectsNegatives,
    /// It keeps those two even when the budget cuts the run short.
    AnyTime,
    IgnoresOrder,
    Deterministic,
    InLatticeOfMca,
    /// From a characteristic sample it learns the target.
    Identifies,
    /// It refuses no sample for its size, and takes near-linear time on an easy one.
    Scales,
    /// Its model reads the characters of a string, with a blank between longer symbols.
    ReadsText,
}

use Promise::*;

type Outcome = Result<(Nfa, Stop), Box<dyn Error>>;

struct Case {
    name: &'static str,
    learn: fn(&Sample, Budget) -> Outcome,
    promises: &'static [Promise],
}

macro_rules! cases {
    ($($learner:expr => [$($promise:ident),*],)*) => {
        &[$(Case {
            name: stringify!($learner),
            learn: |sample, budget| {
                let learned = $learner.budget(budget).learn(sample)?;
                Ok((learned.model.into(), learned.stop))
            },
            promises: &[$($promise),*],
        }),*]
    };
}

fn small_brig() -> Brig {
    Brig::new().width(2).proportion(0.05)
}

fn small_gig() -> Gig {
    Gig::new().population(10).evaluations(100)
}

const CASES: &[Case] = cases! {
    Rpni::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, InLatticeOfMca, Identifies, Scales],
    Rpni2::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, InLatticeOfMca, Identifies, Scales],
    Edsm::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, Scales],
    Search::new() => [AcceptsPositives, RejectsNegatives, AnyTime, Deterministic, Scales],
    Exact::new() => [AcceptsPositives, RejectsNegatives, AnyTime, Deterministic],
    Trakhtenbrot::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, Scales],
    RpniSuppression::new() => [RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, Scales],
    GoldEnumeration::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic],
    Rig::new() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, InLatticeOfMca, Identifies],
    small_brig() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, InLatticeOfMca],
    small_gig() => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic, InLatticeOfMca],
    small_brig().deterministic(false) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, InLatticeOfMca],
    small_gig().deterministic(false) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, InLatticeOfMca],
    SemiIncremental::new(Rig::new()) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder],
    SemiIncremental::new(small_brig()) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic],
    SemiIncremental::new(small_gig()) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, Deterministic],
    KTestable::new() => [AcceptsPositives, IgnoresOrder, Deterministic, InLatticeOfMca, Scales],
    KReversible::new() => [AcceptsPositives, AnyTime, IgnoresOrder, Deterministic, InLatticeOfMca, Scales],
    StrictlyPiecewise::new() => [AcceptsPositives, AnyTime, IgnoresOrder, Deterministic],
    TierLocal::new() => [AcceptsPositives, AnyTime, IgnoresOrder, Deterministic],
    KTails::new() => [AcceptsPositives, IgnoresOrder, InLatticeOfMca, Scales],
    Mggi::new() => [AcceptsPositives, AnyTime, IgnoresOrder, InLatticeOfMca, Scales],
    ShortRegex::new().keep_outliers(true) => [AcceptsPositives, RejectsNegatives, AnyTime, IgnoresOrder, ReadsText],
    Ecgi::new() => [AcceptsPositives, AnyTime],
};

fn cases(promise: Promise) -> impl Iterator<Item = &'static Case> {
    CASES
        .iter()
        .filter(move |case| case.promises.contains(&promise))
}

impl Case {
    fn model(&self, sample: &Sample) -> Nfa {
        (self.learn)(sample, Budget::unlimited())
            .unwrap_or_else(|error| panic!("{}: {error}", self.name))
            .0
    }

    #[track_caller]
    fn assert_fits(&self, model: &Nfa, sample: &Sample) {
        let text = self
            .promises
            .contains(&ReadsText)
            .then(|| sample.clone().spelled().unwrap());
        let sample = text.as_ref().unwrap_or(sample);
        for (row, accepted) in sample.rows().zip(model.classify(sample)) {
            let promise = if accepted {
                RejectsNegatives
            } else {
                AcceptsPositives
            };
            assert!(
                row.label != Some(&!accepted) || !self.promises.contains(&promise),
                "{}: {row:?}",
                self.name
            );
        }
        assert!(
            model.is_deterministic() || !self.promises.contains(&Deterministic),
            "{}",
            self.name
        );
    }
}

fn read(text: &str) -> Sample {
    SampleReader::new().read(text).unwrap().sample
}

/// Small enough for the exponential learners.
fn small_sample() -> impl Strategy<Value = Sample> {
    sample(2, 9, 4).prop_filter("too large", |sample| {
        Lattice::mca(sample).state_count() <= 11
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn models_fit_the_sample_and_lie_in_its_lattice(sample in small_sample()) {
        for case in CASES {
            let model = case.model(&sample);
            case.assert_fits(&model, &sample);
            if case.promises.contains(&InLatticeOfMca) {
                let witness = Lattice::mca(&sample).partition_of(&model, &Budget::unlimited());
                prop_assert!(witness.unwrap().is_some(), "{}", case.name);
            }
        }
    }

    #[test]
    fn the_model_fits_wherever_the_run_is_cut(sample in sample(3, 12, 5), steps in 0..40u64, scale in 0..3u32) {
        for case in cases(AnyTime) {
            let budget = Budget::steps(steps * 50u64.pow(scale));
            case.assert_fits(&(case.learn)(&sample, budget).unwrap().0, &sample);
        }
    }

    #[test]
    fn order_and_repeats_do_not_matter(small in small_sample(), large in sample(6, 20, 4)) {
        for case in cases(IgnoresOrder) {
            let sample = if case.promises.contains(&Scales) { &large } else { &small };
            let mut other = Sample::new(sample.alphabet().clone());
            sample.rows().rev().chain(sample.rows().take(3)).for_each(|row| other.push(row.word, row.label.copied()).unwrap());
            prop_assert_eq!(case.model(sample), case.model(&other), "{}", case.name);
        }
    }

    /// Theorems 3.1 and 3.3.
    #[test]
    fn a_characteristic_sample_and_any_more_give_the_target(target in dfa(6, 2), more in sample(2, 4, 6)) {
        let kernel = Kernel::new(&target);
        let mut sample = kernel.characteristic_sample(&Budget::unlimited()).unwrap();
        for _ in 0..2 {
            let is_small = Lattice::mca(&sample).state_count() <= 12;
            for case in cases(Identifies).filter(|case| is_small || case.promises.contains(&Scales)) {
                prop_assert!(case.model(&sample).is_isomorphic(kernel.automaton().as_nfa()), "{}", case.name);
            }
            more.rows().for_each(|row| sample.push(row.word, target.accepts_symbols(row.word)).unwrap());
        }
    }
}

#[test]
fn the_smallest_samples() {
    for (text, words) in [("0 0\n", 0), ("-\n", 0), ("+\n", 1)] {
        for case in CASES {
            let dfa = case.model(&read(text)).determinize().unwrap();
            assert_eq!(
                (dfa.words().take(2).count(), dfa.accepts_str("")),
                (words, words == 1),
                "{} {text:?}",
                case.name
            );
        }
    }
}

#[test]
fn the_empty_string_is_an_example() {
    for case in CASES {
        let model = case.model(&read("2 1\n1 0\n0 1 a\n"));
        assert!(
            model.accepts_str("") && !model.accepts_str("a"),
            "{}",
            case.name
        );
    }
}

#[test]
fn unlabelled_rows_are_not_trained_on() {
    for case in CASES {
        let model = case.model(&read("+ a\n? a a z\n- a a\n"));
        assert_eq!(model, case.model(&read("+ a\n- a a\n")), "{}", case.name);
        assert!(!model.accepts_str("az"), "{}", case.name);
    }
}

#[test]
fn negatives_are_ignored_or_else_checked_for_contradictions() {
    let sample = read("a\t1\nab\t1\n\n\n\n\n\nz\t0\nab\t0\n");
    for case in CASES {
        if case.promises.contains(&RejectsNegatives) {
            let message = (case.learn)(&sample, Budget::unlimited())
                .unwrap_err()
                .to_string();
            assert_eq!(
                message, "line 2 and line 9 give the string \"ab\" different labels",
                "{}",
                case.name
            );
        } else {
            assert_eq!(
                case.model(&sample),
                case.model(&read("a\nab\n")),
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn awkward_symbols_stay_distinct() {
    let mut builder = SampleBuilder::new();
    for (index, name) in ["<Tab>", "x\"y", "z\\", "007", "7", "é", "a b"]
        .into_iter()
        .enumerate()
    {
        builder.push([name], index % 2 == 0).unwrap();
    }
    let sample = builder.build();
    for case in CASES {
        let saved = Model::parse(&Model::from(case.model(&sample)).to_json()).unwrap();
        // A regular expression reads the characters of the symbols.
        let spelled = sample.clone().spelled().unwrap();
        let is_spelled = saved.alphabet().is_single_chars();
        let sample = if is_spelled { &spelled } else { &sample };
        assert!(saved.as_nfa().is_consistent_with(sample), "{}", case.name);
    }
}

#[test]
fn a_spent_budget_gives_a_model_and_the_reason() {
    let (sample, token) = (read("+ a a\n- a\n"), CancelToken::new());
    token.cancel();
    let budgets = [
        (Budget::time(Duration::ZERO), Stop::TimeLimit),
        (Budget::unlimited().with_cancel(token), Stop::Cancelled),
    ];
    for (case, (budget, reason)) in CASES
        .iter()
        .flat_map(|case| budgets.clone().map(|budget| (case, budget)))
    {
        let (model, stop) = (case.learn)(&sample, budget).unwrap();
        assert_eq!(stop, reason, "{}", case.name);
        if case.promises.contains(&AnyTime) {
            assert!(
                model.is_isomorphic(Dfa::prefix_tree(&sample).as_nfa()),
                "{}",
                case.name
            );
        }
    }
}

/// Those that scale must finish. The others may stop at a limit on steps, or name another limit.
fn assert_finished_or_refused(sample: &Sample) {
    for case in CASES {
        let scales = case.promises.contains(&Scales);
        match (case.learn)(
            sample,
            if scales {
                Budget::unlimited()
            } else {
                Budget::steps(1000)
            },
        ) {
            Ok((model, stop)) => {
                assert!(!scales || stop.is_finished(), "{}", case.name);
                case.assert_fits(&model, sample);
            }
            Err(error) => {
                assert!(
                    !scales && error.to_string().contains("exceeds the limit"),
                    "{}: {error}",
                    case.name
                )
            }
        }
    }
}

#[test]
fn a_million_symbols_need_no_stack() {
    let work = || {
        assert_finished_or_refused(
            &Sample::from_strs(["ab".repeat(500_000)], ["b".into()]).unwrap(),
        )
    };
    std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn fifty_thousand_symbols_take_linear_work() {
    let mut builder = SampleBuilder::new();
    (0..50_000).for_each(|i| builder.push([format!("x{i}"), "y".into()], true).unwrap());
    builder.push(["y"], false).unwrap();
    let sample = builder.build();
    assert_finished_or_refused(&sample);
    for learned in [
        Rpni::new().learn(&sample).unwrap(),
        Edsm::new().learn(&sample).unwrap(),
    ] {
        assert!(
            learned.model.state_count() <= 3 && learned.report.attempts < 1_000_000,
            "{:?}",
            learned.report
        );
    }
}
