//! Samples of awkward shapes. Each is written to `sample.txt`, and its target to `model.json`.

use anyhow::Result;
use gi_algos::gi_core::Transition;
use gi_algos::gi_core::format::SampleFormat;
use gi_algos::{Alphabet, Dfa, Model, Sample, StateId, Symbol};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::Bench;

/// A random complete DFA, and random strings labelled by it.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub name: &'static str,
    pub states: usize,
    pub symbols: usize,
    /// One state in this many accepts.
    pub accepting_one_in: usize,
    /// The number of rows at scale 1.
    pub rows: usize,
    pub max_length: usize,
    /// How many times each string is written.
    pub copies: usize,
}

pub const PLAIN: Shape = Shape {
    name: "plain",
    states: 24,
    symbols: 2,
    accepting_one_in: 2,
    rows: 10_000,
    max_length: 20,
    copies: 1,
};

pub const SHAPES: [Shape; 5] = [
    PLAIN,
    Shape {
        name: "100 symbols",
        states: 4,
        symbols: 100,
        max_length: 4,
        ..PLAIN
    },
    Shape {
        name: "long strings",
        states: 4,
        rows: 1000,
        max_length: 400,
        ..PLAIN
    },
    Shape {
        name: "duplicates",
        states: 8,
        rows: 20_000,
        copies: 20,
        ..PLAIN
    },
    Shape {
        name: "skewed classes",
        accepting_one_in: 12,
        ..PLAIN
    },
];

impl Shape {
    pub fn draw(self, bench: &Bench, scale: usize) -> Result<(Dfa, Sample)> {
        let mut rng = ChaCha8Rng::seed_from_u64(bench.seed);
        let target = loop {
            // A small draw may collapse into a language that leaves nothing to learn.
            let drawn = random_dfa(self.states, self.symbols, self.accepting_one_in, &mut rng)?;
            if 3 * drawn.minimize().state_count() > 2 * self.states {
                break drawn;
            }
        };
        let mut sample = Sample::new(target.alphabet().clone());
        while sample.len() < self.rows * scale {
            // The product of two draws makes short strings common, as they are in real data.
            let length = rng.random_range(0..=self.max_length) * rng.random_range(1..=8) / 8;
            let word: Vec<Symbol> = (0..length)
                .map(|_| Symbol::from_index(rng.random_range(0..self.symbols)))
                .collect();
            (0..self.copies).try_for_each(|_| sample.push(&word, target.accepts_symbols(&word)))?;
        }
        bench.write("sample.txt", sample.to_text(SampleFormat::Abbadingo)?)?;
        bench.write("model.json", Model::from(target.clone()).to_json())?;
        Ok((target, sample))
    }
}

pub fn random_dfa(
    states: usize,
    symbols: usize,
    accepting_one_in: usize,
    rng: &mut ChaCha8Rng,
) -> Result<Dfa> {
    let slots = StateId::range(states)
        .flat_map(|from| Symbol::range(symbols).map(move |symbol| (from, symbol)));
    let transitions = slots.map(|(from, symbol)| {
        Transition::new(
            from,
            symbol,
            StateId::from_index(rng.random_range(0..states)),
        )
    });
    let accepting = StateId::range(states).step_by(accepting_one_in);
    Ok(Dfa::new(
        Alphabet::new(0..symbols),
        states,
        StateId::new(0),
        accepting,
        transitions,
    )?)
}
