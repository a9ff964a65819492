//! Experiments on the learners of Dupont and Miclet's report.

use std::hint::black_box;

use anyhow::{Result, ensure};
use gi_algos::generate::{Abbadingo, tomita};
use gi_algos::gi_core::format::{SampleFormat, SampleReader};
use gi_algos::gi_lattice::{Kernel, Lattice};
use gi_algos::{
    Brig, Budget, Dfa, Gig, KTestable, Learner, Nfa, Rpni, Rpni2, Sample, SemiIncremental,
};

use crate::bench::{Bench, duration, header, ratio, row, time};
use crate::features::report::random_strings;

const STREAM: usize = 10_000;
const SEEDS: u64 = 10;

/// k-TSSI beside the time to parse its sample, from memory.
pub fn k_testable(bench: &Bench) -> Result<()> {
    header(&[
        "100,000 strings of 30",
        "Reading",
        "Learning",
        "Learning / reading",
    ]);
    for (format, symbols, k) in [
        (SampleFormat::Chars, 2, 3),
        (SampleFormat::Chars, 10, 3),
        (SampleFormat::Abbadingo, 4, 6),
        (SampleFormat::Tokens, 50, 3),
    ] {
        let sample = random_strings(bench.seed, symbols, vec![(30, true); 100_000])?;
        let text = sample.to_text(format)?;
        let reading = time(|| SampleReader::new().read(&text));
        let learning = time(|| KTestable::new().k(k).learn(&sample));
        row(&[
            &format!("{format}, {symbols} symbols, k = {k}"),
            &duration(reading),
            &duration(learning),
            &ratio(learning, reading),
        ]);
    }
    Ok(())
}

/// RPNI2, with its model taken after every example, beside RPNI run anew after every example that
/// could change its result: each positive one, and each negative one that it accepts.
pub fn streaming(bench: &Bench) -> Result<()> {
    header(&[
        "Target's states",
        "Result's states",
        "Reruns of RPNI",
        "Their time",
        "RPNI2",
        "Ratio",
    ]);
    for states in [32, 64]
        .into_iter()
        .filter(|states| bench.wants(&states.to_string()))
    {
        let stream = Abbadingo::new(states, STREAM)
            .test_size(0)
            .seed(bench.seed)
            .generate()?
            .train;
        let examples = Vec::from_iter(
            stream
                .rows()
                .map(|row| (stream.alphabet().decode(row.word), row.label == Some(&true))),
        );
        let (mut batch, mut incremental, mut reruns) = (
            Ok(Dfa::empty(stream.alphabet().clone())),
            Ok(Rpni2::new()),
            0,
        );
        let rerunning = time(|| batch = rerun_rpni(&stream, &mut reruns));
        let pushing = time(|| {
            incremental = examples
                .iter()
                .try_fold(Rpni2::new(), |mut learner, (word, label)| {
                    learner.push(word, *label)?;
                    black_box(learner.model());
                    anyhow::Ok(learner)
                });
        });
        let model = batch?;
        ensure!(*incremental?.model() == model, "RPNI2 and RPNI disagree");
        row(&[
            &states,
            &model.state_count(),
            &reruns,
            &duration(rerunning),
            &duration(pushing),
            &ratio(rerunning, pushing),
        ]);
    }
    Ok(())
}

fn rerun_rpni(stream: &Sample, reruns: &mut usize) -> Result<Dfa> {
    let (mut seen, mut model) = (
        Sample::new(stream.alphabet().clone()),
        Dfa::empty(stream.alphabet().clone()),
    );
    *reruns = 0;
    for row in stream.rows() {
        seen.push(row.word, row.label.copied())?;
        if row.label == Some(&true) || model.accepts_symbols(row.word) {
            model = Rpni::new().learn(&seen)?.model;
            *reruns += 1;
        }
    }
    Ok(model)
}

/// The border of an MCA of 14 states, for random strings.
pub fn borders(bench: &Bench) -> Result<()> {
    header(&[
        "Negative strings",
        "Median time of 5 samples",
        "Longest time",
        "Largest border",
    ]);
    for negatives in [1, 3, 10, 30, 300] {
        let (mut times, mut largest) = (Vec::new(), 0);
        for seed in 0..5 {
            let rows = [6, 4, 3]
                .map(|length| (length, true))
                .into_iter()
                .chain((0..negatives).map(|at| (8 - at % 6, false)));
            let sample = random_strings(bench.seed + seed, 2 + seed as usize % 2, rows)?;
            let started = std::time::Instant::now();
            largest = largest.max(
                Lattice::mca(&sample)
                    .border(&sample, &Budget::unlimited())?
                    .partitions
                    .len(),
            );
            times.push(started.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        row(&[
            &negatives,
            &duration(times[2]),
            &duration(times[4]),
            &largest,
        ]);
    }
    Ok(())
}

/// How often BRIG and GIG give exactly a Tomita language from its characteristic sample.
pub fn tomita_rates(bench: &Bench) -> Result<()> {
    type Learn = fn(u64, &Sample) -> Result<Nfa>;
    let learners: [(&str, Learn); 6] = [
        ("BRIG, semi-incremental", |seed, sample| {
            Ok(SemiIncremental::new(Brig::new().seed(seed))
                .learn(sample)?
                .model)
        }),
        ("GIG, semi-incremental", |seed, sample| {
            Ok(SemiIncremental::new(Gig::new().seed(seed))
                .learn(sample)?
                .model)
        }),
        ("BRIG, one pass only", |seed, sample| {
            Ok(SemiIncremental::new(Brig::new().seed(seed))
                .passes(1)
                .learn(sample)?
                .model)
        }),
        ("GIG, one pass only", |seed, sample| {
            Ok(SemiIncremental::new(Gig::new().seed(seed))
                .passes(1)
                .learn(sample)?
                .model)
        }),
        ("BRIG, whole sample", |seed, sample| {
            Ok(Brig::new().seed(seed).learn(sample)?.model)
        }),
        ("GIG, whole sample", |seed, sample| {
            Ok(Gig::new().seed(seed).learn(sample)?.model)
        }),
    ];
    header(&[
        &format!("Recovered, of {SEEDS} seeds"),
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "7",
    ]);
    for (name, learn) in learners
        .into_iter()
        .filter(|learner| bench.wants(learner.0))
    {
        let mut counts = Vec::new();
        for target in tomita() {
            let sample = Kernel::new(&target).characteristic_sample(&Budget::unlimited())?;
            let is_recovered = |seed| {
                Ok(usize::from(
                    learn(bench.seed + seed, &sample)?
                        .determinize()?
                        .is_equivalent(&target),
                ))
            };
            counts.push(
                (0..SEEDS)
                    .map(is_recovered)
                    .sum::<Result<usize>>()?
                    .to_string(),
            );
        }
        row(&[&name, &counts.join(" | ")]);
    }
    Ok(())
}
