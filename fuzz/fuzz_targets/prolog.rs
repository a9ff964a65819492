//! Prolog text. A clause that is read must print as text that reads the same, and the readers that
//! build no terms must agree with the parser.
#![no_main]

use gi_ilp::{Clause, Database, Interpretation, MatchBatch, Query, Theory, Vocabulary};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Interpretation::parse(text);
    if let Ok(mut batch) = MatchBatch::parse(text) {
        let _ = batch.add_examples(text);
    }
    if let Ok(theory) = text.parse::<Theory>() {
        theory.to_string().parse::<Theory>().unwrap();
    }
    let mut vocabulary = Vocabulary::new();
    let examples = Database::parse_all(&mut vocabulary, text);
    let queries = Query::parse_all(&mut vocabulary, text);
    let Ok(clauses) = Clause::parse_all(text) else {
        return;
    };
    let examples = examples.unwrap();
    assert_eq!(examples.len(), clauses.len());
    let compile = |clause| Query::new(&mut vocabulary, clause);
    let compiled = Vec::from_iter(clauses.iter().map(compile));
    assert_eq!(format!("{:?}", queries.unwrap()), format!("{compiled:?}"));
    for (clause, example) in clauses.iter().zip(examples) {
        let parsed = Database::from_clause(&mut vocabulary, clause);
        assert_eq!(
            example.to_clause(&vocabulary),
            parsed.to_clause(&vocabulary)
        );
        let printed = clause.to_string();
        assert_eq!(
            printed.parse::<Clause>().map(|again| again.to_string()),
            Ok(printed)
        );
    }
});
