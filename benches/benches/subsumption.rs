//! Fine-grained timings of θ-subsumption on the transition, to judge a change by.

use criterion::{Criterion, Throughput};
use gi_ilp::generate::{GenerateError, RandomModel};
use gi_ilp::{Database, Matcher, Query, Vocabulary};

fn main() -> Result<(), GenerateError> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("decide");
    for (n, m, l) in [
        (4, 8, 22),
        (4, 26, 12),
        (14, 38, 16),
        (30, 138, 13),
        (8, 12, 60),
        (5, 5, 300),
    ] {
        let (model, mut vocabulary) = (
            RandomModel::new(n, m, 100.max(l * 4), l)?,
            Vocabulary::new(),
        );
        let queries: Vec<_> = (0..50)
            .map(|seed| Query::new(&mut vocabulary, &model.concept(seed)))
            .collect();
        let examples: Vec<_> = (0..20)
            .map(|seed| Database::new(&mut vocabulary, &model.example(seed)))
            .collect();
        let pairs = || {
            queries
                .iter()
                .flat_map(|query| examples.iter().map(move |example| (query, example)))
        };
        let mut matcher = Matcher::new(&vocabulary);
        group.throughput(Throughput::Elements(pairs().count() as u64));
        group.bench_function(format!("n{n} m{m} L{l}"), |bencher| {
            bencher.iter(|| {
                pairs()
                    .filter(|&(query, example)| matcher.decide(query, example).is_yes())
                    .count()
            });
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
