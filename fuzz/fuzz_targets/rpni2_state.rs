//! The saved state of the incremental learner.
#![no_main]

use gi_algos::Rpni2;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Rpni2::saved_alphabet(text);
    if let Ok(learner) = Rpni2::from_json(text) {
        assert!(
            learner
                .examples()
                .all(|(word, label)| learner.model().accepts(word) == label)
        );
        assert_eq!(
            Rpni2::from_json(&learner.to_json()).unwrap().model(),
            learner.model()
        );
    }
});
