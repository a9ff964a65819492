//! How near the probabilistic learners come to the source of their strings.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use gi_algos::{Alergia, BestFit, Learner, Pfa, Sample, SampleBuilder};

use crate::bench::{Bench, duration, header, row};

const PROBLEMS: usize = 48;
const FOLDER: &str = "pautomac";

/// After a header, each line is a length and that many symbols.
fn read_strings(path: &Path) -> Result<Sample> {
    let mut sample = SampleBuilder::new();
    for line in fs::read_to_string(path)?.lines().skip(1) {
        sample.push(line.split_whitespace().skip(1), true)?;
    }
    Ok(sample.build())
}

/// The competition's perplexity less the least possible. `truth` adds up to 1 over the test strings,
/// and the model's probabilities are scaled to do so.
fn gap(model: &Pfa, test: &Sample, truth: &[f64]) -> f64 {
    let logs = model.log2_probabilities(test);
    let log_total = logs.iter().map(|log| log.exp2()).sum::<f64>().log2();
    let pairs = truth.iter().zip(logs);
    let bits: f64 = pairs.map(|(share, log)| share * (log_total - log)).sum();
    let least: f64 = truth.iter().map(|share| -share * share.log2()).sum();
    bits.exp2() - least.exp2()
}

/// The problems of PAutomaC that are there: `N.pautomac.train`, `.test` and `_solution.txt`.
pub fn pautomac(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.data(FOLDER) else {
        return Ok(());
    };
    header(&[
        "Problem",
        "alergia",
        "best-fit",
        "Its choice",
        "States",
        "Time",
    ]);
    let mut gaps = Vec::new();
    for problem in (1..=PROBLEMS).filter(|problem| bench.wants(&problem.to_string())) {
        let file = |ending: &str| folder.join(format!("{problem}.pautomac{ending}"));
        if !file(".train").exists() {
            continue;
        }
        let train = read_strings(&file(".train"))?;
        let test = read_strings(&file(".test"))?;
        let solution = fs::read_to_string(file("_solution.txt"))?;
        let truth = solution.split_whitespace().skip(1).map(str::parse);
        let truth = truth.collect::<Result<Vec<f64>, _>>()?;
        ensure!(
            truth.len() == test.len(),
            "problem {problem} has the wrong solution"
        );
        let started = Instant::now();
        let best = BestFit::new().seed(bench.seed).learn(&train)?;
        let seconds = started.elapsed().as_secs_f64();
        let merged = Alergia::new().learn(&train)?.model;
        let pair = [&merged, &best.model].map(|model| gap(model, &test, &truth));
        let choice = best.report.chosen.map(|trial| trial.candidate.to_string());
        row(&[
            &problem,
            &format!("{:.4}", pair[0]),
            &format!("{:.4}", pair[1]),
            &choice.unwrap_or_default(),
            &best.model.state_count(),
            &duration(seconds),
        ]);
        gaps.push(pair);
    }
    ensure!(!gaps.is_empty(), "{FOLDER} has none of the problems");
    let [merged, best] = [0, 1].map(|column| {
        let logs: f64 = gaps.iter().map(|pair| pair[column].ln()).sum();
        format!("{:.4}", (logs / gaps.len() as f64).exp())
    });
    row(&[&"Geometric mean", &merged, &best, &"", &"", &""]);
    Ok(())
}
