//! Trains networks by a list of recipes, and extracts their automata.

use gi_core::internal::{random, threads};
use gi_core::{Meter, Stop};
use rand::seq::SliceRandom;

use super::network::{Lesson, Network};
use super::recipes::{FROM_TABLE, ROUNDS, Recipe};
use crate::labelled::examples::{Examples, MAX_LENGTH};
use crate::labelled::letters::Letters;
use crate::labelled::table::{Fit, Repairer, Table};

/// The words in a step of training.
const BATCH: usize = 32;
/// Training ends early once the classes of this many batches in a row get this mean chance.
const WINDOW: usize = 50;
const SURE: f64 = 0.98;
/// A small sample is read at most this many times.
const MAX_EPOCHS: usize = 200;
/// Repair may take as many steps as training did, and this many more.
const REPAIR_STEPS: u64 = 15_000_000;
/// The most states in a network.
pub const MAX_STATES: usize = 64;

/// What a batch costs a network of so many states, by its length and its distinct symbols.
fn batch_steps(states: usize, length: usize, symbols: usize) -> u64 {
    /// Updating a matrix costs as much as reading this many symbols, and a batch updates three more.
    const READS_PER_UPDATE: usize = 12;
    const NUMBERS_PER_STEP: usize = 36;
    let per_read = states * states / NUMBERS_PER_STEP + states / 2;
    ((length + READS_PER_UPDATE * (symbols + 3)) * per_read) as u64
}

pub struct Trainer<'a> {
    examples: &'a Examples<'a>,
    meter: &'a Meter,
    letters: Letters,
    lessons: Vec<Lesson>,
    seed: u64,
    /// How many networks it has trained. Each has a random stream of its own.
    pub networks: u64,
}

impl<'a> Trainer<'a> {
    pub fn new(examples: &'a Examples<'a>, seed: u64, meter: &'a Meter) -> Self {
        let letters = Letters::new(examples);
        let words = examples
            .words
            .iter()
            .filter(|word| word.symbols.len() <= MAX_LENGTH);
        let lessons = words
            .map(|word| Lesson {
                letters: letters.spell(word.symbols),
                class: word.class,
            })
            .collect();
        Self {
            examples,
            meter,
            letters,
            lessons,
            seed,
            networks: 0,
        }
    }

    /// The better automaton of a round's two networks. They have at least `states`, if that is given.
    pub fn round(&mut self, round: usize, states: Option<usize>) -> Result<Fit, Stop> {
        let recipes = ROUNDS[round % ROUNDS.len()];
        self.compete(
            recipes.map(|recipe| Recipe {
                states: states.unwrap_or(recipe.states),
                ..recipe
            }),
            None,
        )
    }

    /// The better automaton of two networks that start from `table`, with room to split its states.
    pub fn grow(&mut self, table: &Table) -> Result<Fit, Stop> {
        let mut symbol_of = vec![0; self.letters.count()];
        for (symbol, letter) in self.letters.columns().into_iter().enumerate() {
            symbol_of[letter] = symbol;
        }
        let recipes = FROM_TABLE.map(|recipe| Recipe {
            states: 2 * table.state_count(),
            ..recipe
        });
        self.compete(recipes, Some(&table.with_columns(&symbol_of)))
    }

    fn compete(
        &mut self,
        [first, second]: [Recipe; 2],
        start: Option<&Table>,
    ) -> Result<Fit, Stop> {
        let mut trials = [(first, self.networks), (second, self.networks + 1)];
        self.networks += trials.len() as u64;
        let results = threads::map(&mut trials, |&mut (recipe, stream)| {
            let mut steps = 0;
            (self.extract(recipe, stream, start, &mut steps), steps)
        });
        self.meter
            .spend(results.iter().map(|result| result.1).sum())?;
        let mut fits = results
            .into_iter()
            .map(|result| result.0)
            .collect::<Result<Vec<Fit>, Stop>>()?;
        Ok(fits.swap_remove(usize::from(fits[1].bits < fits[0].bits)))
    }

    fn extract(
        &self,
        recipe: Recipe,
        stream: u64,
        start: Option<&Table>,
        steps: &mut u64,
    ) -> Result<Fit, Stop> {
        let table = match recipe.states {
            ..=8 => self.train::<8>(recipe, stream, start, steps),
            9..=16 => self.train::<16>(recipe, stream, start, steps),
            17..=32 => self.train::<32>(recipe, stream, start, steps),
            _ => self.train::<MAX_STATES>(recipe, stream, start, steps),
        }?;
        let mut repairer = Repairer::new(self.examples, self.meter);
        let fit = repairer.repair(
            table.with_columns(&self.letters.columns()),
            *steps + REPAIR_STEPS,
        );
        *steps += repairer.steps;
        fit
    }

    fn train<const N: usize>(
        &self,
        recipe: Recipe,
        stream: u64,
        start: Option<&Table>,
        steps: &mut u64,
    ) -> Result<Table, Stop> {
        let affordable = self.meter.remaining().step_limit().unwrap_or(u64::MAX);
        let mut rng = random::stream(self.seed, stream);
        let mut network = Network::<N>::new(
            self.letters.count(),
            self.examples.class_count(),
            recipe.settings,
            &mut rng,
        );
        if let Some(table) = start {
            network.imitate(table);
        }
        let mut order: Vec<&Lesson> = self.lessons.iter().collect();
        let per_epoch = order.len().div_ceil(BATCH);
        let mut chances = 0.0;
        let mut seen = 0;
        for done in 0..recipe.batches.min(MAX_EPOCHS * per_epoch) {
            self.meter.check()?;
            if *steps > affordable {
                return Err(Stop::StepLimit);
            }
            if done % per_epoch == 0 {
                order.shuffle(&mut rng);
            }
            let rest = &order[done % per_epoch * BATCH..];
            let batch = &rest[..rest.len().min(BATCH)];
            let (chance, symbols) = network.train(batch);
            let length: usize = batch.iter().map(|lesson| lesson.letters.len() + 1).sum();
            *steps += batch_steps(N, length, symbols);
            chances += chance;
            seen += batch.len();
            if (done + 1) % WINDOW == 0
                && std::mem::take(&mut chances) > SURE * std::mem::take(&mut seen) as f64
            {
                break;
            }
        }
        Ok(network.round())
    }
}
