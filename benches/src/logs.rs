//! Anomaly detection on public logs, and the cost of a large one.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use gi_algos::any::{self, Algorithm, AnyLearner, Data, Scores};
use gi_algos::gi_core::AnomalyScore;
use gi_algos::{Learner, Sample, SampleBuilder};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, header, row};
use crate::traces::{draw, random_source};

const HDFS_SPLITS: usize = 100;
/// How many traces of the large log interleave.
const INTERLEAVED: usize = 100;

fn sample(normal: &[&str], anomalous: &[&str]) -> Result<Sample> {
    let mut builder = SampleBuilder::new();
    for (traces, label) in [(normal, true), (anomalous, false)] {
        for trace in traces {
            builder.push(trace.split_whitespace(), label)?;
        }
    }
    Ok(builder.build())
}

/// For each score: the AUC, the share detected at 1% false alarms, and the saved threshold's false alarms.
fn detect(train: &Sample, test: Sample) -> Result<Vec<[f64; 3]>> {
    let model = AnyLearner::from(Algorithm::Alergia).learn(train)?.model;
    let test = Data::from(test);
    let measure = |&score| {
        let Scores::Distribution {
            alarms: Some(alarms),
            saved: Some(saved),
            ..
        } = any::score_by(&model, &test, any::DEFAULT_FALSE_ALARMS, score)?
        else {
            bail!("a file of traces is empty");
        };
        let false_alarms = saved.false_alarms.context("no trace is normal")?;
        Ok([alarms.auc, alarms.detected, false_alarms])
    };
    AnomalyScore::ALL.iter().map(measure).collect()
}

/// Prints the means over `splits`.
fn report(splits: &[Vec<[f64; 3]>]) {
    header(&[
        "Score",
        "AUC",
        "Detected at 1%",
        "False alarms at the saved threshold",
    ]);
    for (index, score) in AnomalyScore::ALL.iter().enumerate() {
        let mean = |column: usize| {
            splits.iter().map(|split| split[index][column]).sum::<f64>() / splits.len() as f64
        };
        let percent = |column| format!("{:.1}%", 100.0 * mean(column));
        row(&[score, &format!("{:.3}", mean(0)), &percent(1), &percent(2)]);
    }
}

/// Learns from a random four fifths of the normal HDFS block traces.
pub fn hdfs(bench: &Bench) -> Result<()> {
    let files = bench
        .data("hdfs/hdfs_train")
        .zip(bench.data("hdfs/hdfs_test_abnormal"));
    let Some((normal, anomalous)) = files else {
        return Ok(());
    };
    let normal = fs::read_to_string(normal)?;
    let anomalous = fs::read_to_string(anomalous)?;
    let mut normal = Vec::from_iter(normal.lines());
    let anomalous = Vec::from_iter(anomalous.lines());
    let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
    let split = |_| {
        normal.shuffle(&mut rng);
        let (test, train) = normal.split_at(normal.len() / 5);
        detect(&sample(train, &[])?, sample(test, &anomalous)?)
    };
    report(&(0..HDFS_SPLITS).map(split).collect::<Result<Vec<_>>>()?);
    Ok(())
}

/// The text of each file in `folder`, and in the folders there.
fn texts(folder: &Path) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            all.extend(texts(&path)?);
        } else {
            all.push(fs::read_to_string(path)?);
        }
    }
    Ok(all)
}

/// ADFA-LD's system calls, in its own split.
pub fn adfa(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.data("ADFA-LD") else {
        return Ok(());
    };
    let read = |part: &str| texts(&folder.join(format!("{part}_Data_Master")));
    let parts = [read("Training")?, read("Validation")?, read("Attack")?];
    let [train, normal, attacks] = parts
        .each_ref()
        .map(|part| Vec::from_iter(part.iter().map(String::as_str)));
    report(&[detect(&sample(&train, &[])?, sample(&normal, &attacks)?)?]);
    Ok(())
}

/// Ten million events, as CSV and as JSON Lines.
pub fn large_log(bench: &Bench) -> Result<()> {
    let sample = draw(&random_source(100, 30, bench.seed)?, 500_000, bench.seed)?;
    let rows = Vec::from_iter(sample.rows().enumerate());
    let mut csv = "time,id,symb\n".to_owned();
    let mut jsonl = String::new();
    for group in rows.chunks(INTERLEAVED) {
        let longest = group.iter().map(|(_, row)| row.word.len()).max();
        for position in 0..longest.unwrap_or(0) {
            for (id, row) in group.iter().filter(|(_, row)| position < row.word.len()) {
                let event = &sample.alphabet()[row.word[position]];
                writeln!(csv, "2024-05-01T12:00:00Z,request-{id},{event}")?;
                writeln!(
                    jsonl,
                    r#"{{"time":"2024-05-01T12:00:00Z","id":"request-{id}","event":"{event}"}}"#
                )?;
            }
        }
    }
    bench.write("log.csv", csv)?;
    bench.write("log.jsonl", jsonl)?;
    header(&["Command", "Events", "Cost"]);
    for command in [
        "learn log.csv -a k-tails -o model.json",
        "learn log.csv -a alergia -o model.json",
        "learn log.jsonl -a alergia -o model.json",
        "predict model.json log.jsonl --alarms --open-traces 100000",
    ] {
        row(&[&command, &sample.symbol_count(), &bench.gi(command)?]);
    }
    Ok(())
}
