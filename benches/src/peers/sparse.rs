//! How often `search` and `exact` solve problems that are beyond greedy merging. The peers' figures
//! are published records, so none is run; EDSM on the same problems is the baseline.

use std::time::{Duration, Instant};

use anyhow::Result;
use gi_algos::generate::{Abbadingo, Problem, Stamina};
use gi_algos::gi_core::format::SampleReader;
use gi_algos::gi_core::text;
use gi_algos::{Budget, Dfa, Edsm, Exact, Learner, Noise, Sample, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, duration, header, row};

/// States, strings, whether structurally complete, problems, and seconds for each.
const CLASSES: [(usize, usize, bool, u64, u64); 6] = [
    (64, 2499, false, 40, 10),
    (64, 1521, true, 40, 10),
    (64, 1521, false, 40, 10),
    (128, 4382, false, 20, 120),
    (256, 11_255, false, 5, 120),
    (512, 32_500, false, 3, 600),
];

fn within(seconds: u64) -> Budget {
    Budget::time(Duration::from_secs(seconds))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

fn accuracy(dfa: &Dfa, problem: &Problem) -> f64 {
    dfa.score(&problem.test).accuracy().unwrap_or(0.0)
}

fn read(bench: &Bench, name: &str) -> Result<Option<Sample>> {
    bench
        .data(name)
        .map(|path| Ok(SampleReader::new().read(&text::read_file(path)?)?.sample))
        .transpose()
}

pub fn abbadingo(bench: &Bench) -> Result<()> {
    header(&[
        "States / strings",
        "Limit",
        "Problems",
        "EDSM solves",
        "Search solves",
        "Search above 95%",
        "Median time",
    ]);
    for (states, strings, is_complete, count, seconds) in CLASSES {
        let name = format!(
            "{states} / {strings}, {}",
            if is_complete {
                "structurally complete"
            } else {
                "any sample"
            }
        );
        if !bench.wants(&name) {
            continue;
        }
        let (mut greedy, mut searched, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for seed in bench.seed..bench.seed + count {
            let problem = Abbadingo::new(states, strings)
                .structurally_complete(is_complete)
                .seed(seed)
                .generate()?;
            greedy.push(accuracy(
                &Edsm::new().learn(&problem.train)?.model,
                &problem,
            ));
            let (found, time) =
                timed(|| Search::new().budget(within(seconds)).learn(&problem.train));
            let score = accuracy(&found?.model, &problem);
            eprintln!("{name}, seed {seed}: {score:.4} in {}", duration(time));
            searched.push(score);
            times.push(time);
        }
        let above = |scores: &[f64], bar| scores.iter().filter(|&&score| score >= bar).count();
        times.sort_by(f64::total_cmp);
        let median = duration(times[times.len() / 2]);
        row(&[
            &name,
            &format!("{seconds} s"),
            &count,
            &above(&greedy, 0.99),
            &above(&searched, 0.99),
            &above(&searched, 0.95),
            &median,
        ]);
    }
    Ok(())
}

pub fn stamina(bench: &Bench) -> Result<()> {
    header(&[
        "Problem",
        "Symbols",
        "Density",
        "EDSM's BCR",
        "Search's BCR",
        "States",
        "Time",
    ]);
    for number in [1, 21, 41, 61, 81, 6, 26, 46, 66, 86, 11] {
        let part = |part| read(bench, &format!("stamina/{number}.{part}"));
        let Some((train, test)) = part("train")?.zip(part("test")?) else {
            continue;
        };
        let bcr = |dfa: &Dfa| format!("{:.3}", dfa.score(&test).bcr().unwrap_or(0.0));
        let (found, time) = timed(|| Search::new().budget(within(60)).learn(&train));
        let (dfa, greedy) = (found?.model, Edsm::new().learn(&train)?.model);
        let density = format!("{}%", 100 >> ((number - 1) % 20 / 5));
        row(&[
            &number,
            &train.alphabet().len(),
            &density,
            &bcr(&greedy),
            &bcr(&dfa),
            &dfa.state_count(),
            &duration(time),
        ]);
    }
    Ok(())
}

pub fn walks(bench: &Bench) -> Result<()> {
    header(&[
        "Symbols",
        "Strings",
        "Problems",
        "EDSM's mean BCR",
        "Search's mean BCR",
        "Search's least",
    ]);
    for (symbols, strings) in [2, 5, 10, 20, 50]
        .into_iter()
        .flat_map(|symbols| [(symbols, 10_000), (symbols, 2500)])
    {
        let (mut greedy, mut searched) = (Vec::new(), Vec::new());
        for seed in bench.seed..bench.seed + 3 {
            let problem = Stamina::new(symbols, strings).seed(seed).generate()?;
            let bcr = |dfa: Dfa| dfa.score(&problem.test).bcr().unwrap_or(0.0);
            greedy.push(bcr(Edsm::new().learn(&problem.train)?.model));
            searched.push(bcr(Search::new().learn(&problem.train)?.model));
        }
        let mean =
            |scores: &[f64]| format!("{:.3}", scores.iter().sum::<f64>() / scores.len() as f64);
        let least = format!("{:.3}", searched.iter().copied().fold(1.0, f64::min));
        row(&[
            &symbols,
            &strings,
            &searched.len(),
            &mean(&greedy),
            &mean(&searched),
            &least,
        ]);
    }
    Ok(())
}

pub fn noise(bench: &Bench) -> Result<()> {
    header(&[
        "Labels flipped",
        "Allowance",
        "Problems",
        "Least accuracy",
        "Mean accuracy",
        "Mean time",
    ]);
    for (flipped, allowance) in [(0.02, 0.02), (0.02, 0.05), (0.05, 0.05)] {
        let (mut scores, mut total_time) = (Vec::new(), 0.0);
        for seed in bench.seed..bench.seed + 10 {
            let problem = Abbadingo::new(64, 4456).seed(seed).generate()?;
            let rows = rand::seq::index::sample(
                &mut ChaCha8Rng::seed_from_u64(seed),
                4456,
                (4456.0 * flipped) as usize,
            )
            .into_vec();
            let mut is_flipped = (0..).map(|row| rows.contains(&row));
            let noisy = problem
                .train
                .clone()
                .map_labels(|label| Some(label? ^ is_flipped.next()?));
            let (found, time) =
                timed(|| Search::new().noise(Noise::Share(allowance)).learn(&noisy));
            scores.push(accuracy(&found?.model, &problem));
            total_time += time;
        }
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let (least, mean) = (
            scores.iter().copied().fold(1.0, f64::min),
            scores.iter().sum::<f64>() / 10.0,
        );
        row(&[
            &percent(flipped),
            &percent(allowance),
            &10,
            &percent(least),
            &percent(mean),
            &duration(total_time / 10.0),
        ]);
    }
    Ok(())
}

pub fn exact(bench: &Bench) -> Result<()> {
    header(&[
        "Target states",
        "Proved minimal in 60 s",
        "Sizes",
        "Longest time",
    ]);
    for states in [8, 10, 11, 12, 13, 14, 16] {
        let (mut proved, mut sizes, mut longest) = (0, Vec::new(), 0f64);
        for instance in 1..=5 {
            let Some(sample) = read(bench, &format!("exact/res{states}-{instance}.txt"))? else {
                continue;
            };
            let (found, time) = timed(|| Exact::new().budget(within(60)).learn(&sample));
            let found = found?;
            proved += usize::from(found.report.proved_minimal);
            sizes.push(found.model.state_count().to_string());
            longest = longest.max(time);
        }
        row(&[
            &states,
            &format!("{proved} of {}", sizes.len()),
            &sizes.join(", "),
            &duration(longest),
        ]);
    }
    Ok(())
}
