//! Thresholds, alarms and streams.

use std::fmt::Write;
use std::num::NonZeroUsize;

use gi_algos::anomaly::{Alarm, Monitor, Patience};
use gi_algos::any::{AnyLearner, Data, Options, Scores};
use gi_algos::gi_core::format::{ParseError, SampleReader};
use gi_algos::gi_core::{AnomalyScore, Windows};
use gi_algos::{Learner, Model, Pfa, Sample, SampleBuilder};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SCORE: AnomalyScore = AnomalyScore::Balanced;

/// Sessions of some rounds each. One event in `rare` is one that hardly ever comes again.
fn sessions(count: usize, rounds: usize, rare: f64, seed: u64) -> Vec<Vec<String>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut session = |_| {
        let mut events = vec!["open".to_owned()];
        for _ in 0..rng.random_range(1..=rounds) {
            let step = ["read", "read", "read", "write", "seek"][rng.random_range(0..5)];
            events.extend([step.to_owned(), "done".to_owned()]);
            if rng.random_bool(rare) {
                events.push(format!("odd{}", rng.random::<u32>()));
            }
        }
        events.push("close".to_owned());
        events
    };
    (0..count).map(&mut session).collect()
}

fn sample(traces: &[Vec<String>]) -> Sample {
    let mut builder = SampleBuilder::new();
    traces
        .iter()
        .for_each(|trace| builder.push(trace, true).unwrap());
    builder.build()
}

fn learner(algorithm: &str, false_alarms: f64) -> AnyLearner {
    algorithm.parse::<AnyLearner>().unwrap().options(Options {
        stochastic: algorithm != "alergia",
        false_alarms: Some(false_alarms),
        ..Options::default()
    })
}

fn learn(algorithm: &str, normal: &Sample, false_alarms: f64) -> Pfa {
    match learner(algorithm, false_alarms)
        .learn(normal)
        .unwrap()
        .model
    {
        Model::Pfa(pfa) => pfa,
        other => panic!("learned {other}"),
    }
}

fn share_flagged(pfa: &Pfa, sample: &Sample) -> f64 {
    let threshold = pfa.threshold(SCORE).unwrap();
    let scores = pfa.anomaly_scores(sample);
    scores.iter().filter(|&&score| score > threshold).count() as f64 / scores.len() as f64
}

#[test]
fn the_threshold_gives_the_rate_that_was_asked_for() {
    for (algorithm, traces, rare) in [
        ("alergia", 1000, 0.0),
        ("k-testable", 1000, 0.02),
        ("alergia", 60, 0.0),
    ] {
        let unseen = sample(&sessions(2000, 12, rare, 100));
        let flagged = |seed| {
            share_flagged(
                &learn(algorithm, &sample(&sessions(traces, 12, rare, seed)), 0.05),
                &unseen,
            )
        };
        let mean = (0..4).map(flagged).sum::<f64>() / 4.0;
        assert!(
            (0.015..0.07).contains(&mean),
            "{algorithm}, {traces}: {mean}"
        );
    }
}

#[test]
fn a_common_trace_raises_no_alarm_however_many_tie() {
    for copies in [3, 100, 100_000] {
        let mut builder = SampleBuilder::new();
        builder
            .push_counted("abc".chars(), true, 3 * copies + 1)
            .unwrap();
        builder.push_counted("ac".chars(), true, copies).unwrap();
        let normal = builder.build();
        let pfa = learn("alergia", &normal, 0.01);
        assert_eq!(share_flagged(&pfa, &normal), 0.0);
        assert_eq!(
            share_flagged(&pfa, &Sample::from_strs(["ax"], []).unwrap()),
            1.0
        );
    }
}

#[test]
fn the_order_of_the_rows_changes_no_threshold() {
    let mut traces = sessions(200, 5, 0.02, 0);
    let first = learn("alergia", &sample(&traces), 0.05);
    traces.reverse();
    assert_eq!(learn("alergia", &sample(&traces), 0.05), first);
}

#[test]
fn one_fault_shows_in_a_long_trace_and_unknown_events_do_not_tie() {
    let pfa = learn("alergia", &sample(&sessions(200, 100, 0.0, 0)), 0.01);
    let mut long = sessions(1, 2000, 0.0, 1).remove(0);
    assert!(long.len() > 500 && pfa.explain(&long).score() <= pfa.threshold(SCORE).unwrap());
    long.insert(301, "open".to_owned());
    assert!(pfa.explain(&long).score() > pfa.threshold(SCORE).unwrap());
    let once = pfa.explain(["open", "x", "read", "done", "close"]).score();
    assert!(pfa.explain(["open", "x", "x", "x", "close"]).score() > once);
}

/// A log in which ten traces at a time interleave.
fn interleaved(traces: &[Vec<String>]) -> String {
    let mut log = "id,event\n".to_owned();
    for group in Vec::from_iter(traces.iter().enumerate()).chunks(10) {
        for position in 0..group.iter().map(|(_, trace)| trace.len()).max().unwrap() {
            for (id, trace) in group.iter().filter(|(_, trace)| position < trace.len()) {
                writeln!(log, "{id},{}", trace[position]).unwrap();
            }
        }
    }
    log
}

#[test]
fn a_stream_raises_the_alarms_of_its_file_with_few_traces_open() {
    let normal = sample(&sessions(60, 3, 0.0, 0));
    let mut traces = sessions(300, 3, 0.05, 1);
    traces
        .iter_mut()
        .step_by(17)
        .for_each(|trace| trace.truncate(2));
    let log = interleaved(&traces);
    let windows = Windows {
        size: NonZeroUsize::new(4).unwrap(),
        stride: NonZeroUsize::new(3).unwrap(),
    };
    let patience = Patience {
        open_traces: NonZeroUsize::new(20),
        idle: None,
    };
    let places = |alarms: Vec<Alarm>| {
        let mut places =
            Vec::from_iter(alarms.into_iter().map(|alarm| (alarm.trace, alarm.window)));
        places.sort();
        places
    };
    for algorithm in ["alergia", "ecgi"] {
        let pfa = learn(algorithm, &normal, 0.02);
        for (&score, windows) in AnomalyScore::ALL
            .iter()
            .flat_map(|score| [(score, None), (score, Some(windows))])
        {
            let monitor = Monitor::new(&pfa, score, pfa.threshold(score).unwrap());
            let reader = SampleReader::new().windows(windows);
            let expected = places(monitor.alarms(&reader.read(&log).unwrap()));
            let mut raised = Vec::new();
            let stream = reader.open_live(log.as_bytes()).unwrap();
            let followed = monitor.follow(stream, patience, |alarm| {
                raised.push(alarm);
                Ok::<_, ParseError>(())
            });
            assert!(followed.unwrap().most_open < 25 && !expected.is_empty());
            assert_eq!(places(raised), expected, "{algorithm}, {score}");
        }
    }
}

#[test]
fn cross_validation_gives_auc_and_perplexity() {
    let normal = ["ab", "ac"].repeat(100);
    let data = Data::from(Sample::from_strs(normal, vec!["ba", "a", "abx"]).unwrap());
    let validation = learner("alergia", 0.01).cross_validate(&data, 4).unwrap();
    let Scores::Distribution {
        perplexity,
        alarms,
        saved,
        ..
    } = validation.scores
    else {
        panic!("scored as an acceptor");
    };
    // One bit for three events.
    assert!((perplexity.unwrap().log2() - 1.0 / 3.0).abs() < 0.01);
    assert_eq!(alarms.unwrap().auc, 1.0);
    assert_eq!(
        (saved.unwrap().false_alarms, saved.unwrap().detected),
        (Some(0.0), Some(1.0))
    );
    assert_eq!(validation.notices, []);
}
