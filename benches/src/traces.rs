//! Random sources of traces, and what the learners for traces reach on public data.

use std::fs;

use anyhow::{Result, bail};
use gi_algos::evaluate::Agreement;
use gi_algos::generate::{characteristic_traces, random_traces};
use gi_algos::gi_core::Transition;
use gi_algos::{Alphabet, Learner, Mealy, MealyMachine, Model, Pfa, Sample, StateId, Symbol};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, header, row};

const MACHINES: [&str; 4] = [
    "CC2650",
    "OpenSSL_1.0.2_server_regular",
    "TCP_Linux_Client",
    "mosquitto__two_client_will_retain",
];

fn names(prefix: &str, count: u32) -> Alphabet {
    Alphabet::new((0..count).map(|number| format!("{prefix}{number}")))
}

/// A complete machine with uniform transitions and three outputs.
pub fn random_machine(states: u32, inputs: u32, seed: u64) -> Result<MealyMachine> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let steps = (0..states * inputs).map(|slot| {
        let to = StateId::new(rng.random_range(0..states));
        (
            Transition::new(StateId::new(slot / inputs), Symbol::new(slot % inputs), to),
            Symbol::new(rng.random_range(0..3)),
        )
    });
    Ok(MealyMachine::new(
        names("i", inputs),
        names("o", 3),
        states as usize,
        StateId::new(0),
        steps,
    )?)
}

/// Each state has four transitions of random weights. Traces have about 20 events.
pub fn random_source(states: u32, symbols: u32, seed: u64) -> Result<Pfa> {
    let (mut rng, mut transitions) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    let alphabet = names("e", symbols);
    let mut choices: Vec<Symbol> = alphabet.symbols().collect();
    for from in StateId::range(states as usize) {
        choices.shuffle(&mut rng);
        for &symbol in choices.iter().take(4) {
            let to = StateId::new(rng.random_range(0..states));
            transitions.push((
                Transition::new(from, symbol, to),
                rng.random_range(1.0..9.0),
            ));
        }
    }
    let stops = StateId::range(states as usize).map(|state| (state, 1.0));
    Ok(Pfa::new(
        alphabet,
        states as usize,
        StateId::new(0),
        stops,
        transitions,
    )?)
}

pub fn draw(source: &Pfa, count: usize, seed: u64) -> Result<Sample> {
    let mut sample = Sample::new(source.alphabet().clone());
    source
        .generate(seed)
        .filter(|word| !word.is_empty())
        .take(count)
        .try_for_each(|word| sample.push(&word, true))?;
    Ok(sample)
}

/// Real protocol machines, learned back from characteristic traces and from random walks.
pub fn protocols(bench: &Bench) -> Result<()> {
    header(&[
        "Machine",
        "States",
        "Characteristic traces",
        "100 walks",
        "1,000 walks",
        "10,000 walks",
    ]);
    for name in MACHINES.into_iter().filter(|name| bench.wants(name)) {
        let Some(path) = bench.data(&format!("machines/{name}.dot")) else {
            continue;
        };
        let Model::Mealy(machine) = Model::parse(&fs::read_to_string(path)?)? else {
            bail!("{name} is no Mealy machine")
        };
        let traces = characteristic_traces(&machine)?;
        let is_exact = Mealy::new().learn(&traces)?.model.is_equivalent(&machine);
        let test = random_traces(&machine, 10_000, 20, !bench.seed)?;
        let accuracy = |walks| -> Result<String> {
            let learned = Mealy::new()
                .learn(&random_traces(&machine, walks, 20, bench.seed)?)?
                .model;
            let accuracy = Agreement::of_mealy(&learned, &test)
                .step_accuracy()
                .unwrap_or_default();
            Ok(format!(
                "{:.2}%{}",
                100.0 * accuracy,
                if learned.is_equivalent(&machine) {
                    ", exact"
                } else {
                    ""
                }
            ))
        };
        let verdict = format!(
            "{}, {}",
            traces.len(),
            if is_exact { "exact" } else { "not exact" }
        );
        row(&[
            &name,
            &machine.state_count(),
            &verdict,
            &accuracy(100)?,
            &accuracy(1000)?,
            &accuracy(10_000)?,
        ]);
    }
    Ok(())
}
