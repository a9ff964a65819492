//! RPNI on the merge engine, against the incremental learner, which shares no merging code with it.
#![no_main]

use gi_algos::{Learner, Rpni, Rpni2, SampleBuilder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&symbols, rows)) = bytes.split_first() else {
        return;
    };
    let mut builder = SampleBuilder::new();
    let mut incremental = Rpni2::new();
    // A byte of 192 or more ends a row, and gives its label.
    for row in rows.split_inclusive(|&byte| byte >= 192).take(60) {
        let Some((last, word)) = row.split_last() else {
            continue;
        };
        let word = word.iter().take(12).map(|byte| byte % (symbols % 12 + 1));
        let label = last % 2 == 0;
        if incremental.push(word.clone(), label).is_ok() {
            builder.push(word, label).unwrap();
        }
    }
    let sample = builder.build();
    let batch = Rpni::new().learn(&sample).unwrap().model;
    assert!(batch.is_consistent_with(&sample) && batch.is_isomorphic(incremental.model()));
});
