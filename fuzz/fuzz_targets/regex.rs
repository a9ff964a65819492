//! Regular expressions. One that is written, from its tree or from its automaton, must give the same
//! language back.
#![no_main]

use gi_core::RegexAcceptor;
use gi_core::format::{RegexDialect, RegexReader, RegexWriter};

/// Those that the reader's own syntax includes.
const DIALECTS: [RegexDialect; 4] = [
    RegexDialect::Portable,
    RegexDialect::Rust,
    RegexDialect::Pcre,
    RegexDialect::Python,
];

libfuzzer_sys::fuzz_target!(|pattern: &str| {
    let reader = RegexReader::new().alphabet("ab.".chars());
    let Ok(tree) = reader.parse(pattern) else {
        return;
    };
    // Counted repeats reach the size limits, seconds later, from a few characters.
    let has_large_count = pattern
        .as_bytes()
        .windows(2)
        .any(|pair| pair.iter().all(u8::is_ascii_digit));
    let counts = pattern.matches('{').count();
    if pattern.len() > 40 || counts > 2 || (counts > 0 && has_large_count) {
        return;
    }
    // So does a DFA of exponential size, which an acceptor gives up early.
    if !RegexAcceptor::new(tree.clone()).is_ok_and(|acceptor| acceptor.as_dfa().is_some()) {
        return;
    }
    let _ = reader.read_acceptor(pattern);
    let Some(dfa) = reader
        .read(pattern)
        .ok()
        .filter(|dfa| dfa.transition_count() < 40)
    else {
        return;
    };
    let writer = RegexWriter::new().dialect(DIALECTS[pattern.len() % DIALECTS.len()]);
    for written in [writer.write(&dfa), writer.write_regex(&tree)]
        .into_iter()
        .flatten()
    {
        let again = reader.read(&written).unwrap();
        assert!(again.is_equivalent(&dfa), "{written}");
    }
});
