//! A second-order recurrent network whose state is a distribution over `N` states.
//!
//! Each symbol has a stochastic matrix, a softmax of logits that all symbols share plus its own. Its
//! own decay toward zero, so a symbol acts like the rest unless the labels say otherwise. The shared
//! logits start high on the diagonal, so that at first a symbol leaves the state alone and what was
//! read early in a string still reaches its end.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::kernels::{self, Outcomes, Weights};
use crate::labelled::examples::Class;
use crate::labelled::letters::Letter;
use crate::labelled::table::Table;
use crate::passes::{Matrix, Vector};

/// The rate of Adam, and the share of a symbol's own logits that is lost in a step, over that rate.
const RATE: f32 = 0.1;
const DECAY: f32 = 0.02;
/// The shared logits get the gradients of all symbols, and would soon drown the others.
const SHARED_RATE: f32 = 0.03;
/// The logit that each state starts with for one class.
const CLASS_LOGIT: f32 = 3.0;
/// The logit of each move of a table that a network starts from.
const MOVE_LOGIT: f32 = 5.0;

/// How a network starts and what it learns.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The shared logit of staying in a state.
    pub inertia: f32,
    /// Each symbol's own logits start within this of zero.
    pub spread: f32,
    /// The weight of predicting each next symbol, beside that of predicting the class.
    pub prediction: f32,
}

/// A word, in letters.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub letters: Vec<Letter>,
    pub class: Class,
}

pub struct Network<const N: usize> {
    settings: Settings,
    shared: Weights<N>,
    own: Vec<Weights<N>>,
    /// The logits of the classes in each state.
    outputs: Weights<N>,
    /// The logits of the symbol that comes next in each state.
    next_symbols: Weights<N>,
    /// The matrix of each symbol of the current batch.
    matrices: Vec<Matrix<N>>,
    is_in_batch: Vec<bool>,
    path: Vec<Vector<N>>,
}

impl<const N: usize> Network<N> {
    pub fn new(symbols: usize, classes: usize, settings: Settings, rng: &mut ChaCha8Rng) -> Self {
        let mut noise = |_, _| (2.0 * rng.random::<f32>() - 1.0) * settings.spread;
        Self {
            settings,
            shared: Weights::new(
                N,
                |to, from| if from == to { settings.inertia } else { 0.0 },
            ),
            own: (0..symbols).map(|_| Weights::new(N, &mut noise)).collect(),
            outputs: Weights::new(classes, |class, state| {
                if state % classes == class {
                    CLASS_LOGIT
                } else {
                    0.0
                }
            }),
            next_symbols: Weights::new(symbols, |_, _| 0.0),
            matrices: vec![Matrix::ZERO; symbols],
            is_in_batch: vec![false; symbols],
            path: Vec::new(),
        }
    }

    /// Makes it act much like `table`, with copies of that table's states in all the spare ones.
    /// Training can then part the copies.
    pub fn imitate(&mut self, table: &Table) {
        let count = table.state_count();
        let original = |state: usize| ((state + table.initial() as usize) % count) as u32;
        for (symbol, own) in self.own.iter_mut().enumerate() {
            for (to, logits) in own.logits.iter_mut().enumerate() {
                for (from, logit) in logits.iter_mut().enumerate() {
                    *logit += MOVE_LOGIT
                        * f32::from(table.target(original(from), symbol) == original(to));
                }
            }
        }
        let is_verdict =
            |class, state| table.verdicts[original(state) as usize] == Class::new(class);
        self.outputs = Weights::new(self.outputs.logits.len(), |class, state| {
            CLASS_LOGIT * f32::from(is_verdict(class, state))
        });
    }

    /// Takes one step up the gradient of the log likelihood of some words. Returns the summed
    /// chances that it gave their classes before, and how many distinct symbols they have.
    pub fn train(&mut self, batch: &[&Lesson]) -> (f64, usize) {
        let mut symbols = Vec::new();
        for symbol in batch
            .iter()
            .flat_map(|word| &word.letters)
            .copied()
            .map(usize::from)
        {
            if !std::mem::replace(&mut self.is_in_batch[symbol], true) {
                symbols.push(symbol);
                kernels::prepare(
                    &mut self.matrices[symbol],
                    &self.shared.logits,
                    &self.own[symbol].logits,
                );
            }
        }
        let mut classes = Outcomes::new(&self.outputs);
        let mut next_symbols = Outcomes::new(&self.next_symbols);
        let weight = self.settings.prediction;
        let mut chances = 0.0;
        for word in batch {
            let is_predicted =
                weight > 0.0 && (word.class == Class::POSITIVE || classes.chances.len() > 2);
            let predicted = is_predicted.then_some((&mut next_symbols, weight));
            let chance = kernels::pass(
                &mut self.matrices,
                &word.letters,
                word.class.index(),
                &mut classes,
                predicted,
                &mut self.path,
            );
            chances += f64::from(chance);
        }
        let mut shared_gradient = [[0.0; N]; N];
        for &symbol in &symbols {
            self.is_in_batch[symbol] = false;
            let matrix = &mut self.matrices[symbol];
            kernels::through_softmax(&mut matrix.gradient, &matrix.by_target);
            kernels::add(
                shared_gradient.as_flattened_mut(),
                matrix.gradient.as_flattened(),
            );
            kernels::climb(&mut self.own[symbol], &matrix.gradient, RATE, DECAY);
        }
        kernels::climb(&mut self.shared, &shared_gradient, SHARED_RATE, 0.0);
        for (weights, mut outcomes) in [
            (&mut self.outputs, classes),
            (&mut self.next_symbols, next_symbols),
        ] {
            kernels::through_softmax(&mut outcomes.gradient, &outcomes.chances);
            kernels::climb(weights, &outcomes.gradient, RATE, 0.0);
        }
        (chances, symbols.len())
    }

    /// The automaton in which each move goes to its likeliest state. Its verdicts are still to be chosen.
    pub fn round(&self) -> Table {
        let mut entries = vec![0];
        for from in 0..N {
            entries.extend(self.own.iter().map(|own| {
                let logit = |to: usize| self.shared.logits[to][from] + own.logits[to][from];
                (1..N).fold(
                    0,
                    |best, to| if logit(to) > logit(best) { to } else { best },
                ) as u32
            }));
        }
        Table {
            symbols: self.own.len(),
            entries,
            verdicts: vec![Class::default(); N],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same number must come out with and without the `simd` feature, and on every processor.
    #[test]
    fn training_is_repeatable_to_the_bit() {
        let lesson = |number: u8| Lesson {
            letters: (0..20)
                .map(|place| number.wrapping_mul(37).rotate_left(place) % 3)
                .collect(),
            class: Class::new(number.count_ones() as usize % 2),
        };
        let lessons: Vec<Lesson> = (0..32).map(lesson).collect();
        let settings = Settings {
            inertia: 4.0,
            spread: 1.0,
            prediction: 0.1,
        };
        let mut network =
            Network::<32>::new(3, 2, settings, &mut gi_core::internal::random::stream(0, 0));
        for _ in 0..20 {
            network.train(&lessons.iter().collect::<Vec<_>>());
        }
        let logits = network.own.iter().flat_map(|own| own.logits.as_flattened());
        assert_eq!(
            logits.fold(0u32, |hash, logit| hash.rotate_left(5) ^ logit.to_bits()),
            1_026_588_076
        );
    }
}
