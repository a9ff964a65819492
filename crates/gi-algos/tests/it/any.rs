//! Any learner, data and model, chosen at run time.

use std::sync::{Arc, Mutex};

use gi_algos::any::{
    self, Algorithm, AnyLearner, Data, Error, Notice, OptionName, Options, Prediction, Scores,
};
use gi_algos::{Budget, Edsm, Learner, Noise, PrefixClosed, Sample, SampleBuilder, Traces};
use serde_json::json;

fn parity() -> Sample {
    Sample::from_strs(["", "aa", "aaaa"], ["a", "aaa"]).unwrap()
}

/// Runs of `a`, by their length modulo 3.
fn classes() -> Data {
    let mut sample = SampleBuilder::<String>::new();
    for length in 0..30 {
        sample
            .push("a".repeat(length).chars(), (length % 3).to_string())
            .unwrap();
    }
    sample.build().into()
}

fn traces() -> Data {
    let trace = |length| Vec::from_iter(["a/x", "a/y"].into_iter().cycle().take(length)).join(" ");
    Traces::from_strs((1..=12).map(trace)).unwrap().into()
}

#[test]
fn every_learner_runs_by_name_and_its_model_survives_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    for &algorithm in Algorithm::ALL {
        let data = match algorithm {
            Algorithm::Mealy => traces(),
            Algorithm::Moore => classes(),
            _ => parity().into(),
        };
        let learner: AnyLearner = algorithm.name().to_uppercase().parse().unwrap();
        let learned = learner
            .budget(Budget::steps(1_000_000))
            .learn(&data)
            .unwrap();
        let report = serde_json::to_value(&learned.report).unwrap();
        assert_eq!(report["algorithm"], algorithm.name());
        assert_eq!(report["states"], learned.model.state_count());

        any::save(&learned.model, &path).unwrap();
        let model = any::load(&path).unwrap();
        assert_eq!(
            any::compare(&model, &learned.model).unwrap(),
            None,
            "{algorithm}"
        );
        assert_eq!(
            any::predict(&model, &data.strings()).count(),
            data.strings().len()
        );
        assert!(any::score(&model, &data).unwrap().rates()[0].1.is_some());
    }
}

#[test]
fn the_default_learner_suits_the_data() {
    let positives = Sample::from_strs(["a"], []).unwrap();
    let chosen = [parity().into(), positives.into(), classes(), traces()]
        .map(|data| AnyLearner::new().algorithm_for(&data).name());
    assert_eq!(chosen, ["search", "k-testable", "search", "mealy"]);
}

#[test]
fn a_description_survives_json_and_a_misspelt_one_is_refused() {
    let options = Options {
        noise: Noise::Errors(2),
        ..Options::default()
    };
    let learner = AnyLearner::from(Algorithm::Search).options(options).seed(7);
    let saved = serde_json::to_value(&learner).unwrap();
    assert_eq!(saved["options"]["noise"], json!({"errors": 2}));
    let loaded: AnyLearner = serde_json::from_value(saved).unwrap();
    assert_eq!(format!("{loaded:?}"), format!("{learner:?}"));
    for misspelt in [json!({"algorithm": "rnpi"}), json!({"options": {"kk": 1}})] {
        assert!(serde_json::from_value::<AnyLearner>(misspelt).is_err());
    }
}

#[test]
fn options_and_data_that_a_learner_cannot_use_are_refused() {
    let rpni = AnyLearner::from(Algorithm::Rpni);
    assert!(matches!(
        rpni.learn(&traces()),
        Err(Error::WrongData { .. })
    ));
    let options = Options {
        alpha: Some(0.1),
        ..Options::default()
    };
    assert!(matches!(
        rpni.options(options).learn(&parity()),
        Err(Error::MisplacedOption {
            option: OptionName::Alpha,
            ..
        })
    ));
}

#[test]
fn notices_reach_the_listener_and_the_report() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&heard);
    let learner = AnyLearner::from(Algorithm::Ecgi)
        .options(Options {
            k: Some(2),
            ..Options::default()
        })
        .on_notice(move |notice| sink.lock().unwrap().push(notice.clone()));
    let expected = [
        Notice::IgnoredK(Algorithm::Ecgi),
        Notice::IgnoredNegatives(Algorithm::Ecgi),
    ];
    assert_eq!(learner.learn(&parity()).unwrap().report.notices, expected);
    assert_eq!(*heard.lock().unwrap(), expected);
    assert_eq!(
        learner.cross_validate(&parity().into(), 2).unwrap().notices,
        expected
    );
}

#[test]
fn the_prefix_closed_option_is_the_prefix_closed_learner() {
    let sample = Sample::from_strs(["ococ"], ["c", "oo"]).unwrap();
    let options = Options {
        prefix_closed: true,
        ..Options::default()
    };
    assert_eq!(
        AnyLearner::from(Algorithm::Edsm)
            .options(options)
            .learn(&sample)
            .unwrap()
            .model,
        PrefixClosed::new(Edsm::new())
            .learn(&sample)
            .unwrap()
            .model
            .into()
    );
}

#[test]
fn cross_validation_holds_out_each_class_and_trace_once() {
    let moore = AnyLearner::from(Algorithm::Moore);
    let Scores::Classes(confusion) = moore.cross_validate(&classes(), 10).unwrap().scores else {
        panic!("classes are scored as classes");
    };
    assert_eq!(confusion.total(), 30);
    assert!(confusion.accuracy() > Some(0.9));

    let Scores::Outputs(agreement) = AnyLearner::new()
        .cross_validate(&traces(), 4)
        .unwrap()
        .scores
    else {
        panic!("traces are scored by their outputs");
    };
    assert_eq!(
        (agreement.traces, agreement.step_accuracy()),
        (12, Some(1.0))
    );
    assert!(matches!(
        moore.cross_validate(&traces(), 13),
        Err(Error::Folds(_))
    ));
}

#[test]
fn a_sample_opens_in_the_shape_that_it_is_needed_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.txt");
    let missing = AnyLearner::new().open(&path).unwrap_err();
    assert!(missing.to_string().contains("sample.txt"));

    std::fs::write(&path, "a\tred\nb\tgreen\nc\tblue\n").unwrap();
    let learner = AnyLearner::from(Algorithm::Moore);
    let model = learner.learn(&learner.open(&path).unwrap()).unwrap().model;
    let data = any::open_for(&model, &path).unwrap();
    assert_eq!(
        any::score(&model, &data).unwrap().rates(),
        [("accuracy", Some(1.0))]
    );
    assert_eq!(
        any::predict(&model, &data.strings()).next(),
        Some(Prediction::Class(Some("red")))
    );
}
