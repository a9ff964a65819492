//! `search`, `exact` and the StaMinA generator.

use anyhow::Result;
use gi_algos::generate::Stamina;
use gi_algos::gi_core::format::SampleFormat;
use gi_algos::{Exact, Learner, Noise, Search};

use super::Table;
use super::inputs::{PLAIN, SHAPES, Shape};
use crate::bench::Bench;

pub fn rows(table: &Table<'_>) -> Result<()> {
    for shape in SHAPES {
        let draw = |bench: &_, scale| shape.draw(bench, scale);
        table.add(
            &format!("search, {}", shape.name),
            Some("learn sample.txt"),
            draw,
            |(_, sample)| Ok(Search::new().learn(sample)?),
        )?;
    }
    let small = |bench: &_, scale| {
        Shape {
            states: 12,
            rows: 2000,
            ..PLAIN
        }
        .draw(bench, scale)
    };
    table.add(
        "search, noise allowed",
        Some("learn sample.txt --noise 0.02"),
        small,
        |(_, sample)| Ok(Search::new().noise(Noise::Share(0.02)).learn(sample)?),
    )?;
    table.add(
        "exact",
        Some("learn sample.txt -a exact"),
        small,
        |(_, sample)| Ok(Exact::new().learn(sample)?),
    )?;
    let generator =
        |bench: &Bench, scale| Ok(Stamina::new(20, 3000 * scale).test_size(0).seed(bench.seed));
    let walks = |bench: &Bench, scale| {
        let sample = generator(bench, scale)?.generate()?.train;
        bench
            .write("sample.txt", sample.to_text(SampleFormat::Stamina)?)
            .map(|()| sample)
    };
    table.add(
        "search, random walks",
        Some("learn sample.txt"),
        walks,
        |sample| Ok(Search::new().learn(sample)?),
    )?;
    table.add(
        "generate stamina",
        Some("generate stamina --symbols 20 --train 3000{0} --test 0"),
        generator,
        |generator| Ok(generator.generate()?),
    )
}
