//! The formats of logs, probabilistic models and alarms.

use std::fmt::Write as _;
use std::io::Write as _;

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use gi_algos::anomaly::Monitor;
use gi_algos::any::{Algorithm, AnyLearner, Options};
use gi_algos::generate::random_strings;
use gi_algos::gi_core::AnomalyScore;
use gi_algos::gi_core::format::{Messages, SampleFormat, SampleReader};
use gi_algos::{Alergia, Ecgi, Learner, Model, Pfa, Sample};

use super::Table;
use super::report::{self, saved};
use super::traces::log;
use crate::bench::Bench;
use crate::traces::{draw, random_source};

const PATTERN: &str = r"\[(?<id>\d+)\]:\s(?<event>.*)";
/// The score, in bits, above which a trace raises an alarm.
const THRESHOLD: f64 = 3.0;

/// The log of the other rows, in `format`.
fn log_text(bench: &Bench, scale: usize, format: SampleFormat) -> Result<String> {
    let sample = log(bench, scale)?.1;
    let is_xes = format == SampleFormat::Xes;
    let mut text = String::from(if is_xes { "<log>\n" } else { "" });
    for (id, row) in sample.rows().enumerate() {
        if is_xes {
            writeln!(text, r#"<trace><string key="concept:name" value="{id}"/>"#)?;
        }
        for (position, &symbol) in row.word.iter().enumerate() {
            let event = &sample.alphabet()[symbol];
            let time = format!("2024-05-01T12:{:02}:{:02}Z", position / 60, position % 60);
            match format {
                SampleFormat::Xes => writeln!(
                    text,
                    r#"<event><string key="concept:name" value="{event}"/><date key="time:timestamp" value="{time}"/></event>"#
                ),
                SampleFormat::Raw => writeln!(text, "{time} app[{id}]: {event}"),
                _ => writeln!(
                    text,
                    r#"{{"time":"{time}","id":"s{id}","event":"{event}"}}"#
                ),
            }?;
        }
        text += if is_xes { "</trace>\n" } else { "" };
    }
    Ok(text + if is_xes { "</log>\n" } else { "" })
}

fn readers(table: &Table<'_>) -> Result<()> {
    for (format, is_packed) in [
        (SampleFormat::Jsonl, false),
        (SampleFormat::Jsonl, true),
        (SampleFormat::Xes, false),
        (SampleFormat::Raw, false),
    ] {
        let bytes = |bench: &Bench, scale| {
            let mut bytes = log_text(bench, scale, format)?.into_bytes();
            if is_packed {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
                encoder.write_all(&bytes)?;
                bytes = encoder.finish()?;
            }
            bench.write("log", &bytes).map(|()| bytes)
        };
        let mut messages = Messages::default();
        let mut command = String::from("predict model.json log");
        if format == SampleFormat::Raw {
            messages.pattern = Some(PATTERN.into());
            write!(command, " --pattern {PATTERN}")?;
        }
        let reader = SampleReader::new().messages(messages);
        let name = format!("read {format}{}", if is_packed { ", gzip" } else { "" });
        table.add(&name, Some(&command), bytes, |bytes| {
            Ok(reader.open(&bytes[..])?.read()?)
        })?;
    }
    Ok(())
}

fn learner(algorithm: Algorithm) -> AnyLearner {
    let options = Options {
        stochastic: true,
        ..Options::default()
    };
    AnyLearner::from(algorithm).options(options)
}

fn as_model(bench: &Bench, pfa: Pfa) -> Result<Pfa> {
    bench.write("model.json", Model::from(pfa.clone()).to_json())?;
    Ok(pfa)
}

/// Each row includes finding the threshold.
fn learners(table: &Table<'_>) -> Result<()> {
    for (algorithm, count) in [
        (Algorithm::Alergia, 5000),
        (Algorithm::KTestable, 5000),
        (Algorithm::BaumWelch, 200),
        (Algorithm::BestFit, 200),
    ] {
        let traces = |bench: &Bench, scale| {
            let source = random_source(12, 8, bench.seed)?;
            saved(bench, draw(&source, count * scale, bench.seed)?)
        };
        let options = format!("{algorithm} --stochastic");
        let input = format!("{count} traces");
        table.add_learner((&options, &input), learner(algorithm), traces)?;
    }
    Ok(())
}

/// As many symbols as rows.
fn wide(bench: &Bench, scale: usize) -> Result<Sample> {
    let size = 2000 * scale;
    saved(
        bench,
        report::random_strings(bench.seed, size, vec![(8, true); size])?,
    )
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    readers(table)?;
    learners(table)?;
    table.add_learner(
        ("alergia --no-threshold", "2,000 symbols"),
        Alergia::new(),
        wide,
    )?;
    let wide_model = |bench: &Bench, scale| {
        let sample = wide(bench, scale)?;
        Ok((
            as_model(bench, Alergia::new().learn(&sample)?.model)?,
            sample,
        ))
    };
    table.add(
        "predict the next event, 2,000 symbols",
        Some("predict model.json sample.txt --next"),
        wide_model,
        |(pfa, sample)| Ok(pfa.likeliest_next(sample)),
    )?;
    let edited = |bench: &Bench, scale| {
        let source = random_source(50, 20, bench.seed)?;
        let grown = Ecgi::new().learn(&draw(&source, 1000, bench.seed)?)?.report;
        let pfa = as_model(bench, grown.to_pfa().with_smoothing(grown.error_rates())?)?;
        Ok((pfa, saved(bench, draw(&source, 100 * scale, !bench.seed)?)?))
    };
    table.add(
        "anomaly scores of ecgi, 100 traces",
        Some("predict model.json sample.txt"),
        edited,
        |(pfa, sample)| Ok(pfa.anomaly_scores(sample)),
    )?;
    let file = |bench: &Bench, scale| {
        let (pfa, sample) = log(bench, scale)?;
        Ok((
            pfa,
            SampleReader::new().read(&sample.to_text(SampleFormat::Csv)?)?,
        ))
    };
    table.add(
        "alarms",
        Some(&format!(
            "predict model.json log.csv --alarms --threshold {THRESHOLD}"
        )),
        file,
        |(pfa, file)| Ok(Monitor::new(pfa, AnomalyScore::default(), THRESHOLD).alarms(file)),
    )?;
    table.add(
        "generate traces of a pfa",
        Some("generate traces model.json -n 20000{0}"),
        |bench, scale| Ok((log(bench, 1)?.0, 20_000 * scale)),
        |(pfa, count)| Ok(random_strings(pfa, *count, 0)?),
    )
}
