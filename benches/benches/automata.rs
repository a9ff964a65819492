//! Fine-grained timings of the main job, to judge a change by.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use gi_algos::generate::Abbadingo;
use gi_algos::gi_core::format::{SampleFormat, SampleReader};
use gi_algos::{Edsm, Learner, Rpni};

fn main_job(criterion: &mut Criterion) {
    for (states, strings) in [(64, 4456), (256, 36_992)] {
        let problem = Abbadingo::new(states, strings)
            .generate()
            .expect("a standard size");
        let (sample, id) = (&problem.train, |name| BenchmarkId::new(name, states));
        let text = sample
            .to_text(SampleFormat::Abbadingo)
            .expect("binary symbols");
        let mut group = criterion.benchmark_group("abbadingo");
        group.sample_size(10);
        group.bench_function(id("read"), |bencher| {
            bencher.iter(|| SampleReader::new().read(&text))
        });
        group.bench_function(id("rpni"), |bencher| {
            bencher.iter(|| Rpni::new().learn(sample))
        });
        group.bench_function(id("edsm"), |bencher| {
            bencher.iter(|| Edsm::new().learn(sample))
        });
        group.bench_function(id("classify"), |bencher| {
            bencher.iter(|| problem.target.classify(sample))
        });
    }
}

criterion_group!(benches, main_job);
criterion_main!(benches);
