//! How often `search` and `exact` solve problems that are beyond greedy merging. The peers' figures
//! are published records, so none is run; EDSM on the same problems is the baseline.

use std::fmt::Display;
use std::time::{Duration, Instant};

use anyhow::Result;
use gi_algos::generate::{Abbadingo, Problem, Stamina};
use gi_algos::gi_core::format::SampleReader;
use gi_algos::gi_core::text;
use gi_algos::{Budget, Dfa, Edsm, Exact, Learner, Noise, Sample, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, cell, duration, header, row};

/// States, strings, whether structurally complete, problems, and the seconds for each, unless it has
/// the default budget.
const CLASSES: [(usize, usize, bool, usize, Option<u64>); 6] = [
    (64, 2499, false, 40, None),
    (64, 1521, true, 40, None),
    (64, 1521, false, 40, None),
    (128, 4382, false, 20, None),
    (256, 11_255, false, 10, Some(120)),
    (512, 32_500, false, 2, Some(1800)),
];

/// StaMinA's densities, in per cent, with the strings that each leaves.
const DENSITIES: [(f64, usize); 4] = [(100.0, 10_000), (50.0, 5000), (25.0, 2500), (12.5, 1250)];
const ALPHABETS: [usize; 5] = [2, 5, 10, 20, 50];
/// The competition numbers its problems by alphabet and then by density, with so many of each kind.
const PROBLEMS_OF_A_KIND: usize = 5;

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
        let draw = |seed| {
            let generator = Abbadingo::new(states, strings).structurally_complete(is_complete);
            // Some targets have no structurally complete sample of this size.
            Some((seed, generator.seed(seed).generate().ok()?))
        };
        let search = seconds.map_or(Search::new(), |seconds| {
            Search::new().budget(within(seconds))
        });
        for (seed, problem) in (bench.seed..).filter_map(draw).take(count) {
            greedy.push(accuracy(
                &Edsm::new().learn(&problem.train)?.model,
                &problem,
            ));
            let (found, time) = timed(|| search.learn(&problem.train));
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
            &seconds.map_or("Default".into(), |seconds| format!("{seconds} s")),
            &count,
            &above(&greedy, 0.99),
            &above(&searched, 0.99),
            &above(&searched, 0.95),
            &median,
        ]);
    }
    Ok(())
}

fn mean(scores: &[f64]) -> String {
    format!("{:.3}", scores.iter().sum::<f64>() / scores.len() as f64)
}

/// Prints a row for each density. A cell has the mean BCR of the search on its `problems`, each a
/// training and a test sample, and then EDSM's.
fn by_density(
    bench: &Bench,
    problems: impl Fn(usize, usize) -> Result<Vec<(Sample, Sample)>>,
) -> Result<()> {
    header(&[
        "Density",
        "2 symbols",
        "5",
        "10",
        "20",
        "50",
        "Mean",
        "Longest time",
    ]);
    for (density, (percent, _)) in DENSITIES.into_iter().enumerate() {
        let mut cells = vec![format!("{percent}%")];
        if !bench.wants(&cells[0]) {
            continue;
        }
        let mut all = Vec::new();
        let mut longest = 0f64;
        for alphabet in 0..ALPHABETS.len() {
            let mut greedy = Vec::new();
            let mut searched = Vec::new();
            for (train, test) in problems(alphabet, density)? {
                let bcr = |dfa: Dfa| dfa.score(&test).bcr().unwrap_or(0.0);
                let (found, time) = timed(|| Search::new().learn(&train));
                searched.push(bcr(found?.model));
                greedy.push(bcr(Edsm::new().learn(&train)?.model));
                longest = longest.max(time);
            }
            let scores = format!("{} ({})", mean(&searched), mean(&greedy));
            cells.push(cell((!searched.is_empty()).then_some(scores)));
            all.extend(searched);
        }
        cells.push(cell((!all.is_empty()).then(|| mean(&all))));
        cells.push(duration(longest));
        row(&Vec::from_iter(
            cells.iter().map(|cell| cell as &dyn Display),
        ));
    }
    Ok(())
}

pub fn stamina(bench: &Bench) -> Result<()> {
    by_density(bench, |alphabet, density| {
        let number = (alphabet * DENSITIES.len() + density) * PROBLEMS_OF_A_KIND + 1;
        let part = |part| read(bench, &format!("stamina/{number}.{part}"));
        Ok(Vec::from_iter(part("train")?.zip(part("test")?)))
    })
}

pub fn walks(bench: &Bench) -> Result<()> {
    by_density(bench, |alphabet, density| {
        let generator = Stamina::new(ALPHABETS[alphabet], DENSITIES[density].1);
        let draw = |seed| {
            let problem = generator.clone().seed(seed).generate()?;
            Ok((problem.train, problem.test))
        };
        (bench.seed..).take(PROBLEMS_OF_A_KIND).map(draw).collect()
    })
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
