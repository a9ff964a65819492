//! Models in JSON, DOT, AT&T text and as grammars. What is read must save and load exactly.
#![no_main]

use gi_algos::{Model, Sample};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A short file may declare millions of states, which is legal and only slow.
    let Some(model) = Model::parse(text).ok().filter(|model| model.state_count() < 1000) else { return };
    let saved = model.to_json();
    assert_eq!(Model::parse(&saved).unwrap().to_json(), saved);
    let _ = (Model::parse(&model.to_dot()), model.to_att().map(|att| Model::parse(&att)), model.to_string());
    model.classify(&Sample::from_strs(["", "ab"], ["ba"]).unwrap());
});
