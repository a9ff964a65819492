//! What the targets for models share.

use gi_core::format::ParseError;
use gi_core::{Model, Sample};

/// What `read` accepts must save and load exactly, survive the other formats, and run.
pub fn check_model(text: &str, read: fn(&str) -> Result<Model, ParseError>) {
    // A short file may declare millions of states, which is legal and only slow.
    let Some(model) = read(text).ok().filter(|model| model.state_count() < 1000) else {
        return;
    };
    let _ = (Model::parse(text), model.to_string());
    let saved = model.to_json();
    assert_eq!(Model::parse(&saved).unwrap().to_json(), saved);

    let sample = Sample::from_strs(["", "a", "ab", "aa"], ["b", "ba"]).unwrap();
    let verdicts = model.classify(&sample);
    for written in [Some(model.to_dot()), model.to_att().ok()]
        .into_iter()
        .flatten()
    {
        assert_eq!(
            Model::parse(&written).unwrap().classify(&sample),
            verdicts,
            "{written}"
        );
    }
    if let Model::Pfa(pfa) = &model {
        assert!(
            pfa.anomaly_scores(&sample)
                .iter()
                .all(|score| score.is_finite())
        );
    }
}
