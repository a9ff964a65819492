//! Files, operations on automata, RPNI and EDSM.

use anyhow::Result;
use gi_algos::generate::Abbadingo;
use gi_algos::gi_core::format::{SampleFormat, SampleReader};
use gi_algos::{CrossValidation, Dfa, Edsm, Learner, Model, Rpni};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::Table;
use super::inputs::{PLAIN, SHAPES, random_dfa};
use crate::bench::Bench;

fn large_dfa(bench: &Bench, scale: usize) -> Result<Dfa> {
    let dfa = random_dfa(
        20_000 * scale,
        3,
        2,
        &mut ChaCha8Rng::seed_from_u64(bench.seed),
    )?;
    bench.write("model.json", Model::from(dfa.clone()).to_json())?;
    bench.write("model.dot", Model::from(dfa.clone()).to_dot())?;
    Ok(dfa)
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    for shape in SHAPES {
        let (draw, name) = (
            |bench: &_, scale| shape.draw(bench, scale),
            |feature| format!("{feature}, {}", shape.name),
        );
        table.add(
            &name("rpni"),
            Some("learn sample.txt -a rpni"),
            draw,
            |(_, sample)| Ok(Rpni::new().learn(sample)?),
        )?;
        table.add(
            &name("edsm"),
            Some("learn sample.txt -a edsm"),
            draw,
            |(_, sample)| Ok(Edsm::new().learn(sample)?),
        )?;
        table.add(
            &name("predict"),
            Some("predict model.json sample.txt"),
            draw,
            |(dfa, sample)| Ok(dfa.classify(sample)),
        )?;
    }
    let plain = |bench: &_, scale| PLAIN.draw(bench, scale);
    table.add(
        "score",
        Some("score model.json sample.txt"),
        plain,
        |(dfa, sample)| Ok(dfa.score(sample)),
    )?;
    table.add("cv", Some("cv sample.txt -a rpni"), plain, |(_, sample)| {
        Ok(CrossValidation::new(10).run(sample, |train, _| Rpni::new().learn(train))?)
    })?;
    for format in [
        SampleFormat::Abbadingo,
        SampleFormat::Stamina,
        SampleFormat::Chars,
        SampleFormat::Tokens,
    ] {
        let text = |bench: &_, scale| Ok(plain(bench, scale)?.1.to_text(format)?);
        table.add(&format!("read {format}"), None, text, |text| {
            Ok(SampleReader::new().read(text)?)
        })?;
    }
    let model = |bench: &_, scale| large_dfa(bench, scale).map(Model::from);
    table.add(
        "json, both ways",
        Some("convert model.json --to json"),
        model,
        |model| Ok(Model::parse(&model.to_json())?),
    )?;
    table.add(
        "dot, both ways",
        Some("convert model.dot --to dot"),
        model,
        |model| Ok(Model::parse(&model.to_dot())?),
    )?;
    table.add(
        "minimize",
        Some("convert model.json --minimize --to json"),
        large_dfa,
        |dfa| Ok(dfa.minimize()),
    )?;
    table.add(
        "compare",
        Some("compare model.json model.dot"),
        large_dfa,
        |dfa| Ok(dfa.is_equivalent(dfa)),
    )?;
    table.add("determinize", None, large_dfa, |dfa| {
        Ok(dfa.as_nfa().determinize()?)
    })?;
    table.add("union", None, large_dfa, |dfa| Ok(dfa.union(dfa)?))?;
    let generator = |bench: &Bench, scale| Ok(Abbadingo::new(512, 20_000 * scale).seed(bench.seed));
    table.add(
        "generate abbadingo",
        Some("generate abbadingo --states 512 --train 20000{0}"),
        generator,
        |generator| Ok(generator.generate()?),
    )
}
