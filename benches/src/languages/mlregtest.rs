//! The default search on the MLRegTest languages in the folder `mlregtest` of `--data`. A language
//! has the files `NAME_Train.txt`, and `NAME_TestSR.txt` and so on for each of [`TESTS`].

use std::fs;

use anyhow::Result;
use gi_core::text;

use super::measure::{accuracy, median_and_longest, parse, search};
use crate::bench::{Bench, duration, header, row};

/// Short or long strings, random or adversarial.
const TESTS: [&str; 4] = ["SR", "SA", "LR", "LA"];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.data("mlregtest") else {
        return Ok(());
    };
    let mut names = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let file = entry?.file_name();
        names.extend(
            file.to_str()
                .and_then(|file| file.strip_suffix("_Train.txt"))
                .map(str::to_owned),
        );
    }
    names.retain(|name| bench.wants(name));
    names.sort();
    if names.is_empty() {
        return Ok(());
    }
    let mut totals = [0.0; TESTS.len()];
    let mut times = Vec::new();
    for name in &names {
        let read = |part: &str| parse(&text::read_file(folder.join(format!("{name}_{part}.txt")))?);
        let (dfa, seconds) = search(&read("Train")?)?;
        let mut scores = String::new();
        for (test, total) in TESTS.iter().zip(&mut totals) {
            let score = accuracy(&dfa, &read(&format!("Test{test}"))?);
            *total += score;
            scores += &format!("{test} {score:.4}, ");
        }
        eprintln!(
            "{name}: {scores}{} states in {}",
            dfa.state_count(),
            duration(seconds)
        );
        times.push(seconds);
    }
    let mean = |total: f64| format!("{:.4}", total / names.len() as f64);
    let overall = mean(totals.iter().sum::<f64>() / TESTS.len() as f64);
    let [sr, sa, lr, la] = totals.map(mean);
    header(&[&["Languages"], &TESTS[..], &["Mean"]].concat());
    row(&[&names.len(), &sr, &sa, &lr, &la, &overall]);
    println!("\nOn all cores, {}.", median_and_longest(times));
    Ok(())
}
