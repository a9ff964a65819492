//! The subsumption engine against the plain matcher, on any two clauses.
#![no_main]

use gi_ilp::{Budget, Clause, Count, Database, Matcher, PlainMatcher, Query, Vocabulary};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok([general, specific]) =
        <[Clause; 2]>::try_from(Clause::parse_all(text).unwrap_or_default())
    else {
        return;
    };
    let mut vocabulary = Vocabulary::new();
    let queries = [
        Query::new(&mut vocabulary, &general),
        Query::new(&mut vocabulary, &general).with_object_identity(),
    ];
    let database = Database::from_clause(&mut vocabulary, &specific);
    for query in &queries {
        if let expected @ Count::Exactly(_) =
            PlainMatcher::with_budget(&vocabulary, &Budget::steps(20_000)).count(query, &database)
        {
            assert_eq!(Matcher::new(&vocabulary).count(query, &database), expected);
        }
    }
});
