//! Prolog text. A clause that is read must print as text that reads the same.
#![no_main]

use gi_ilp::{Clause, Interpretation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Interpretation::parse(text);
    for clause in Clause::parse_all(text).into_iter().flatten() {
        let printed = clause.to_string();
        assert_eq!(
            printed.parse::<Clause>().map(|again| again.to_string()),
            Ok(printed)
        );
    }
});
