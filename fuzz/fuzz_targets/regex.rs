//! Regular expressions. One that is written from an automaton must give that language back.
#![no_main]

use gi_core::format::{RegexReader, RegexWriter};

libfuzzer_sys::fuzz_target!(|pattern: &str| {
    // Counted repeats reach the size limits, seconds later, from a few characters.
    if pattern.len() > 40 || pattern.contains('{') {
        return;
    }
    let reader = RegexReader::new().alphabet("ab.".chars());
    if let Some(dfa) = reader
        .read(pattern)
        .ok()
        .filter(|dfa| dfa.transition_count() < 40)
        && let Ok(written) = RegexWriter::new().write(&dfa)
    {
        assert!(
            reader.read(&written).unwrap().is_equivalent(&dfa),
            "{written}"
        );
    }
});
