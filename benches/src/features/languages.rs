//! The learners of everyday languages and of formats.

use anyhow::Result;
use gi_algos::gi_core::format::SampleFormat;
use gi_algos::{
    Learner, Patterns, Recurrent, Rpni2, Sample, SampleBuilder, ShortRegex, StrictlyPiecewise,
    TierLocal,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Table;
use super::inputs::PLAIN;
use super::report::saved;
use super::traces::log;
use crate::bench::Bench;

fn letters(from: &[u8], lengths: std::ops::Range<usize>, rng: &mut ChaCha8Rng) -> String {
    let length = rng.random_range(lengths);
    let letter = |_| char::from(from[rng.random_range(0..from.len())]);
    (0..length).map(letter).collect()
}

/// A string is positive if it has `ab`, and no `f` after an `e`.
fn ruled(bench: &Bench, scale: usize) -> Result<Sample> {
    let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
    let mut sample = SampleBuilder::new();
    for _ in 0..2000 * scale {
        let word = letters(b"aaabbbcccddef", 4..30, &mut rng);
        let is_ordered = word
            .split_once('e')
            .is_none_or(|parts| !parts.1.contains('f'));
        sample.push(word.chars(), is_ordered && word.contains("ab"))?;
    }
    saved(bench, sample.build())
}

fn addresses(bench: &Bench, scale: usize) -> Result<Sample> {
    const LOWER: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
    let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
    let mut sample = SampleBuilder::new();
    for _ in 0..2000 * scale {
        let name = letters(LOWER, 2..9, &mut rng);
        let number = letters(b"0123456789", 0..3, &mut rng);
        let host = letters(LOWER, 3..9, &mut rng);
        let domain = ["com", "org", "co.uk"][rng.random_range(0..3)];
        sample.push(format!("{name}{number}@{host}.{domain}").chars(), true)?;
    }
    let sample = sample.build();
    bench.write("sample.txt", sample.to_text(SampleFormat::Chars)?)?;
    Ok(sample)
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    table.add_learner(("patterns", "2,000 strings"), Patterns::new(), ruled)?;
    table.add_learner(("recurrent", "2,000 strings"), Recurrent::new(), ruled)?;
    table.add_learner(("regex", "2,000 addresses"), ShortRegex::new(), addresses)?;
    let traces = |bench: &_, scale| saved(bench, log(bench, scale)?.1);
    table.add_learner(
        ("strictly-piecewise", "5,000 traces"),
        StrictlyPiecewise::new(),
        traces,
    )?;
    table.add_learner(("tier-local", "5,000 traces"), TierLocal::new(), traces)?;
    let state = |bench: &Bench, scale| {
        let state = Rpni2::new().learn(&PLAIN.draw(bench, scale)?.1)?.report;
        bench.write("state.json", state.to_json())?;
        PLAIN.draw(bench, 1)?;
        Ok(state)
    };
    table.add(
        "rpni2's state, both ways",
        Some("learn sample.txt -a rpni2 --state state.json"),
        state,
        |state| Ok(Rpni2::from_json(&state.to_json())?),
    )
}
