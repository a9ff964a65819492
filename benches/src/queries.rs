//! What learning by queries costs, and how often it is right.

use std::fs;
use std::time::Instant;

use anyhow::{Result, bail};
use gi_algos::active::{Explorer, Simulation, System};
use gi_algos::gi_core::format::SampleReader;
use gi_algos::{Budget, CancelToken, Learner, Mealy, MealyMachine, Model};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, duration, header, row};
use crate::traces::random_machine;

const SEEDS: u64 = 9;
const NOISE: f64 = 0.01;
/// The states and inputs of the random machines.
const RANDOM: [(u32, u32); 2] = [(20, 5), (60, 10)];
const LARGE: (u32, u32) = (1000, 50);

/// A simulation that gives another of its outputs with the chance `noise`.
struct Flaky<'m> {
    simulation: Simulation<'m>,
    outputs: Vec<&'m str>,
    noise: f64,
    rng: ChaCha8Rng,
}

impl<'m> System for Flaky<'m> {
    type Input = String;
    type Output = &'m str;
    type Error = std::convert::Infallible;

    fn reset(&mut self) -> Result<(), Self::Error> {
        self.simulation.reset()
    }

    fn step(&mut self, input: &String) -> Result<&'m str, Self::Error> {
        let output = self.simulation.step(input)?;
        if !self.rng.random_bool(self.noise) {
            return Ok(output);
        }
        let others = Vec::from_iter(self.outputs.iter().filter(|&&other| other != output));
        Ok(others[self.rng.random_range(0..others.len())])
    }
}

struct Trial {
    /// The cost until the hypothesis was right, if it ever was.
    first_right: Option<u64>,
    cost: u64,
    seconds: f64,
}

fn trial(machine: &MealyMachine, explorer: Explorer, noise: f64, seed: u64) -> Result<Trial> {
    let mut system = Flaky {
        simulation: machine.into(),
        outputs: machine.output_alphabet().names().collect(),
        noise,
        rng: ChaCha8Rng::seed_from_u64(seed),
    };
    let inputs = system.simulation.inputs();
    let started = Instant::now();
    let learned = explorer.seed(seed).mealy(&inputs, &mut system)?;
    let seconds = started.elapsed().as_secs_f64();
    let last = learned.report.rounds.last().map(|round| round.cost);
    Ok(Trial {
        first_right: last.filter(|_| learned.model.is_equivalent(machine)),
        cost: learned.report.cost,
        seconds,
    })
}

/// Whether `mealy` finds the machine in the log of a run that ends as soon as it is right.
fn is_found_passively(bench: &Bench, machine: &MealyMachine, seed: u64) -> Result<bool> {
    let log = bench.scratch().join("queries.csv");
    fs::write(&log, "")?;
    let token = CancelToken::new();
    let states = machine.state_count() as u64;
    let budget = Budget::unlimited().with_cancel(token.clone());
    let budget = budget.with_progress(move |progress| {
        if progress.done == states {
            token.cancel();
        }
    });
    trial(
        machine,
        Explorer::new().confidence(1.0).budget(budget).log(&log),
        0.0,
        seed,
    )?;
    let file = SampleReader::new()
        .steps(true)
        .read(&fs::read_to_string(log)?)?;
    Ok(Mealy::new()
        .learn(&file.into_traces()?)?
        .model
        .is_equivalent(machine))
}

fn median<T: PartialOrd + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.partial_cmp(b).expect("no value is NaN"));
    values[values.len() / 2]
}

fn machines(bench: &Bench) -> Result<Vec<(String, MealyMachine)>> {
    let mut machines = Vec::new();
    for entry in bench
        .data("machines")
        .map(fs::read_dir)
        .transpose()?
        .into_iter()
        .flatten()
    {
        let path = entry?.path();
        if let Model::Mealy(machine) = Model::parse(&fs::read_to_string(&path)?)? {
            let name = path.file_stem().unwrap_or_default().display().to_string();
            machines.push((name, machine.minimize()));
        }
    }
    machines.sort_by_key(|(name, machine)| (machine.state_count(), name.clone()));
    for (states, inputs) in RANDOM {
        machines.push((
            "random".into(),
            random_machine(states, inputs, bench.seed)?.minimize(),
        ));
    }
    machines.retain(|(name, _)| bench.wants(name));
    Ok(machines)
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Machine",
        "States x inputs",
        "First right",
        "Stops at",
        "Exact",
        "Time",
        "With noise: stops at",
        "Exact",
        "Found from the log",
    ]);
    for (name, machine) in machines(bench)? {
        let seeds = || bench.seed..bench.seed + SEEDS;
        let trials = |noise| -> Result<Vec<_>> {
            seeds()
                .map(|seed| trial(&machine, Explorer::new(), noise, seed))
                .collect()
        };
        let clean = trials(0.0)?;
        let noisy = trials(NOISE)?;
        let exact = |trials: &[Trial]| trials.iter().flat_map(|trial| trial.first_right).count();
        let cost = |trials: &[Trial]| median(trials.iter().map(|trial| trial.cost));
        let found = seeds().map(|seed| is_found_passively(bench, &machine, seed).map(usize::from));
        row(&[
            &name,
            &format!(
                "{} x {}",
                machine.state_count(),
                machine.input_alphabet().len()
            ),
            &median(
                clean
                    .iter()
                    .map(|trial| trial.first_right.unwrap_or(u64::MAX)),
            ),
            &cost(&clean),
            &exact(&clean),
            &duration(median(clean.iter().map(|trial| trial.seconds))),
            &cost(&noisy),
            &exact(&noisy),
            &found.sum::<Result<usize>>()?,
        ]);
    }
    if bench.wants("large") {
        let machine = random_machine(LARGE.0, LARGE.1, bench.seed)?;
        let large = trial(&machine, Explorer::new(), 0.0, bench.seed)?;
        let Some(first_right) = large.first_right else {
            bail!("the large machine was not learned");
        };
        let time = duration(large.seconds);
        println!(
            "\nlarge: first right at {first_right}, stops at {}, in {time}",
            large.cost
        );
    }
    Ok(())
}
