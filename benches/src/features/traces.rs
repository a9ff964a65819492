//! Traces, logs, and the conversions between models.

use anyhow::Result;
use gi_algos::generate::random_traces;
use gi_algos::gi_core::Grammar;
use gi_algos::gi_core::format::{RegexReader, RegexWriter, SampleFormat, SampleReader};
use gi_algos::{Alergia, Dfa, KTails, Learner, Mealy, Model, Moore, Pfa, Sample, Traces};

use super::Table;
use crate::bench::Bench;
use crate::traces::{draw, random_machine, random_source};

fn walks(bench: &Bench, scale: usize) -> Result<Traces> {
    let traces = random_traces(
        &random_machine(30, 6, bench.seed)?,
        2000 * scale,
        20,
        bench.seed,
    )?;
    bench.write("traces.txt", traces.to_text(SampleFormat::Tokens)?)?;
    Ok(traces)
}

pub fn log(bench: &Bench, scale: usize) -> Result<(Pfa, Sample)> {
    let source = random_source(50, 20, bench.seed)?;
    let sample = draw(&source, 5000 * scale, bench.seed)?;
    bench.write("log.csv", sample.to_text(SampleFormat::Csv)?)?;
    bench.write("model.json", Model::from(source.clone()).to_json())?;
    Ok((source, sample))
}

fn tree(bench: &Bench, scale: usize) -> Result<Dfa> {
    let dfa = Dfa::prefix_tree(&draw(
        &random_source(50, 20, bench.seed)?,
        30 * scale,
        bench.seed,
    )?);
    bench.write("model.json", Model::from(dfa.clone()).to_json())?;
    Ok(dfa)
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    table.add(
        "mealy",
        Some("learn traces.txt -a mealy"),
        walks,
        |traces| Ok(Mealy::new().learn(traces)?),
    )?;
    table.add(
        "moore",
        Some("learn traces.txt -a moore"),
        walks,
        |traces| Ok(Moore::new().learn(traces)?),
    )?;
    table.add(
        "alergia",
        Some("learn log.csv -a alergia --no-threshold"),
        log,
        |log| Ok(Alergia::new().learn(&log.1)?),
    )?;
    table.add("k-tails", Some("learn log.csv -a k-tails"), log, |log| {
        Ok(KTails::new().learn(&log.1)?)
    })?;
    table.add(
        "anomaly scores",
        Some("predict model.json log.csv"),
        log,
        |log| Ok(log.0.anomaly_scores(&log.1)),
    )?;
    let machine = |bench: &Bench, scale| {
        let machine = random_machine(30, 6, bench.seed)?;
        bench.write("model.json", Model::from(machine.clone()).to_json())?;
        Ok((machine, 2000 * scale))
    };
    table.add(
        "generate traces",
        Some("generate traces model.json -n 2000{0}"),
        machine,
        |(machine, count)| Ok(random_traces(machine, *count, 20, 0)?),
    )?;
    let replay = |bench: &_, scale| Ok((machine(bench, scale)?.0, walks(bench, scale)?));
    table.add(
        "predict outputs",
        Some("predict model.json traces.txt"),
        replay,
        |(machine, traces)| Ok(Vec::from_iter(machine.predict(traces.inputs()))),
    )?;
    let text = |bench: &_, scale| Ok(log(bench, scale)?.1.to_text(SampleFormat::Csv)?);
    table.add("read csv", None, text, |text| {
        Ok(SampleReader::new().read(text)?)
    })?;
    table.add(
        "regex, both ways",
        Some("convert model.json --to regex"),
        tree,
        |dfa| Ok(RegexReader::new().read(&RegexWriter::new().write(dfa)?)?),
    )?;
    table.add(
        "grammar, both ways",
        Some("convert model.json --to grammar"),
        tree,
        |dfa| {
            Ok(Model::from_grammar(
                &Grammar::from_nfa(dfa.as_nfa()).to_string(),
            )?)
        },
    )?;
    let model = |bench: &_, scale| tree(bench, scale).map(Model::from);
    table.add(
        "att, both ways",
        Some("convert model.json --to att"),
        model,
        |model| Ok(Model::from_att(&model.to_att()?)?),
    )?;
    table.add("svg", Some("convert model.json --to svg"), model, |model| {
        Ok(model.to_svg()?)
    })
}
